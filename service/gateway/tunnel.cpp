#include "service/gateway/tunnel.h"

#include <curl/curl.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>

namespace world_npc::gateway {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto kConnectTimeout = 1s;
constexpr auto kWatchEvery = 500ms;
constexpr auto kLinger = 10s;

std::string part_of(const std::string& url, CURLUPart part, std::string_view otherwise) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME);
  curl_url_get(parsed.get(), part, &text, 0);
  std::string found(text != nullptr ? text : otherwise);
  curl_free(text);
  std::erase_if(found, [](char c) { return c == '[' || c == ']'; });
  return found;
}

}  // namespace

Tunnel::Tunnel(const Executor& executor, Way way)
    : way_(std::move(way)), client_(executor), node_(executor), timer_(executor) {}

void Tunnel::start() {
  const auto resolver = std::make_shared<tcp::resolver>(node_.get_executor());
  const auto done = [self = shared_from_this()](error_code error, const tcp::endpoint& /*endpoint*/) {
    self->timer_.cancel();
    error ? self->way_.on_unreachable() : self->connected();
  };
  const std::string& url = way_.node.gateway_url;
  resolver->async_resolve(part_of(url, CURLUPART_HOST, ""), part_of(url, CURLUPART_PORT, "80"),
                          [self = shared_from_this(), resolver, done](error_code error, const auto& endpoints) {
                            if (error) return done(error, {});
                            self->timer_.expires_after(kConnectTimeout);
                            self->timer_.async_wait([self](error_code cancelled) {
                              if (!cancelled && !self->client_.is_open()) self->hang_up();
                            });
                            asio::async_connect(self->node_, endpoints, done);
                          });
}

void Tunnel::connected() {
  client_ = std::exchange(way_.take_client, {})();
  way_.on_unreachable = {};
  error_code ignored;
  ignored = node_.set_option(tcp::no_delay(true), ignored);
  asio::async_write(node_, asio::buffer(way_.first_bytes), [self = shared_from_this()](error_code error, std::size_t) {
    error ? self->hang_up() : self->pump(self->client_, self->node_, self->upward_);
  });
  pump(node_, client_, downward_);
  watch_the_node();
}

void Tunnel::pump(TcpSocket& from, TcpSocket& to, Buffer& buffer) {
  from.async_read_some(asio::buffer(buffer), [&, self = shared_from_this()](error_code ended, std::size_t size) {
    if (ended) {
      // Closing at once could destroy the last frame in flight.
      ended = to.shutdown(TcpSocket::shutdown_send, ended);
      timer_.expires_after(kLinger);
      return timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
        if (const auto lingering = weak.lock(); lingering && !cancelled) lingering->hang_up();
      });
    }
    asio::async_write(to, asio::buffer(buffer, size),
                      [&, self](error_code error, std::size_t) { error ? hang_up() : pump(from, to, buffer); });
  });
}

// A node that is frozen or cut off closes nothing.
void Tunnel::watch_the_node() {
  timer_.expires_after(kWatchEvery);
  timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
    if (const auto self = weak.lock(); self && !cancelled)
      self->way_.node_has_gone() ? self->hang_up() : self->watch_the_node();
  });
}

void Tunnel::hang_up() {
  error_code ignored;
  ignored = client_.close(ignored);
  ignored = node_.close(ignored);
}

}  // namespace world_npc::gateway
