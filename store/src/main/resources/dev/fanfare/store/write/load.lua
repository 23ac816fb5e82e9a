#!lua flags=no-writes
-- Executes a batch of reads if the shard is still in the state of the caller's last commit.
-- KEYS: the metadata hash, whose field 'stamp' is the commit token; then one key per command
-- ARGV: owner id, expected commit token, reply limit in bytes; then per command, its name and
--       arguments as one MessagePack stream
-- Returns: per command, its reply, or 0 if its key does not exist. HGET replies as HMGET does.
--          HMGET and ZMSCORE on a small key return one nested array of all its pairs, so that the
--          caller can cache the key. Commands are skipped once GET and HGET exceed the limit
local owner_id, expected_token, remaining_bytes = ARGV[1], ARGV[2], tonumber(ARGV[3])
local stored_owner, stored_token = unpack(redis.call('HMGET', KEYS[1], 'owner', 'stamp'))
if stored_owner ~= owner_id or stored_token ~= expected_token then
  return redis.error_reply('FENCED the shard has another owner or commit token')
end
local call, MAX_SMALL_KEY_MEMBERS = redis.call, 32
local function execute_read(key, command, ...)
  if command == 'GET' or command == 'HGET' then
    local value = call(command, key, ...)
    if not value then
      return command == 'HGET' and call('EXISTS', key) == 1 and {false} or 0
    end
    remaining_bytes = remaining_bytes - #value
    return command == 'GET' and value or {value}
  end
  local size =
    call(command == 'HMGET' and 'HLEN' or command == 'ZMSCORE' and 'ZCARD' or 'EXISTS', key)
  if size == 0 then
    return 0
  elseif command == 'HMGET' and size <= MAX_SMALL_KEY_MEMBERS then
    return {call('HGETALL', key)}
  elseif command == 'ZMSCORE' and size <= MAX_SMALL_KEY_MEMBERS then
    return {call('ZRANGE', key, '0', '-1', 'WITHSCORES')}
  end
  return call(command, key, ...)
end
local replies = {}
for k = 2, #KEYS do
  replies[k - 1] = execute_read(KEYS[k], cmsgpack.unpack(ARGV[k + 2]))
  if remaining_bytes <= 0 then
    break
  end
end
return replies
