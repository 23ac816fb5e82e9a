-- Reads a sorted set in descending order, after a position. Requires position.lua.
-- KEYS: the sorted set
-- ARGV: score, member, count (the maximum number of members to return)
-- Returns: {the member count at or before the position, {member, score, ...} of the next count}
-- luacheck: read globals count_through_position
local key, score, member, count = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])

local start = count_through_position(key, score, member)
if count == 0 then
  return {start, {}}
end
return {start, redis.call('ZREVRANGE', key, start, start + count - 1, 'WITHSCORES')}
