// A tuned cpp-httplib server on loopback that answers with fixed bytes, after parsing a POST's JSON. Prints its port.
// Usage: bench_bare_http BODY
#include <httplib.h>

#include <iostream>

#include <nlohmann/json.hpp>

int main(int count, char** words) {
  if (count != 2) return 2;
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(256); };
  server.set_tcp_nodelay(true).set_keep_alive_max_count(INT32_MAX);
  int listening = -1;
  server.set_socket_options([&](socket_t socket) { listening = socket; });
  const std::string body = words[1];
  server.Post(".*", [&](const httplib::Request& request, httplib::Response& response) {
    response.status = nlohmann::json::parse(request.body, nullptr, false).is_object() ? 200 : 400;
    response.set_content(body, "application/json");
  });
  server.Get("/", [&](const httplib::Request& /*request*/, httplib::Response& response) {
    response.set_content(body, "application/json");
  });
  const int port = server.bind_to_any_port("127.0.0.1");
  if (port <= 0 || listen(listening, SOMAXCONN) != 0) return 1;  // The library's backlog is 5.
  std::cout << port << '\n' << std::flush;
  return server.listen_after_bind() ? 0 : 1;
}
