#pragma once

#include <functional>
#include <string>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/error.hpp>
#include <boost/beast/core/role.hpp>

#include "service/gateway/tcp_socket.h"

// For gateway.cpp alone, since Beast is slow to compile.
namespace world_npc::gateway {

// What Beast takes for the socket. It reads from the real one, and its handshake and control frames join the queue
// that our own messages wait in. Beast would spend a system call on each message, which is most of what one costs.
class Wire {
 public:
  using executor_type = Executor;

  Wire(TcpSocket socket, std::function<void(std::string)> queue)
      : socket_(std::move(socket)), queue_(std::move(queue)) {}

  Executor get_executor() { return socket_.get_executor(); }
  TcpSocket& next_layer() { return socket_; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    socket_.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    queue_(boost::beast::buffers_to_string(buffers));
    boost::asio::post(get_executor(),
                      boost::beast::bind_front_handler(std::forward<Handler>(handler), boost::beast::error_code(),
                                                       boost::asio::buffer_size(buffers)));
  }

  // The session closes the socket itself, once its queue is empty.
  template <class Handler>
  friend void async_teardown(boost::beast::role_type /*role*/, Wire& wire, Handler&& handler) {
    wire.is_torn_down = true;
    boost::asio::post(wire.get_executor(),
                      boost::beast::bind_front_handler(std::forward<Handler>(handler), boost::beast::error_code()));
  }

  bool is_torn_down = false;

 private:
  TcpSocket socket_;
  std::function<void(std::string)> queue_;
};

}  // namespace world_npc::gateway
