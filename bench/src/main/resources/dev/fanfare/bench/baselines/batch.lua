-- Applies one batch of a Kafka partition and stores its end offset, atomically.
-- For a single Redis; it declares only one key. event.lua and BaselineKeys list the others.
-- KEYS: the offsets hash
-- ARGV: partition, start offset, end offset, then for each section: name, argument count, arguments
local call, unpack_values, arguments = redis.call, cmsgpack.unpack, ARGV
local tonumber, unpack = tonumber, unpack
-- An inbox is trimmed once for this many posts of an author. Readers take its newest 1,000.
local TRIM_INTERVAL = 16

-- Each handler receives the indexes in ARGV of its section's first and last argument.
local handlers = {}

-- Each argument is one packed command.
function handlers.COMMANDS(first, last)
  for index = first, last do
    call(unpack_values(arguments[index]))
  end
end

-- For each day: id set, ranking, argument count, then (topic, packed id hashes) pairs.
function handlers.CLICKS(first, last)
  while first <= last do
    local id_set, ranking = arguments[first], arguments[first + 1]
    local next_day = first + 3 + arguments[first + 2]
    for index = first + 3, next_day - 1, 2 do
      -- SADD returns the number of new ids, which is the topic's increment after deduplication.
      local added_count = call('SADD', id_set, unpack_values(arguments[index + 1]))
      if added_count > 0 then
        call('ZINCRBY', ranking, added_count, arguments[index])
      end
    end
    call('EXPIRE', id_set, '604800')
    first = next_day
  end
end

-- For each hour: id set, the day's ranking, the hour's ranking, argument count, then for each
-- group: topic, packed id hashes, the topic's HyperLogLog, packed users.
function handlers.USER_CLICKS(first, last)
  while first <= last do
    local id_set, day_ranking, hour_ranking = unpack(arguments, first, first + 2)
    local next_hour = first + 4 + arguments[first + 3]
    for index = first + 4, next_hour - 1, 4 do
      local added_count = call('SADD', id_set, unpack_values(arguments[index + 1]))
      if added_count > 0 then
        call('ZINCRBY', day_ranking, added_count, arguments[index])
        call('ZINCRBY', hour_ranking, added_count, arguments[index])
        call('PFADD', arguments[index + 2], unpack_values(arguments[index + 3]))
      end
    end
    call('EXPIRE', id_set, '604800')
    call('EXPIRE', hour_ranking, '262800')
    first = next_hour
  end
end

-- Vote counts hash, ranking, then for each group: voters hash, post, packed users (empty for a
-- single ballot), packed (user, ballot) pairs, and the increments of the counts and of the score
-- that apply if none of the users has voted before. PackedBallots defines the encodings.
function handlers.VOTES(first, last)
  local vote_counts, ranking = arguments[first], arguments[first + 1]
  local counts_by_code = {1, 0, 2 ^ 32}
  for cursor = first + 2, last, 6 do
    local voters, post = arguments[cursor], arguments[cursor + 1]
    local users, ballots = arguments[cursor + 2], arguments[cursor + 3]
    local counts_increment, score_increment = arguments[cursor + 4], arguments[cursor + 5]
    local previous_ballots
    if users ~= '' then
      previous_ballots = call('HMGET', voters, unpack_values(users))
    elseif call('HSETNX', voters, unpack_values(ballots)) == 0 then
      previous_ballots = call('HMGET', voters, (unpack_values(ballots)))
    end
    if previous_ballots and call('HSET', voters, unpack_values(ballots)) < #previous_ballots then
      local fields = {unpack_values(ballots)}
      for index = 1, #previous_ballots do
        if previous_ballots[index] then
          -- Subtract whichever ballot is older, and restore the stored one if it is newer.
          local superseded, ballot = tonumber(previous_ballots[index]), tonumber(fields[2 * index])
          if superseded - superseded % 4 > ballot then
            call('HSET', voters, fields[2 * index - 1], previous_ballots[index])
            superseded = ballot
          end
          local code = superseded % 4
          counts_increment = counts_increment - counts_by_code[code + 1]
          score_increment = score_increment - 400 * (code - 1)
        end
      end
    end
    if counts_increment ~= 0 and counts_increment ~= '0' then
      call('HINCRBY', vote_counts, post, counts_increment)
    end
    if score_increment ~= 0 and score_increment ~= '0' then
      call('ZINCRBY', ranking, score_increment, post)
    end
  end
end

