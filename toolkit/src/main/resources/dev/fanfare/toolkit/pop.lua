-- KEYS[2]  the list
-- KEYS[3]  the number of items popped from the oldest end, which cursors are relative to
-- ARGV[3]  1 if the caller will retry while the list is empty, otherwise 0
-- ARGV[4]  OLDEST or NEWEST
-- Returns the item. If the list is empty, returns nil if ARGV[3] is 1, otherwise ''.
local length = redis.call('LLEN', KEYS[2])
if length == 0 then
  return ARGV[3] == '0' and store_reply('')
end
local from_oldest = ARGV[4] == 'OLDEST'
local value = redis.call(from_oldest and 'LPOP' or 'RPOP', KEYS[2])
if length == 1 then
  redis.call('DEL', KEYS[3])
elseif from_oldest then
  redis.call('INCR', KEYS[3])
end
return store_reply(value)
