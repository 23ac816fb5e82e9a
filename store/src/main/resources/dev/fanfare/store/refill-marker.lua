#!lua flags=allow-oom
-- Sets a generation's refill marker, or clears it if it still has the given token.
-- KEYS: the hash of markers
-- ARGV: 'set' or 'clear', generation id, token
-- Returns: an empty array
local markers_key = KEYS[1]
local operation, generation_id, token = ARGV[1], ARGV[2], ARGV[3]

if operation == 'set' then
  redis.call('HSET', markers_key, generation_id, token)
elseif redis.call('HGET', markers_key, generation_id) == token then
  redis.call('HDEL', markers_key, generation_id)
end
return {}
