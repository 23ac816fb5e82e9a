-- Reads one range of each of several sorted sets, in descending order. Requires position.lua.
-- KEYS: the sorted sets
-- ARGV: per key, either the 0-based rank of the last member of a range from the start; or the
--       maximum member count and the score and member of an exclusive start, separated by tabs
-- Returns: one string with a line per key: its members and scores, alternating, separated by tabs
-- luacheck: read globals count_through_position
local call, concat, match, argv, lines = redis.call, table.concat, string.match, ARGV, {}
for k, key in ipairs(KEYS) do
  local count, score, member = match(argv[k], '^(%d+)\t([^\t]+)\t(.*)')
  local range
  if not count then
    range = call('ZREVRANGE', key, '0', argv[k], 'WITHSCORES')
  elseif member == '' then
    range = call('ZREVRANGEBYSCORE', key, '(' .. score, '-inf', 'WITHSCORES', 'LIMIT', '0', count)
  else
    local start = count_through_position(key, score, member)
    range = call('ZREVRANGE', key, start, start + count - 1, 'WITHSCORES')
  end
  lines[k] = concat(range, '\t')
end
return concat(lines, '\n')
