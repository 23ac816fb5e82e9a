#!lua flags=allow-oom
-- Stores or deletes the heartbeat if the caller owns the shard. Runs even when Redis is out of
-- memory, so that the status can report that error.
-- KEYS: the metadata hash, the heartbeat key
-- ARGV: owner id, heartbeat JSON, TTL in milliseconds (0 deletes the heartbeat)
-- Returns: an empty array
local metadata_key, heartbeat_key = KEYS[1], KEYS[2]
local owner_id, heartbeat, ttl_millis = ARGV[1], ARGV[2], ARGV[3]
if redis.call('HGET', metadata_key, 'owner') ~= owner_id then
  return {}
elseif ttl_millis == '0' then
  redis.call('UNLINK', heartbeat_key)
else
  redis.call('SET', heartbeat_key, heartbeat, 'PX', ttl_millis)
end
return {}
