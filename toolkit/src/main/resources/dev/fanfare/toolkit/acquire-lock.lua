-- KEYS[2]  the lock
-- KEYS[3]  the last fence issued in the lock's bucket
-- ARGV[3]  1 if the caller will retry while the lock is held, otherwise 0
-- ARGV[4]  the TTL in milliseconds
-- ARGV[5]  the token
-- Returns "<fence> <token>". If the lock is held, returns nil if ARGV[3] is 1, otherwise ''.
if not redis.call('SET', KEYS[2], ARGV[5], 'NX', 'PX', ARGV[4]) then
  return ARGV[3] == '0' and store_reply('')
end
local now = redis.call('TIME')
local last_fence = tonumber(redis.call('GET', KEYS[3]) or 0)
local fence = ('%d'):format(math.max(last_fence + 1, now[1] * 1000000 + now[2]))
redis.call('SET', KEYS[3], fence)
return store_reply(fence .. ' ' .. ARGV[5])
