-- KEYS[2]  the lock
-- ARGV[3]  the token
-- Returns '1' if the token held the lock, otherwise ''.
if redis.call('GET', KEYS[2]) ~= ARGV[3] then
  return ''
end
redis.call('DEL', KEYS[2])
return store_reply('1')
