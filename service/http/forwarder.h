#pragma once

#include <mutex>

#include "hosting/fleet.h"
#include "service/http/listener.h"

namespace world_npc::hosting {
class Host;
}

namespace world_npc::http {

// Passes a request to another node, with the caller's own token, over connections that it keeps open. Safe from any
// thread.
class Forwarder {
 public:
  explicit Forwarder(hosting::Host& host);
  ~Forwarder();

  // Waits for the answer, or for the start of a stream. Nullopt if it got none and changed nothing, so another may be
  // tried.
  [[nodiscard]] std::optional<wire::Reply> forward(const hosting::Node& node, const Request& request,
                                                   const std::string& body, int hops);

 private:
  class Transfer;
  using Link = std::unique_ptr<void, void (*)(void*)>;  // A libcurl multi handle, which holds the connections.

  [[nodiscard]] Link take_link(const hosting::Node& node);
  void give_back(const hosting::Node& node, Link link);

  hosting::Host& host_;
  std::mutex mutex_;
  std::vector<Link> idle_;
  std::map<std::int64_t, std::size_t> open_to_;  // By node.
};

}  // namespace world_npc::http
