#!lua
-- Runs one step of building a rollup: the stored sum of several buckets (days or hours) of a board
-- in one shard. Progress is stored in Redis, so any reader can run the next step.
-- KEYS: the rollup, the partial rollup, the progress hash, the board's bucket states,
--       then each bucket's counts
-- ARGV: ttl_seconds, topics_per_step (0: all topics, in one ZUNIONSTORE),
--       then each bucket's hash field and expected state
-- Returns: 0 if the rollup exists, -1 if more steps are needed, or n if bucket n has changed
local rollup_key, partial_key, progress_key, bucket_states_key = unpack(KEYS, 1, 4)
local ttl_seconds, topics_per_step, bucket_count = ARGV[1], tonumber(ARGV[2]), #KEYS - 4

if redis.call('EXISTS', rollup_key) == 1 then
  return 0
end
for n = 1, bucket_count do
  if redis.call('HGET', bucket_states_key, ARGV[1 + 2 * n]) ~= ARGV[2 + 2 * n] then
    return n
  end
end
if topics_per_step == 0 then
  redis.call('ZUNIONSTORE', rollup_key, bucket_count, unpack(KEYS, 5))
  redis.call('EXPIRE', rollup_key, ttl_seconds)
  return 0
end

local bucket, start = 1, 0
if redis.call('EXISTS', partial_key, progress_key) == 2 then
  local position = redis.call('HMGET', progress_key, 'bucket', 'start')
  bucket, start = tonumber(position[1]), tonumber(position[2])
else
  redis.call('UNLINK', partial_key)
end
local topics =
  redis.call('ZRANGE', KEYS[4 + bucket], start, start + topics_per_step - 1, 'WITHSCORES')
for i = 1, #topics, 2 do
  redis.call('ZINCRBY', partial_key, topics[i + 1], topics[i])
end
redis.call('EXPIRE', partial_key, ttl_seconds)
if #topics == 2 * topics_per_step then
  start = start + topics_per_step
elseif bucket < bucket_count then
  bucket, start = bucket + 1, 0
else
  redis.call('RENAME', partial_key, rollup_key)
  redis.call('UNLINK', progress_key)
  return 0
end
redis.call('HSET', progress_key, 'bucket', bucket, 'start', start)
redis.call('EXPIRE', progress_key, ttl_seconds)
return -1
