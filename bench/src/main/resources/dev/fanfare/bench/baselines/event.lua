-- Applies one event, unless its id is a duplicate. For a single Redis; it declares no keys:
--   id:ID, counters, board:DAY, cart:USER, post:POST, voters:POST, ranking, likes:POST,
--   followers:USER, following:USER, posts:USER, inbox:USER, entrants:LOTTERY, draws:LOTTERY
-- ARGV: type, id key, subject, amount (see BaselineEvent), then the board key of a click, or else
--   user, time and, for a post or an edit, title and content
-- Returns: 1 if the event was applied
local call = redis.call

if not call('SET', ARGV[2], '1', 'NX', 'EX', '604800') then
  return 0
end
local event_type, subject, amount = ARGV[1], ARGV[3], ARGV[4]
if event_type == 'click' then
  call('ZINCRBY', ARGV[5], amount, subject)
  return 1
end

local user, time = ARGV[5], ARGV[6]
if event_type == 'vote' then
  local post, voters = 'post:' .. subject, 'voters:' .. subject
  local post_time = call('HGET', post, 'time')
  if not post_time or time - post_time > 604800000 then
    return 0
  end
  local increment = amount - (call('HGET', voters, user) or 0)
  if increment ~= 0 then
    call('HSET', voters, user, amount)
    call('HINCRBY', post, 'votes', increment)
    call('ZINCRBY', 'ranking', 400 * increment, subject)
  end
elseif event_type == 'count' then
  call('HINCRBY', 'counters', subject, amount)
elseif event_type == 'cart.add' then
  if call('HINCRBY', 'cart:' .. user, subject, amount) <= 0 then
    call('HDEL', 'cart:' .. user, subject)
  end
elseif event_type == 'cart.set' then
  call('HSET', 'cart:' .. user, subject, amount)
elseif event_type == 'cart.remove' then
  call('HDEL', 'cart:' .. user, subject)
elseif event_type == 'cart.clear' then
  call('DEL', 'cart:' .. user)
elseif event_type == 'like' then
  call('ZADD', 'likes:' .. subject, time, user)
elseif event_type == 'unlike' then
  call('ZREM', 'likes:' .. subject, user)
elseif event_type == 'lottery.enter' then
  call('SADD', 'entrants:' .. subject, user)
elseif event_type == 'lottery.draw' then
  local winners = call('SRANDMEMBER', 'entrants:' .. subject, amount)
  call('RPUSH', 'draws:' .. subject, cjson.encode(winners))
elseif event_type == 'follow' then
  call('ZADD', 'following:' .. user, time, subject)
  call('ZADD', 'followers:' .. subject, time, user)
  local entries = call('ZRANGE', 'posts:' .. subject, '-1000', '-1', 'WITHSCORES')
  if #entries > 0 then
    for index = 1, #entries, 2 do
      entries[index], entries[index + 1] = entries[index + 1], entries[index]
    end
    call('ZADD', 'inbox:' .. user, unpack(entries))
    call('ZREMRANGEBYRANK', 'inbox:' .. user, '0', '-1001')
  end
elseif event_type == 'unfollow' then
  call('ZREM', 'following:' .. user, subject)
  call('ZREM', 'followers:' .. subject, user)
  local posts = call('ZRANGE', 'posts:' .. subject, '-1000', '-1')
  if #posts > 0 then
    call('ZREM', 'inbox:' .. user, unpack(posts))
  end
elseif event_type == 'post' then
  call('HSET', 'post:' .. subject, 'user', user, 'time', time, 'votes', '1', 'title', ARGV[7],
    'content', ARGV[8])
  call('HSET', 'voters:' .. subject, user, '1')
  call('ZADD', 'ranking', math.floor(time / 1000) + 400, subject)
  call('ZADD', 'posts:' .. user, time, subject)
  for _, follower in ipairs(call('ZRANGE', 'followers:' .. user, '0', '-1')) do
    call('ZADD', 'inbox:' .. follower, time, subject)
    call('ZREMRANGEBYRANK', 'inbox:' .. follower, '0', '-1001')
  end
elseif event_type == 'post.edit' then
  call('HSET', 'post:' .. subject, 'title', ARGV[7])
elseif event_type == 'post.delete' then
  local author = call('HGET', 'post:' .. subject, 'user')
  call('DEL', 'post:' .. subject, 'voters:' .. subject)
  call('ZREM', 'ranking', subject)
  call('ZREM', 'posts:' .. author, subject)
  for _, follower in ipairs(call('ZRANGE', 'followers:' .. author, '0', '-1')) do
    call('ZREM', 'inbox:' .. follower, subject)
  end
end
return 1