-- For each line: cart, item, delta, minimum. A line whose quantity is 0 is removed.
function handlers.CART_LINES(first, last)
  for index = first, last, 4 do
    local cart, item, minimum = arguments[index], arguments[index + 1], arguments[index + 3]
    local quantity = call('HINCRBY', cart, item, arguments[index + 2])
    if minimum == '0' then
      if quantity <= 0 then
        call('HDEL', cart, item)
      end
    elseif quantity < tonumber(minimum) then
      call('HSET', cart, item, minimum)
    end
  end
end

-- For each group: leaderboard, packed users, packed (time, value) pairs.
function handlers.LATEST_SCORES(first, last)
  for index = first, last, 3 do
    local leaderboard, times = arguments[index], 'times:' .. arguments[index]
    local users = {unpack_values(arguments[index + 1])}
    local fields = {unpack_values(arguments[index + 2])}
    local stored_times = call('HMGET', times, unpack(users))
    local new_times, new_scores, count = {}, {}, 0
    for user_index, user in ipairs(users) do
      local time, stored_time = fields[2 * user_index - 1], stored_times[user_index]
      if not stored_time or tonumber(time) >= tonumber(stored_time) then
        new_times[count + 1], new_times[count + 2] = user, time
        new_scores[count + 1], new_scores[count + 2] = fields[2 * user_index], user
        count = count + 2
      end
    end
    if count > 0 then
      call('HSET', times, unpack(new_times))
      call('ZADD', leaderboard, unpack(new_scores))
    end
  end
end

-- For each group: author, packed (time, post) pairs.
function handlers.DELIVERIES(first, last)
  for index = first, last, 2 do
    local author, entries = arguments[index], {unpack_values(arguments[index + 1])}
    local added_count = call('ZADD', 'posts:' .. author, unpack(entries))
    local followers = call('ZRANGE', 'followers:' .. author, '0', '-1')
    local is_trim_due = #followers > 0
      and call('ZCARD', 'posts:' .. author) % TRIM_INTERVAL < added_count
    for follower_index = 1, #followers do
      local inbox = 'inbox:' .. followers[follower_index]
      call('ZADD', inbox, unpack(entries))
      if is_trim_due then
        call('ZREMRANGEBYRANK', inbox, '0', '-1001')
      end
    end
  end
end

-- For each follow: the follower's inbox, the author's posts.
function handlers.FOLLOWS(first, last)
  for index = first, last, 2 do
    local entries = call('ZRANGE', arguments[index + 1], '-1000', '-1', 'WITHSCORES')
    if #entries > 0 then
      for entry = 1, #entries, 2 do
        entries[entry], entries[entry + 1] = entries[entry + 1], entries[entry]
      end
      call('ZADD', arguments[index], unpack(entries))
      call('ZREMRANGEBYRANK', arguments[index], '0', '-1001')
    end
  end
end

-- For each unfollow: the follower's inbox, the author's posts.
function handlers.UNFOLLOWS(first, last)
  for index = first, last, 2 do
    local posts = call('ZRANGE', arguments[index + 1], -1000 - TRIM_INTERVAL, '-1')
    if #posts > 0 then
      call('ZREM', arguments[index], unpack(posts))
    end
  end
end

-- For each delete: post, vote counts hash, ranking.
function handlers.DELETES(first, last)
  for index = first, last, 3 do
    local post = arguments[index]
    local author = call('HGET', 'post:' .. post, 'user')
    call('DEL', 'post:' .. post, 'voters:' .. post)
    call('HDEL', arguments[index + 1], post)
    call('ZREM', arguments[index + 2], post)
    call('ZREM', 'posts:' .. author, post)
    for _, follower in ipairs(call('ZRANGE', 'followers:' .. author, '0', '-1')) do
      call('ZREM', 'inbox:' .. follower, post)
    end
  end
end

-- For each draw: lottery, number of winners.
function handlers.DRAWS(first, last)
  for index = first, last, 2 do
    local winners = call('SRANDMEMBER', 'entrants:' .. arguments[index], arguments[index + 1])
    call('RPUSH', 'draws:' .. arguments[index], cjson.encode(winners))
  end
end

local stored_offset = call('HGET', KEYS[1], arguments[1]) or '0'
if stored_offset ~= arguments[2] then
  return redis.error_reply(
    'stored offset ' .. stored_offset .. ' differs from start offset ' .. arguments[2])
end
local cursor, argument_count = 4, #arguments
while cursor <= argument_count do
  local last = cursor + 1 + arguments[cursor + 1]
  handlers[arguments[cursor]](cursor + 2, last)
  cursor = last + 1
end
call('HSET', KEYS[1], arguments[1], arguments[3])
