#!lua flags=no-writes
-- Prelude of the scripts that seek to a position (score, member), which need not exist.

-- Compares by bytes, as Redis orders equal scores. Lua's < operator depends on the server's locale.
local function is_less_by_bytes(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = string.byte(a, i), string.byte(b, i)
    if x ~= y then
      return x < y
    end
  end
  return #a < #b
end

-- Returns the number of members at or before the position, in descending order.
-- Optional: higher_count, the number of members with a higher score; and fraction, an estimate of
-- the part of the members with an equal score that precede the position.
-- luacheck: ignore count_through_position
local function count_through_position(key, score, member, higher_count, fraction)
  local current_score = redis.call('ZSCORE', key, member)
  if current_score and tonumber(current_score) == tonumber(score) then
    return redis.call('ZREVRANK', key, member) + 1
  end
  -- The member was removed or rescored: binary search among the members with an equal score.
  local low = higher_count or redis.call('ZCOUNT', key, '(' .. score, '+inf')
  local high = low + redis.call('ZCOUNT', key, score, score)
  -- The search gallops from the estimate, whose error is about the square root of the tie's size.
  local middle = fraction and low + math.floor(fraction * (high - low)) or -1
  local step = math.ceil(math.sqrt(high - low) / 2)
  while low < high do
    if middle < low or middle >= high then
      middle, step = math.floor((low + high) / 2), math.huge
    end
    if is_less_by_bytes(redis.call('ZREVRANGE', key, middle, middle)[1], member) then
      high, middle = middle, middle - step
    else
      low, middle = middle + 1, middle + step
    end
    step = 2 * step
  end
  return low
end
