-- KEYS[2]  the last allocated number
-- ARGV[3]  the count of numbers to allocate
-- Returns the last number of the allocated block.
local last = redis.call('INCRBY', KEYS[2], ARGV[3])
-- Lua numbers are exact only below 2^53.
return store_reply(last < 2 ^ 53 and ('%d'):format(last) or redis.call('GET', KEYS[2]))
