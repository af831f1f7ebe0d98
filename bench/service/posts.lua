-- For wrk: posts the lines of a file in turn. Each is a path, a tab and a body.
-- ########## in a body becomes a number that no other request has.
local requests, sent = {}, 0
local first_number = os.time() % 1000 * 1e7

function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match("(.-)\t(.*)")
    local whole = wrk.format("POST", path, nil, body)
    local at = whole:find("##########", 1, true)
    requests[#requests + 1] = at and {whole:sub(1, at - 1), whole:sub(at + 10)} or {whole}
  end
end

function request()
  sent = sent + 1
  local head, tail = unpack(requests[sent % #requests + 1])
  return tail and head .. string.format("%010.0f", first_number + sent) .. tail or head
end
