-- Follows idempotency-record.lua.
-- ARGV[3]  the reply that the call received
-- Returns 1 if this primary has stored that reply (otherwise 0), its replication offset, and the
-- highest offset acknowledged by a replica (-1 if none is online).
local info = redis.call('INFO', 'replication')
local acknowledged_offset = -1
for offset in info:gmatch('state=online,offset=(%d+)') do
  acknowledged_offset = math.max(acknowledged_offset, tonumber(offset))
end
local primary_offset = tonumber(info:match('master_repl_offset:(%d+)'))
return { stored_reply == ARGV[3] and 1 or 0, primary_offset, acknowledged_offset }
