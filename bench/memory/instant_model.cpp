// A stand-in for a model's server on loopback, which answers every call at once. Prints its port.
#include <httplib.h>

#include <iostream>

#include <fmt/format.h>

#include "bench/memory/made_up_talk.h"

int main() {
  using namespace world_npc;
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(128); };
  server.set_tcp_nodelay(true).set_keep_alive_max_count(INT32_MAX);
  int listening = -1;
  server.set_socket_options([&](socket_t socket) { listening = socket; });
  std::atomic<std::uint64_t> calls = 0;
  server.Post(".*", [&](const httplib::Request& request, httplib::Response& response) {
    Random random{mix(3, ++calls)};
    const std::string text = request.get_header_value("X-World-Npc-Purpose") == "summary"
                                 ? std::string(memory::kMadeUpSummary)
                                 : fmt::format(R"({{\"say\":\"{}\"}})", memory::made_up_sentence(random));
    response.set_content(
        fmt::format(R"({{"choices":[{{"message":{{"content":"{}"}},"finish_reason":"stop"}}]}})", text),
        "application/json");
  });
  const int port = server.bind_to_any_port("127.0.0.1");
  if (port <= 0 || listen(listening, SOMAXCONN) != 0) return 1;  // The library's backlog is 5.
  std::cout << port << '\n' << std::flush;
  return server.listen_after_bind() ? 0 : 1;
}
