-- A script for wrk: requests the paths of a file in turn, and prints a summary as JSON.
-- Arguments: method, file of paths, body
-- luacheck: globals init request done wrk
local requests, request_index = {}, 0

function init(arguments)
  local body = arguments[3] ~= '' and arguments[3] or nil
  for path in io.lines(arguments[2]) do
    requests[#requests + 1] = wrk.format(arguments[1], path, nil, body)
  end
end

function request()
  request_index = request_index % #requests + 1
  return requests[request_index]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"requests":%d,"failures":%d,"seconds":%f,"p99Millis":%f}\n',
    summary.requests, errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    summary.duration / 1e6, latency:percentile(99) / 1000))
end
