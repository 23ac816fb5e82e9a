-- KEYS[1]  the lock
-- ARGV[1]  the token
-- ARGV[2]  the new TTL in milliseconds
-- Returns 1 if the token holds the lock, otherwise 0.
if redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return 0
end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])
