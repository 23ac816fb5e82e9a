-- Reads the posts of a shard's ranking that are in a range of a time index. Requires position.lua.
--
-- Each step covers the next band of scores in the cheaper of two ways: it scans the ranking and
-- looks up times, or it enumerates the band's candidates from the time and tier indexes (see
-- TimeIndexes) and looks up scores.
--
-- KEYS: the ranking, the time index, the tier index, the untiered index, the ranking by votes
-- ARGV: order ('count', 'score' or 'time'), first time and last time (inclusive, in ms), the number
--       of posts to find, score and member of the exclusive start position (an empty member is
--       after all members with that score), points per vote, points per power of ten of the votes
-- Returns: two lines of tab-separated members and scores. The first has the end position, and is
--          empty at the end of the ranking. The second has every match up to that position, in no
--          order, and may also have duplicates and matches before the start position.
-- luacheck: read globals count_through_position
local ranking_key, time_key, tier_key, untiered_key, votes_key = unpack(KEYS)
local order, first_time, last_time = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local missing_count = tonumber(ARGV[4])
local position_score, position_member = ARGV[5], ARGV[6]
local linear_points, log_points = tonumber(ARGV[7]), tonumber(ARGV[8])

local MIN_TIER, TIER_STRIDE = 2, 2 ^ 47 -- As in TimeIndexes.
local MIN_SCORE = -2 ^ 53
local MAX_STEP_SIZE = 2000 -- A call reads fewer than twice this many entries: a few milliseconds.
local STEP_COST = 8 -- The cost of planning a step, in entries.
local SMALL_RANGE_SIZE = 32 -- Enumerating this many entries is cheaper than planning a step.

local matches, cost = {}, 0

