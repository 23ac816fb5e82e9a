-- Reads a sorted set in descending order, on both sides of a position. Requires position.lua.
-- KEYS: the sorted set
-- ARGV: the position's score and member; the maximum member count at or before it, and after it;
--       the fraction of count_through_position, or empty. An empty score is the member's current
--       one or, if the member is empty too, the start.
-- Returns: nil if that member is absent. Otherwise five lines: the position's score; the member
--          count with a higher score; that with an equal score if the score was looked up, else 0;
--          that at or before the position; the members and their scores, separated by tabs
-- luacheck: read globals count_through_position

local key, score, member = KEYS[1], ARGV[1], ARGV[2]
local above_count, below_count = tonumber(ARGV[3]), tonumber(ARGV[4])
local tied_count = 0
if score == '' and member ~= '' then
  score = redis.call('ZSCORE', key, member)
  if not score then
    return false
  end
  tied_count = redis.call('ZCOUNT', key, score, score)
end

local higher_count, through_count = 0, 0
if score == '' then
  score = '0'
else
  higher_count = redis.call('ZCOUNT', key, '(' .. score, '+inf')
  through_count = count_through_position(key, score, member, higher_count, tonumber(ARGV[5]))
end
local first, last = math.max(0, through_count - above_count), through_count + below_count - 1
local range = first <= last and redis.call('ZREVRANGE', key, first, last, 'WITHSCORES') or {}
return string.format('%s\n%d\n%d\n%d\n', score, higher_count, tied_count, through_count)
  .. table.concat(range, '\t')
