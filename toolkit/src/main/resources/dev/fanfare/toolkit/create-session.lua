-- KEYS[2]  the session
-- ARGV[3]  the session object
-- ARGV[4]  the TTL in milliseconds
redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[4])
return store_reply('')
