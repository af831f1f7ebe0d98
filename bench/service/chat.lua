-- For wrk: posts the lines of a file in turn. Each is a path, a tab and a body.
local requests, sent = {}, 0

function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match("(.-)\t(.*)")
    requests[#requests + 1] = wrk.format("POST", path, nil, body)
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
