#pragma once

#include <memory>
#include <string>

#include <boost/asio/steady_timer.hpp>

#include "hosting/fleet.h"
#include "service/gateway/tcp_socket.h"

namespace world_npc::gateway {

// Carries a client's socket to the node that owns its world, byte for byte, so the login is checked there. It lasts
// until either side hangs up. For the gateway's one thread.
class Tunnel : public std::enable_shared_from_this<Tunnel> {
 public:
  struct Way {
    hosting::Node node;
    std::string first_bytes;                 // The handshake, and anything that came after it.
    std::function<bool()> node_has_gone;     // Asked now and then.
    std::function<void()> on_unreachable;    // The client's socket is then still its owner's to answer on.
    std::function<TcpSocket()> take_client;  // Or else this is called.
    std::shared_ptr<void> place;             // Held for as long as it lasts.
  };

  Tunnel(const Executor& executor, Way way);

  void start();

 private:
  using Buffer = std::array<char, 8192>;

  void connected();
  void pump(TcpSocket& from, TcpSocket& to, Buffer& buffer);
  void watch_the_node();
  void hang_up();

  Way way_;
  TcpSocket client_;
  TcpSocket node_;
  boost::asio::steady_timer timer_;
  Buffer upward_{};
  Buffer downward_{};
};

}  // namespace world_npc::gateway
