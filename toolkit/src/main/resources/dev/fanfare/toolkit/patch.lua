-- Sets fields of an object in the stored form that Value.java describes, without parsing JSON.
-- KEYS[1]  the object
-- ARGV[1]  the fields to set, in the same form; a null value removes the field
-- ARGV[2]  the TTL in milliseconds, or empty to keep the current expiry time
-- ARGV[3]  the maximum size of the result in bytes
-- Returns OK, ABSENT, NOT_OBJECT or TOO_LARGE.
local stored = redis.call('GET', KEYS[1])
if not stored then
  return 'ABSENT'
elseif stored:sub(1, 1) ~= '{' then
  return 'NOT_OBJECT'
end

local FIELD_PATTERN = '[{,]([^\t]+)\t:([^\n]+)\n'
local changed_names, fields, changes = {}, {}, {}
for name, value in ARGV[1]:gmatch(FIELD_PATTERN) do
  changed_names[#changed_names + 1] = name
  changes[name] = value
end
local function append_field(name, value)
  if changes[name] ~= 'null' then
    fields[#fields + 1] = name .. '\t:' .. (changes[name] or value) .. '\n'
  end
  changes[name] = nil
end
for name, value in stored:gmatch(FIELD_PATTERN) do
  append_field(name, value)
end
for _, name in ipairs(changed_names) do
  if changes[name] then
    append_field(name)
  end
end

local patched = '{' .. table.concat(fields, ',') .. '}'
if #patched - 2 * #fields > tonumber(ARGV[3]) then
  return 'TOO_LARGE'
elseif ARGV[2] == '' then
  redis.call('SET', KEYS[1], patched, 'KEEPTTL')
else
  redis.call('SET', KEYS[1], patched, 'PX', ARGV[2])
end
return 'OK'
