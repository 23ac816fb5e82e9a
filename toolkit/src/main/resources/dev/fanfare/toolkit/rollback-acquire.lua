-- Releases a lock whose acquisition was not delivered. KEYS and ARGV are as in acquire-lock.lua.
if redis.call('GET', KEYS[2]) == ARGV[5] then
  redis.call('DEL', KEYS[2])
end
return clear_reply()
