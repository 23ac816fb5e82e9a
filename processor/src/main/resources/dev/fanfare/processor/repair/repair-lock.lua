-- KEYS[1] is a hash from each holder to "<mode> <expiry in milliseconds>". Adds or renews
-- ARGV[1] in the mode ARGV[3] for ARGV[2] milliseconds, unless another holder has one of the modes
-- ARGV[4..]. A TTL of 0 releases it. Returns the conflicting holder, or else ARGV[1].
local holder, ttl_millis, mode = ARGV[1], tonumber(ARGV[2]), ARGV[3]
if ttl_millis == 0 then
  redis.call('HDEL', KEYS[1], holder)
  return holder
end
local conflicting_modes = {}
for i = 4, #ARGV do
  conflicting_modes[ARGV[i]] = true
end
local time = redis.call('TIME')
local now_millis = time[1] * 1000 + math.floor(time[2] / 1000)
local entries = redis.call('HGETALL', KEYS[1])
for i = 1, #entries, 2 do
  local other_mode, expiry_millis = string.match(entries[i + 1], '(%S+) (%d+)')
  if tonumber(expiry_millis) < now_millis then
    redis.call('HDEL', KEYS[1], entries[i])
  elseif entries[i] ~= holder and conflicting_modes[other_mode] then
    return entries[i]
  end
end
redis.call('HSET', KEYS[1], holder, string.format('%s %d', mode, now_millis + ttl_millis))
redis.call('PEXPIRE', KEYS[1], ttl_millis)
return holder
