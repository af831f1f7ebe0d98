#include "service/gateway/gateway.h"

#include <deque>
#include <mutex>
#include <thread>

#include <fmt/format.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "service/gateway/hub.h"

namespace world_npc::gateway {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using beast::error_code;
using namespace std::chrono_literals;

using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<tcp, Executor>;

class Session;

// Lets other threads post work for as long as the gateway lasts, and no longer.
struct Inlet {
  std::mutex mutex;
  asio::io_context* context = nullptr;
};

}  // namespace

struct Gateway::State {
  void accept();
  void tick();
  void wind_down();

  std::set<Session*> sessions;  // Before the context, whose handlers own them.
  bool winding_down = false;
  std::unique_ptr<Hub> hub;
  const auth::Origins* origins = nullptr;
  int http_port = 0;
  int port = 0;
  asio::io_context context{1};
  asio::basic_socket_acceptor<tcp, Executor> acceptor{context.get_executor()};
  asio::steady_timer timer{context};
  bool accepting = false;
  std::shared_ptr<Inlet> inlet = std::make_shared<Inlet>();
  std::thread thread;
};

namespace {

class Session final : public Socket, public std::enable_shared_from_this<Session> {
 public:
  Session(Gateway::State& gateway, TcpSocket socket)
      : gateway_(gateway), stream_(std::move(socket)), deadline_(gateway.context) {
    gateway_.sessions.insert(this);
  }

  ~Session() override {
    gateway_.sessions.erase(this);
    if (gateway_.sessions.empty() && gateway_.winding_down) gateway_.context.stop();
  }

  void start() {
    hang_up_after(10s);
    upgrade_ = std::make_unique<beast::http::request_parser<beast::http::empty_body>>();
    beast::http::async_read(stream_.next_layer(), buffer_, *upgrade_,
                            [self = shared_from_this()](error_code error, std::size_t) {
                              if (!error) self->upgrade();
                            });
  }

  void send(Text message) override {
    if (farewell_) return;
    if (backlog_bytes_ > Gateway::kMaxBacklogBytes) {
      // What is already on its way stays, so that the client sees no gap before the end.
      queue_.resize(1);
      return close({refused::kOverloaded, "this client fell too far behind: connect again for a snapshot"});
    }
    enqueue(std::move(message));
  }

  void close(const Refusal& why) override {
    if (farewell_) return;
    enqueue(std::make_shared<const std::string>(wire::interaction_error_json(why, "")));
    end(why.code == refused::kOverloaded ? websocket::close_code::try_again_later : websocket::close_code::policy_error,
        why.code.name);
  }

  void end(websocket::close_code code, std::string_view reason) {
    if (farewell_) return;
    farewell_.emplace(code, beast::string_view(reason.data(), reason.size()));
    hang_up_after(id_ != 0 ? 60s : 0s);
    if (queue_.empty() && id_ != 0) write_next();
  }

