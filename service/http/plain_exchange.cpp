#include "service/http/plain_exchange.h"

#include <fmt/format.h>

namespace world_npc::http {
namespace {

// A body is given room only as it comes.
constexpr std::size_t kMostReadAtOnce = 65'536;

std::size_t length_of_body(const RequestHead& head) {
  return std::strtoull(std::string(head.header("Content-Length")).c_str(), nullptr, 10);
}

std::string_view reason_for(int status) {
  switch (status) {
    case 200: return "OK";
    case 201: return "Created";
    case 202: return "Accepted";
    case 204: return "No Content";
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 409: return "Conflict";
    case 410: return "Gone";
    case 413: return "Payload Too Large";
    case 429: return "Too Many Requests";
    case 503: return "Service Unavailable";
    default: return "";
  }
}

std::string head_of(const Response& response, bool closes) {
  static const std::string kKeepAlive = fmt::format("Keep-Alive: timeout={}\r\n", Connection::kIdleTimeout.count());
  const wire::Reply& reply = response.reply;
  std::string head;
  head.reserve(512);
  head.append("HTTP/1.1 ").append(std::to_string(reply.status)).append(" ").append(reason_for(reply.status));
  head.append("\r\n").append(closes ? std::string_view("Connection: close\r\n") : kKeepAlive);
  const auto add = [&](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  for (const auto& [name, value] : response.headers) add(name, value);
  if (reply.status != 204) {
    add("Content-Type", reply.content_type);
    reply.stream ? add("Transfer-Encoding", "chunked") : add("Content-Length", std::to_string(reply.body.size()));
  }
  head.append("\r\n");
  return head;
}

Answer<std::string> read_body(Connection& connection, std::size_t length, std::size_t max_bytes) {
  if (length > max_bytes) return fail(body_too_large(max_bytes));
  connection.allow_body(length);
  std::string body;
  for (std::size_t read = 0; read < length;) {
    if (read == body.size()) body.resize(std::min(length, read + kMostReadAtOnce));
    const std::ptrdiff_t count = connection.read(&body[read], body.size() - read);
    if (count <= 0) return fail(body_is_broken());
    read += static_cast<std::size_t>(count);
  }
  connection.must_close = false;
  return body;
}

bool write_stream(Connection& connection, const wire::Reply& reply) {
  bool is_open = connection.flush();
  if (!is_open) return false;
  reply.stream([&](std::string_view bytes) {
    if (bytes.empty()) return !connection.peer_has_left();
    is_open = is_open && connection.write(fmt::format("{:x}\r\n", bytes.size())) && connection.write(bytes) &&
              connection.write("\r\n") && connection.flush();
    return is_open;
  });
  return is_open && connection.write("0\r\n\r\n");
}

}  // namespace

bool is_plain(const RequestHead& head) {
  if (head.fault || head.version != "HTTP/1.1") return false;
  for (const char* name : {"Transfer-Encoding", "Content-Encoding", "Expect"}) {
    if (!head.header(name).empty()) return false;
  }
  return head.method == "POST" || head.method == "PUT" || (head.method == "GET" && length_of_body(head) == 0);
}

bool answer_plain(Connection& connection, const Listener::Handler& handler) {
  const RequestHead& head = connection.head;
  const std::size_t length = length_of_body(head);
  connection.must_close = length > 0;
  if (length == 0) connection.waiting_since = Connection::kBusy;
  Request request{head.method, head.target, connection.peer_address(),
                  [&](const char* name) { return std::string(head.header(name)); },
                  [&connection, length](std::size_t max_bytes) {
                    auto body = read_body(connection, length, max_bytes);
                    connection.waiting_since = Connection::kBusy;
                    return body;
                  }};
  if (!head.client_closes()) {
    request.answer_later = [&connection](const Response& response) {
      connection.send_late_answer(head_of(response, false).append(response.reply.body));
    };
  }
  std::optional<Response> response;
  try {
    response = handler(request);
  } catch (const std::exception&) {
    connection.must_close = true;
    response = {wire::Reply::refused(not_carried_out())};
  }
  if (!response) return connection.await_late_answer();
  if (!connection.write(head_of(*response, connection.must_close || head.client_closes()))) return false;
  return response->reply.stream ? write_stream(connection, response->reply) : connection.write(response->reply.body);
}

}  // namespace world_npc::http
