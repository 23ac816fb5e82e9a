-- Follows idempotency-record.lua. Returns the stored reply if there is one. Otherwise the script
-- body runs, and must end with `return store_reply(reply)`.
if stored_reply then
  if stored_call_id ~= call_id then
    -- A second call has received this reply. Erase the call id, so the first cannot roll it back.
    redis.call('SETRANGE', KEYS[1], 0, ('-'):rep(#call_id))
  end
  return stored_reply
end

local function store_reply(reply)
  -- A pooled record must outlive every resend, which the client's command timeout bounds.
  local ttl_seconds = has_idempotency_key and '86400' or '60'
  -- This can fail only as the script's first write, in which case there is nothing to deduplicate.
  redis.pcall('SET', KEYS[1], call_id .. digest .. reply, 'EX', ttl_seconds)
  return reply
end

