-- Scripts run in Redis, which embeds Lua 5.1 and provides these.
std = "lua51"
read_globals = {"redis", "KEYS", "ARGV", "bit", "cjson", "cmsgpack", "struct"}
max_line_length = 100

-- The toolkit concatenates preludes and a body into one script, so a file uses earlier locals.
local toolkit = "toolkit/src/main/resources/dev/fanfare/toolkit/"
files[toolkit] = {
  read_globals = {
    "call_id", "digest", "has_idempotency_key", "stored_call_id", "stored_reply", "store_reply",
    "clear_reply",
  },
}
files[toolkit .. "idempotency-record.lua"] = {ignore = {"231/stored_reply"}}
files[toolkit .. "deduplicate.lua"] = {ignore = {"211/store_reply"}}
files[toolkit .. "rollback.lua"] = {ignore = {"211/clear_reply"}}
