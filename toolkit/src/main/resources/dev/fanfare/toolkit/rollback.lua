-- Follows idempotency-record.lua. Returns unless this call acquired something that no other call
-- has received. Otherwise the script body undoes `stored_reply`, and must end with
-- `return clear_reply()`.
if stored_call_id ~= call_id or stored_reply == '' then
  return ''
end

local function clear_reply()
  if has_idempotency_key then
    redis.call('DEL', KEYS[1])
  else
    redis.call('SET', KEYS[1], call_id, 'KEEPTTL')
  end
  return ''
end

