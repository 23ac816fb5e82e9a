-- ARGV[3]  the proposed session id
-- Returns the first id proposed with this idempotency key.
-- The SET fails if Redis is out of memory, whereas store_reply() would ignore that error.
redis.call('SET', KEYS[1], '')
return store_reply(ARGV[3])
