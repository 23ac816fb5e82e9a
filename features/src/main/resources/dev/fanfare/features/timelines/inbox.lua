#!lua flags=no-writes
-- Reads the small sources of several users' timelines. The caller reads the inboxes with MGET,
-- because passing a long string through Lua costs more than the rest of the read.
-- KEYS: per user, their inbox, unfollow tombstones, exclusions, pulled authors and own posts
-- ARGV: the 0-based rank of the last pulled author to return; then per user, the 0-based rank of
--       the last own post to return, or -1 for none
-- Returns: one string with five lines per user: the inbox's length in bytes, 1 or 0 for whether
--          unfollow tombstones exist, the same for exclusions, the pulled authors, and the own
--          posts alternating with their times. Tabs separate the values of a line.
local call, concat, lines = redis.call, table.concat, {}
for user = 1, #KEYS / 5 do
  local k, last_rank = 5 * user - 4, ARGV[user + 1]
  local any_exists = call('EXISTS', KEYS[k + 1], KEYS[k + 2], KEYS[k + 3]) > 0
  lines[k] = string.format('%d', call('STRLEN', KEYS[k]))
  lines[k + 1] = any_exists and call('EXISTS', KEYS[k + 1]) == 1 and '1' or '0'
  lines[k + 2] = any_exists and call('EXISTS', KEYS[k + 2]) == 1 and '1' or '0'
  lines[k + 3] = any_exists and concat(call('ZRANGE', KEYS[k + 3], '0', ARGV[1]), '\t') or ''
  lines[k + 4] = last_rank == '-1' and ''
    or concat(call('ZREVRANGE', KEYS[k + 4], '0', last_rank, 'WITHSCORES'), '\t')
end
return concat(lines, '\n')
