-- KEYS[2]  the list
-- ARGV[3]  the item
-- Returns the new length of the list.
return store_reply(('%d'):format(redis.call('RPUSH', KEYS[2], ARGV[3])))