 private:
  void hang_up_after(std::chrono::seconds wait) {
    deadline_.expires_after(wait);
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error) beast::close_socket(self->stream_.next_layer());
    });
  }

  void upgrade() {
    const auto& request = upgrade_->get();
    const std::string target(request.target());
    if (target.substr(0, target.find('?')) != "/world-npcs/ws" || !websocket::is_upgrade(request)) {
      return turn_away({refused::kNotFound, "this port has only the WebSocket at /world-npcs/ws"});
    }
    if (!gateway_.origins->allow(std::string(request["Origin"]), std::string(request["Host"]), gateway_.http_port)) {
      return turn_away({refused::kForbidden, "this page's origin is not in WORLD_NPC_ALLOWED_ORIGINS"});
    }
    if (gateway_.sessions.size() > Gateway::kMaxSockets)
      return turn_away({refused::kOverloaded, "too many sockets are open"});
    stream_.set_option(websocket::stream_base::timeout{60s, 120s, true});
    stream_.read_message_max(Gateway::kMaxMessageBytes);
    stream_.auto_fragment(false);
    stream_.async_accept(request, [self = shared_from_this()](error_code error) {
      if (error || self->farewell_) return;
      self->upgrade_.reset();
      self->deadline_.cancel();
      self->id_ = self->gateway_.hub->opened(*self);
      self->read_next();
    });
  }

  // A new socket has room for so short an answer, so this does not wait.
  void turn_away(const Refusal& why) {
    const std::string body = wire::Reply::refused(why).body;
    const std::string answer = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: application/json\r\nContent-Length: {}\r\nRetry-After: 1\r\nConnection: "
        "close\r\n\r\n{}",
        why.code.status, why.code.name, body.size(), body);
    error_code gone;
    stream_.next_layer().send(asio::buffer(answer), 0, gone);
  }

  void read_next() {
    buffer_.clear();
    stream_.async_read(buffer_, [self = shared_from_this()](error_code error, std::size_t size) {
      if (error) {
        beast::close_socket(self->stream_.next_layer());
        return self->gateway_.hub->closed(self->id_);
      }
      if (!self->farewell_)
        self->gateway_.hub->received(self->id_, {static_cast<const char*>(self->buffer_.data().data()), size});
      self->read_next();
    });
  }

  void enqueue(Text message) {
    backlog_bytes_ += counted_size(*queue_.emplace_back(std::move(message)));
    if (queue_.size() == 1) write_next();
  }

  // One crowded map's snapshot must not count as falling behind.
  static std::size_t counted_size(const std::string& message) {
    return std::min(message.size(), Gateway::kMaxBacklogBytes / 4);
  }

  void write_next() {
    if (queue_.empty()) {
      if (farewell_) stream_.async_close(*farewell_, [self = shared_from_this()](error_code /*error*/) {});
      return;
    }
    stream_.async_write(asio::buffer(*queue_.front()),
                        [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                          if (error) return beast::close_socket(self->stream_.next_layer());
                          self->backlog_bytes_ -= counted_size(*self->queue_.front());
                          self->queue_.pop_front();
                          self->write_next();
                        });
  }

  Gateway::State& gateway_;
  websocket::stream<TcpSocket, false> stream_;
  asio::steady_timer deadline_;
  beast::flat_buffer buffer_;
  std::unique_ptr<beast::http::request_parser<beast::http::empty_body>> upgrade_;
  Hub::ClientId id_ = 0;
  std::deque<Text> queue_;  // The first is being written.
  std::size_t backlog_bytes_ = 0;
  std::optional<websocket::close_reason> farewell_;
};

}  // namespace

void Gateway::State::accept() {
  accepting = true;
  acceptor.async_accept([this](error_code error, TcpSocket socket) {
    // Out of descriptors, say. The next tick tries again, where trying now would spin.
    accepting = false;
    if (error) return;
    error = socket.set_option(tcp::no_delay(true), error);
    std::make_shared<Session>(*this, std::move(socket))->start();
    accept();
  });
}

void Gateway::State::tick() {
  if (!accepting) accept();
  hub->close_expired();
  timer.expires_after(250ms);
  timer.async_wait([this](error_code error) {
    if (!error && !winding_down) tick();
  });
}

void Gateway::State::wind_down() {
  winding_down = true;
  acceptor.close();
  if (sessions.empty()) return context.stop();
  for (Session* session : sessions) session->end(websocket::close_code::going_away, "stopping");
  timer.expires_after(500ms);
  timer.async_wait([this](error_code /*error*/) { context.stop(); });
}

Gateway::Gateway(std::unique_ptr<State> state) : state_(std::move(state)) {}

Result<std::unique_ptr<Gateway>> Gateway::bind(const std::string& host, int port) {
  auto state = std::make_unique<State>();
  try {
    const tcp::endpoint address = *tcp::resolver(state->context).resolve(host, std::to_string(port)).begin();
    state->acceptor = {state->context.get_executor(), address};
    state->port = state->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    return fail(fmt::format("the gateway cannot listen on {}:{}: {}", host, port, error.code().message()));
  }
  return std::unique_ptr<Gateway>(new Gateway(std::move(state)));
}

int Gateway::port() const { return state_->port; }

void Gateway::start(runtime::Runtime& runtime, const auth::TokenChecker& tokens, const auth::Origins& origins,
                    int http_port) {
  State& state = *state_;
  state.origins = &origins;
  state.http_port = http_port;
  state.inlet->context = &state.context;
  state.hub = std::make_unique<Hub>(runtime, tokens, [inlet = state.inlet](std::function<void()> work) {
    const std::scoped_lock lock(inlet->mutex);
    if (inlet->context != nullptr) asio::post(*inlet->context, std::move(work));
  });
  state.thread = std::thread([&state] {
    state.tick();
    state.context.run();
  });
}

Gateway::~Gateway() {
  if (!state_->thread.joinable()) return;
  asio::post(state_->context, [this] { state_->wind_down(); });
  state_->thread.join();
  state_->winding_down = false;
  const std::scoped_lock lock(state_->inlet->mutex);
  state_->inlet->context = nullptr;
}

}  // namespace world_npc::gateway
