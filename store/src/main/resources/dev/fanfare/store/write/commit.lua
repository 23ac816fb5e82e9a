#!lua
-- Applies a batch of writes and its checkpoint, at most once. Because of the shebang line, a Redis
-- that is out of memory rejects the script before its first write.
-- KEYS: the metadata hash, whose field 'stamp' is the commit token; then one key per command
-- ARGV: owner id, expected commit token, next commit token, the token of a partially applied
--       commit, checkpoint; then per command, its name and arguments as one MessagePack stream,
--       or for APPEND and SET, the name and the value
-- Returns: the new length after each APPEND; an empty array if this commit was already applied
local metadata_key = KEYS[1]
local owner_id, expected_token, next_token, partial_token, checkpoint = unpack(ARGV, 1, 5)
local stored_owner, stored_token, halt_reason =
  unpack(redis.call('HMGET', metadata_key, 'owner', 'stamp', 'halted'))
if stored_owner == owner_id and stored_token == next_token then
  return {}
end
if stored_owner ~= owner_id or stored_token ~= expected_token or halt_reason then
  return redis.error_reply('FENCED the shard has another owner or commit token, or has halted')
end

-- Redis does not roll back a failed script, so this token remains if any command fails.
redis.call('HSET', metadata_key, 'stamp', partial_token)
local call, lengths, append_count = redis.call, {}, 0
local zero_fields = {}
local function execute_write(key, command, ...)
  if command == 'ZINCRBY' then
    local increments = {...}
    for i = 1, #increments, 2 do
      call(command, key, increments[i], increments[i + 1])
    end
  elseif command == 'HINCRBY' then
    local increments = {...}
    for i = 1, #increments, 2 do
      if call(command, key, increments[i], increments[i + 1]) == 0 then
        zero_fields[#zero_fields + 1] = {key, increments[i]}
      end
    end
  elseif command == 'HDEL' or command == 'ZREM' then
    -- During slot migration, accessing a key that an earlier command emptied is an error.
    redis.pcall(command, key, ...)
  else
    call(command, key, ...)
  end
end
local keys, argv, decode_command = KEYS, ARGV, cmsgpack.unpack
local next_argument = 6
for k = 2, #keys do
  local command = argv[next_argument]
  if command == 'APPEND' or command == 'SET' then
    local reply = call(command, keys[k], argv[next_argument + 1])
    if command == 'APPEND' then
      append_count = append_count + 1
      lengths[append_count] = reply
    end
    next_argument = next_argument + 2
  else
    execute_write(keys[k], decode_command(command))
    next_argument = next_argument + 1
  end
end
-- A sum of 0 is not stored. These removals come last, because they may empty a key.
for _, zero_field in ipairs(zero_fields) do
  execute_write(zero_field[1], 'HDEL', zero_field[2])
end
redis.call('HSET', metadata_key, 'stamp', next_token, 'checkpoint', checkpoint)
return lengths
