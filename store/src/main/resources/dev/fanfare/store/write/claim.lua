#!lua flags=allow-oom
-- Makes the caller the shard's owner, which fences every earlier owner.
-- KEYS: the metadata hash, whose field 'stamp' is the commit token
-- ARGV: owner id, the initial commit token, the owner id that marks a retired shard
-- Returns: commit token, checkpoint, halt reason
local metadata_key = KEYS[1]
local owner_id, initial_token, retired_owner = ARGV[1], ARGV[2], ARGV[3]
if redis.call('HGET', metadata_key, 'owner') == retired_owner then
  return redis.error_reply('FENCED the generation has been retired')
end
redis.call('HSET', metadata_key, 'owner', owner_id)
redis.call('HSETNX', metadata_key, 'stamp', initial_token)
return redis.call('HMGET', metadata_key, 'stamp', 'checkpoint', 'halted')
