-- Restores a popped item to its position. KEYS and ARGV are as in pop.lua.
if ARGV[4] == 'OLDEST' then
  if redis.call('LPUSH', KEYS[2], stored_reply) > 1 then
    redis.call('DECR', KEYS[3])
  end
else
  redis.call('RPUSH', KEYS[2], stored_reply)
end
return clear_reply()
