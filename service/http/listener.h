#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "service/wire/reply.h"

namespace world_npc::http {

struct Response {
  wire::Reply reply;
  std::vector<std::pair<std::string, std::string>> headers;
};

struct Request {
  std::string_view method;
  std::string_view target;  // The path and query, as sent.
  std::string_view peer_address;
  // Empty if there is no such header.
  std::function<std::string(const char* name)> header;
  // Called at most once, and only after the caller is known, so that a stranger cannot make us buffer anything.
  std::function<Answer<std::string>(std::size_t max_bytes)> read_body;
  // If set, a handler that has read the body may give no response, and call a copy of this exactly once, from any
  // thread, with a short one that is no stream. It does not wait. That spares waking the connection's thread.
  std::function<void(const Response&)> answer_later;
};

// HTTP over cpp-httplib, with a thread for each connection. It knows nothing of routes.
class Listener {
 public:
  static constexpr std::size_t kMaxConnections = 1024;

  // Runs on the connection's thread, and may wait.
  using Handler = std::function<std::optional<Response>(const Request&)>;

  // Port 0 takes a free one. Connections queue until start().
  [[nodiscard]] static Result<std::unique_ptr<Listener>> bind(const std::string& host, int port);
  // Hangs up on everyone, and waits for their handlers.
  ~Listener();

  [[nodiscard]] int port() const;
  void start(Handler handler);
  // Takes no more requests, and lets those under way finish.
  void stop_accepting();

 private:
  class Server;
  explicit Listener(std::unique_ptr<Server> server);

  std::unique_ptr<Server> server_;
};

}  // namespace world_npc::http
