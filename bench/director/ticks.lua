-- Sends the ticks of a file in turn, each with a requestId of its own. Arguments: the file, a token, a round's name.
local heads, tails, sent = {}, {}, 0

function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("^(%S+) (.*)$")
    local headers = {["Authorization"] = "Bearer " .. args[2], ["Content-Type"] = "application/json"}
    local whole = wrk.format("POST", path, headers, '{"requestId":"' .. args[3] .. '-##########",' .. body:sub(2))
    local at = whole:find("##########", 1, true)
    heads[#heads + 1] = whole:sub(1, at - 1)
    tails[#tails + 1] = whole:sub(at + 10)
  end
end

function request()
  local turn = sent % #heads + 1
  sent = sent + 1
  return heads[turn] .. string.format("%010d", sent) .. tails[turn]
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(string.format("result %d %d %d %d", summary.requests, summary.duration, failed, latency:percentile(99)))
end
