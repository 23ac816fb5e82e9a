-- Prelude of every idempotent script: reads the call's idempotency record.
-- KEYS[1]  the record: the id of the call that wrote it, the request digest, then the reply
-- ARGV[1]  the call id: a client id and an increasing sequence number, of fixed length
-- ARGV[2]  the request digest if the caller provided an idempotency key, otherwise empty
-- A reply is a string, which is empty if there is no result. These scripts omit the #!lua shebang:
-- without it, an out-of-memory Redis rejects a script only if its first write adds data, so pops
-- and releases still succeed.
local call_id, digest = ARGV[1], ARGV[2]
local has_idempotency_key = digest ~= ''
local record = redis.call('GET', KEYS[1])
local stored_call_id = record and record:sub(1, #call_id)
local stored_reply = nil
if record and (has_idempotency_key or stored_call_id == call_id) then
  if record:sub(#call_id + 1, #call_id + #digest) ~= digest then
    return redis.error_reply('REUSED idempotency key')
  end
  stored_reply = record:sub(#call_id + #digest + 1)
elseif record and stored_call_id > call_id then
  return redis.error_reply('STALE call from an abandoned connection')
end