local function add_match(member, score)
  matches[#matches + 1] = member
  matches[#matches + 1] = score
end

-- Returns the number of candidates above which a range gets a step of its own, so that a scan can
-- start at its band.
local function get_large_range_size()
  return SMALL_RANGE_SIZE + 4 * missing_count
end

local EMPTY_RANGE = {count = 0}

-- Returns the range of `key` for the times from `min_time` to `max_time` in `tier`, which is 0 for
-- an index by time. A small range has its `members`: reading them costs less than ZCOUNT.
local function read_range(key, tier, min_time, max_time)
  local offset = tier * TIER_STRIDE
  local min, max = offset + math.max(min_time, first_time), offset + math.min(max_time, last_time)
  if min > max then
    return EMPTY_RANGE
  end
  local members = redis.call('ZRANGEBYSCORE', key, min, max, 'LIMIT', '0', SMALL_RANGE_SIZE + 1)
  if #members <= SMALL_RANGE_SIZE then
    return #members == 0 and EMPTY_RANGE or {members = members, count = #members}
  end
  return {key = key, min = min, max = max, count = redis.call('ZCOUNT', key, min, max)}
end

local function add_range(band, range)
  if range.count > 0 then
    band[#band + 1] = range
    band.count = band.count + range.count
  end
end

local max_tier, untiered_posts = 0, EMPTY_RANGE
if order ~= 'time' then
  local highest_score = redis.call('ZREVRANGE', tier_key, '0', '0', 'WITHSCORES')[2] or 0
  max_tier = math.floor(highest_score / TIER_STRIDE + 0.5)
  untiered_posts = read_range(untiered_key, 0, first_time, last_time)
end

-- A band is a list of ranges, with `count` entries in all, that has every match with a score from
-- `min_score` to the position's.
local function create_band(min_score, range)
  local band = {min_score = min_score, count = 0}
  add_range(band, range)
  return band
end

-- Plans a step of a ranking by votes or likes: as many tiers as are expected to have the missing
-- posts.
local function plan_count_band(max_score)
  local band = create_band(MIN_SCORE, untiered_posts)
  for tier = max_tier, MIN_TIER, -1 do
    if 2 ^ tier <= max_score then
      local range = read_range(tier_key, tier, first_time, last_time)
      if range.count > get_large_range_size() and max_score >= 2 ^ (tier + 1) then
        band.min_score = 2 ^ (tier + 1)
        return band
      end
      add_range(band, range)
      if band.count - untiered_posts.count >= missing_count then
        band.min_score = 2 ^ tier
        return band
      end
    end
  end
  local all_posts = read_range(time_key, 0, first_time, last_time)
  if all_posts.count > get_large_range_size() and max_score >= 2 ^ MIN_TIER then
    band.min_score = 2 ^ MIN_TIER
    return band
  end
  return create_band(MIN_SCORE, all_posts)
end

-- Returns what `votes` add to a score, before rounding.
local function compute_points(votes)
  local exponent = math.log10(math.max(math.abs(votes), 1))
  return linear_points * votes + log_points * (votes < 0 and -exponent or exponent)
end

-- Plans a step of a ranking by score or time: down to the time of the post that is expected to
-- complete the page. A tier's bounds on votes are bounds on the times of its posts in the band.
local function plan_time_band(max_score)
  local millis_per_point = order == 'time' and 1 or 1000
  local function to_min_time(score, max_votes)
    return (score - math.ceil(compute_points(max_votes))) * millis_per_point
  end
  local function to_max_time(min_votes)
    return (max_score - math.floor(compute_points(min_votes)) + 1) * millis_per_point - 1
  end

  local offset = math.min(missing_count + cost, MAX_STEP_SIZE / 2)
  local max_time = math.min(to_max_time(0), last_time)
  local time = redis.call('ZREVRANGEBYSCORE', time_key, max_time, first_time,
    'WITHSCORES', 'LIMIT', offset, '1')[2]
  local min_votes = (order == 'time' or max_time == last_time) and 0
    or tonumber(redis.call('ZRANGE', votes_key, '0', '0', 'WITHSCORES')[2] or 0)
  if not time then
    return create_band(MIN_SCORE, read_range(time_key, 0, first_time, to_max_time(min_votes)))
  end

  local band = create_band(math.floor(time / millis_per_point), untiered_posts)
  local max_votes = 2 ^ MIN_TIER - 1
  local below_tiers =
    read_range(time_key, 0, to_min_time(band.min_score, max_votes), to_max_time(min_votes))
  local max_score_below_tiers =
    math.floor(last_time / millis_per_point) + math.ceil(compute_points(max_votes))
  if below_tiers.count > get_large_range_size() and max_score > max_score_below_tiers then
    band.min_score = max_score_below_tiers + 1
  else
    add_range(band, below_tiers)
  end
  for tier = MIN_TIER, max_tier do
    local min_time = to_min_time(band.min_score, 2 ^ (tier + 1))
    add_range(band, read_range(tier_key, tier, min_time, to_max_time(2 ^ tier)))
  end
  return band
end

-- Adds the matches in `band`, and moves the position past it. Returns true at the end of the
-- ranking.
local function enumerate_band(band)
  local members, is_listed = {}, {}
  for _, range in ipairs(band) do
    local candidates = range.members or redis.call('ZRANGEBYSCORE', range.key, range.min, range.max)
    for _, member in ipairs(candidates) do
      if not is_listed[member] then
        is_listed[member] = true
        members[#members + 1] = member
      end
    end
  end
  local start_score = tonumber(position_score)
  local scores = #members > 0 and redis.call('ZMSCORE', ranking_key, unpack(members)) or {}
  for i, text in ipairs(scores) do
    local score = tonumber(text)
    if score and score >= band.min_score and score <= start_score then
      add_match(members[i], text)
      -- A member with the position's score may be before the position.
      missing_count = missing_count - (score < start_score and 1 or 0)
    end
  end
  cost = cost + band.count
  position_score, position_member = string.format('%.0f', band.min_score), ''
  return band.min_score == MIN_SCORE
end

-- Adds the matches among the next `count` entries, and moves the position past them. Returns true
-- at the end of the ranking.
local function scan_ranking(count)
  local start = position_member == '' and redis.call('ZCOUNT', ranking_key, position_score, '+inf')
    or count_through_position(ranking_key, position_score, position_member)
  local entries = redis.call('ZREVRANGE', ranking_key, start, start + count - 1, 'WITHSCORES')
  if #entries == 0 then
    return true
  end
  local members = {}
  for i = 1, #entries / 2 do
    members[i] = entries[2 * i - 1]
  end
  for i, text in ipairs(redis.call('ZMSCORE', time_key, unpack(members))) do
    local time = tonumber(text)
    if time and time >= first_time and time <= last_time then
      add_match(members[i], entries[2 * i])
      missing_count = missing_count - 1
    end
  end
  cost = cost + count
  position_score, position_member = entries[#entries], members[#members]
  return #members < count
end

local function execute_step()
  local max_score = tonumber(position_score) - (position_member == '' and 1 or 0)
  local band = (order == 'count' and plan_count_band or plan_time_band)(max_score)
  if band.count <= SMALL_RANGE_SIZE then
    return enumerate_band(band)
  end
  -- The estimate assumes evenly spread matches. Adding the cost so far doubles a scan that finds
  -- too few, until enumeration is cheaper.
  local band_size = redis.call('ZCOUNT', ranking_key, band.min_score, max_score)
  local expected_size = math.ceil(1.25 * band_size * missing_count / band.count)
  local scan_size = math.min(expected_size + cost + STEP_COST, MAX_STEP_SIZE)
  if band.count <= scan_size then
    return enumerate_band(band)
  end
  return scan_ranking(scan_size)
end

local is_at_end = false
while not is_at_end and missing_count > 0 and cost < MAX_STEP_SIZE do
  is_at_end = execute_step()
  cost = cost + STEP_COST
end
local end_position = is_at_end and '' or position_member .. '\t' .. position_score
return end_position .. '\n' .. table.concat(matches, '\t')
