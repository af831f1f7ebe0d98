// What ticks.py measures the service against: cpp-httplib, tuned, with a handler that parses the body and nothing more.
// It prints its port. With --own-parser it parses as the service does, and otherwise with nlohmann::json::parse.
#include <httplib.h>

#include <cstdio>

#include <nlohmann/json.hpp>

#include "base/json.h"

int main(int count, char** words) {
  const bool own_parser = count > 1 && std::string_view(words[1]) == "--own-parser";
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(256); };
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(INT32_MAX);
  int listening = -1;
  server.set_socket_options([&](socket_t socket) { listening = socket; });
  server.Post(".*", [&](const httplib::Request& request, httplib::Response& response) {
    const bool parsed = own_parser ? world_npc::Json::parse(request.body).has_value()
                                   : nlohmann::json::parse(request.body, nullptr, false).is_object();
    response.status = parsed ? 200 : 400;
    response.set_content("{}", "application/json");
  });
  const int port = server.bind_to_any_port("127.0.0.1");
  // The library listens with a backlog of 5.
  if (port < 0 || listen(listening, SOMAXCONN) != 0) return 1;
  std::printf("listening at http://127.0.0.1:%d\n", port);
  std::fflush(stdout);
  return server.listen_after_bind() ? 0 : 1;
}
