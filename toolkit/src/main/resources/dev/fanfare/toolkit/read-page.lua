-- KEYS[1]  the list
-- KEYS[2]  the number of items popped from the oldest end
-- ARGV[1]  the start position, or empty for the oldest item
-- ARGV[2]  the number of items to skip
-- ARGV[3]  the maximum number of items
-- ARGV[4]  the total size in bytes at which to stop early
-- Returns the list length, 1 if more items follow (otherwise 0), the next position, then the items.
local length = redis.call('LLEN', KEYS[1])
local popped_count = tonumber(redis.call('GET', KEYS[2]) or 0)
local index = math.max(0, (tonumber(ARGV[1]) or popped_count) - popped_count) + ARGV[2]
local end_index = math.min(length, index + ARGV[3])
local reply, bytes, max_bytes = { length, 0, 0 }, 0, tonumber(ARGV[4])
while index < end_index and bytes < max_bytes do
  -- Read 8 items per LRANGE, because each may be up to 1 MB.
  local chunk = redis.call('LRANGE', KEYS[1], index, math.min(end_index, index + 8) - 1)
  for _, value in ipairs(chunk) do
    if bytes < max_bytes then
      reply[#reply + 1] = value
      bytes = bytes + #value
      index = index + 1
    end
  end
end
reply[2] = index < length and 1 or 0
reply[3] = popped_count + index
return reply
