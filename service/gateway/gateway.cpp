#include "service/gateway/gateway.h"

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

#include "hosting/host.h"
#include "service/api/owner.h"
#include "service/gateway/hub.h"
#include "service/gateway/send_queue.h"
#include "service/gateway/tunnel.h"
#include "service/gateway/wire.h"

namespace world_npc::gateway {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using beast::error_code;
using namespace std::chrono_literals;

constexpr auto kTick = 250ms;
constexpr std::uint64_t kTicksUntilStalled = 10s / kTick;

Refusal too_far_behind() {
  return {refused::kOverloaded, "this client fell too far behind: connect again for a snapshot"};
}

class Connection;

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
  void flush_soon(std::shared_ptr<Connection> session);

  std::set<Connection*> sessions;  // Before the context, whose handlers own them.
  std::size_t tunnels = 0;
  bool winding_down = false;
  hosting::Host* host = nullptr;
  std::unique_ptr<Hub> hub;
  const auth::Origins* origins = nullptr;
  int http_port = 0;
  int port = 0;
  asio::io_context context{1};
  asio::basic_socket_acceptor<tcp, Executor> acceptor{context.get_executor()};
  asio::steady_timer timer{context};
  std::uint64_t ticks = 0;
  bool accepting = false;
  std::vector<std::shared_ptr<Connection>> unflushed;
  std::vector<std::weak_ptr<Connection>> laggards;
  std::string scratch;
  std::shared_ptr<Inlet> inlet = std::make_shared<Inlet>();
  std::thread thread;
};

namespace {

class Connection final : public Socket, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Gateway::State& gateway, TcpSocket socket)
      : gateway_(gateway),
        stream_(std::move(socket), [this](std::string bytes) { queue_from_beast(std::move(bytes)); }),
        deadline_(gateway.context) {
    gateway_.sessions.insert(this);
  }

  ~Connection() override {
    gateway_.sessions.erase(this);
    if (gateway_.sessions.empty() && gateway_.winding_down) gateway_.context.stop();
  }

  void start() {
    hang_up_after(10s);
    upgrade_ = std::make_unique<beast::http::request_parser<beast::http::empty_body>>();
    beast::http::async_read(socket(), buffer_, *upgrade_, [self = shared_from_this()](error_code error, std::size_t) {
      if (!error) return self->upgrade();
      if (error != beast::http::error::header_limit) return;
      self->turn_away({refused::kTooLarge, "the handshake is over 8 KiB, which large cookies can cause"});
      self->linger();
    });
  }

  void send(Text message) override {
    if (farewell_ || !stream_.is_open()) return;
    if (is_too_far_behind()) return close(too_far_behind());
    send_queue_.add_message(std::move(message));
    want_flush();
  }

  void close(const Refusal& why) override {
    if (farewell_ || !stream_.is_open()) return;
    if (is_laggard_ || is_too_far_behind()) send_queue_.drop_waiting_messages();
    send_queue_.add_message(std::make_shared<const std::string>(wire::interaction_error_json(why, "")));
    end(why.code == refused::kOverloaded ? websocket::close_code::try_again_later : websocket::close_code::policy_error,
        why.code.name);
  }

  bool has_fallen_behind() override {
    const std::size_t backlog = send_queue_.backlog_bytes();
    if (backlog <= Gateway::kMaxBacklogBytes ||
        backlog <= std::min(most_backlog_bytes(), Gateway::kMaxResidentBacklogBytes))
      return false;
    if (!std::exchange(is_laggard_, true)) gateway_.laggards.push_back(weak_from_this());
    return true;
  }

  // For a laggard, on each tick. True once it is one no longer.
  bool settle_lag() {
    if (!is_reading()) close(too_far_behind());
    if (farewell_) return true;
    if (send_queue_.backlog_bytes() > SendQueue::kBytesForEachWrite) return false;
    is_laggard_ = false;
    gateway_.hub->caught_up(id_);
    return true;
  }

  void end(websocket::close_code code, std::string_view reason) {
    if (std::exchange(farewell_, true)) return;
    hang_up_after(id_ != 0 ? 60s : 0s);
    if (id_ == 0 || !stream_.is_open()) return;
    stream_.async_close({code, beast::string_view(reason.data(), reason.size())},
                        [self = shared_from_this()](error_code /*error*/) {});
  }

  void flush_as_asked() {
    awaits_flush_ = false;
    flush();
  }

 private:
  TcpSocket& socket() { return stream_.next_layer().next_layer(); }
  [[nodiscard]] bool is_reading() const {
    return !awaits_room_ || gateway_.ticks - blocked_at_tick_ < kTicksUntilStalled;
  }
  [[nodiscard]] std::size_t most_backlog_bytes() const {
    return Gateway::kMaxBacklogBytes + (is_reading() ? gateway_.hub->burst_bytes(id_) : 0);
  }
  [[nodiscard]] bool is_too_far_behind() const {
    // A laggard needs room for what cannot be held back, such as the replies to its own messages.
    return send_queue_.backlog_bytes() > Gateway::kMaxBacklogBytes &&
           send_queue_.backlog_bytes() > most_backlog_bytes() + (is_laggard_ ? Gateway::kMaxBacklogBytes : 0);
  }

  void hang_up_after(std::chrono::seconds wait) {
    deadline_.expires_after(wait);
    deadline_.async_wait([weak = weak_from_this()](error_code error) {
      if (const auto self = weak.lock(); self && !error) beast::close_socket(self->socket());
    });
  }

  void upgrade() {
    const auto& request = upgrade_->get();
    const std::string target(request.target());
    std::string_view path = std::string_view(target).substr(0, target.find('?'));
    std::string world_id = api::take_world_id(path);
    if (path != "/world-npcs/ws" || world_id.empty() == gateway_.hub->hosts_many() || !websocket::is_upgrade(request)) {
      return turn_away({refused::kNotFound, fmt::format("this port has only the WebSocket at {}/world-npcs/ws",
                                                        gateway_.hub->hosts_many() ? "/worlds/{worldId}" : "")});
    }
    if (!gateway_.origins->allow(std::string(request["Origin"]), std::string(request["Host"]), gateway_.http_port)) {
      return turn_away({refused::kForbidden, "this page's origin is not in WORLD_NPC_ALLOWED_ORIGINS"});
    }
    if (gateway_.sessions.size() + gateway_.tunnels > Gateway::kMaxSockets)
      return turn_away({refused::kOverloaded, "too many sockets are open"});
    const int hops = api::hops_in(std::string(request[api::kHopsHeader]));
    if (gateway_.host->fleet() == nullptr || hops >= api::kMostHops) return accept(world_id);
    // Its timer holds it meanwhile, since the hub's threads must not.
    deadline_.async_wait([self = shared_from_this()](error_code /*error*/) {});
    gateway_.hub->find_owner(world_id,
                             [weak = weak_from_this(), world_id, hops](const std::optional<hosting::Node>& owner) {
                               const auto self = weak.lock();
                               if (!self || self->farewell_) return;
                               owner ? self->pass_on(*owner, hops) : self->accept(world_id);
                             });
  }

  // Its origin has been checked, against the name that the client knows.
  void pass_on(const hosting::Node& owner, int hops) {
    const auto& request = upgrade_->get();
    std::string head =
        fmt::format("GET {} HTTP/1.1\r\n{}: {}\r\n", std::string(request.target()), api::kHopsHeader, hops + 1);
    for (const char* name : {"Host", "Connection", "Upgrade", "Sec-WebSocket-Key", "Sec-WebSocket-Version"})
      head += fmt::format("{}: {}\r\n", name, std::string(request[name]));
    head.append("\r\n").append(static_cast<const char*>(buffer_.data().data()), buffer_.size());
    hosting::Fleet& fleet = *gateway_.host->fleet();
    const auto self = shared_from_this();
    deadline_.cancel();
    ++gateway_.tunnels;
    Tunnel::Way way{
        owner,
        std::move(head),
        [&fleet, owner, since = gateway_.host->clock().steady_ms()] { return fleet.has_gone(owner, since); },
        [&fleet, owner, self] {
          fleet.doubt(owner, true);
          self->turn_away(hosting::changing_hands());
        },
        [self] { return std::move(self->socket()); },
        {nullptr, [&tunnels = gateway_.tunnels](void* /*none*/) { --tunnels; }}};
    std::make_shared<Tunnel>(gateway_.context.get_executor(), std::move(way))->start();
  }

  void accept(const std::string& world_id) {
    hang_up_after(10s);
    stream_.set_option(websocket::stream_base::timeout{60s, 120s, true});
    stream_.read_message_max(Gateway::kMaxMessageBytes);
    stream_.async_accept(upgrade_->get(), [self = shared_from_this(), world_id](error_code error) {
      if (error || self->farewell_) return;
      self->upgrade_.reset();
      self->deadline_.cancel();
      self->id_ = self->gateway_.hub->opened(*self, world_id);
      self->read_next();
    });
  }

  // A new socket has room for so short an answer, so this does not wait.
  void turn_away(const Refusal& why) {
    const std::string body = wire::Reply::refused(why).body;
    const std::string answer = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: application/json\r\nContent-Length: {}\r\nRetry-After: 1\r\nConnection: "
        "close\r\n\r\n{}",
        wire::status_of(why.code), why.code.name, body.size(), body);
    error_code gone;
    socket().send(asio::buffer(answer), 0, gone);
  }

  void read_next() {
    buffer_.clear();
    stream_.async_read(buffer_, [self = shared_from_this()](error_code error, std::size_t size) {
      if (error) {
        self->finish();
        return self->gateway_.hub->closed(self->id_);
      }
      if (!self->farewell_)
        self->gateway_.hub->received(self->id_, {static_cast<const char*>(self->buffer_.data().data()), size});
      self->read_next();
    });
  }

  void queue_from_beast(std::string bytes) {
    // Only a client that pings and never reads gets this far.
    if (send_queue_.backlog_bytes() > 2 * most_backlog_bytes()) return beast::close_socket(socket());
    send_queue_.add_bytes(std::move(bytes));
    // Beast closes the socket right after some of these, so they cannot wait.
    flush();
  }

  void want_flush() {
    if (send_queue_.backlog_bytes() >= SendQueue::kBytesForEachWrite) return flush();
    if (!awaits_room_ && !std::exchange(awaits_flush_, true)) gateway_.flush_soon(shared_from_this());
  }

  void flush() {
    if (awaits_room_ || !socket().is_open()) return;
    const SendQueue::State state = send_queue_.write_to(socket().native_handle(), gateway_.scratch);
    if (state == SendQueue::State::broken) return beast::close_socket(socket());
    if (state == SendQueue::State::empty) return finished_ ? linger() : void();
    awaits_room_ = true;
    blocked_at_tick_ = gateway_.ticks;
    socket().async_wait(TcpSocket::wait_write, [self = shared_from_this()](error_code /*error*/) {
      self->awaits_room_ = false;
      self->flush();
    });
  }

  // Nothing more will be read. What is queued still goes, if the two sides have said goodbye.
  void finish() {
    finished_ = farewell_ = true;
    hang_up_after(stream_.next_layer().is_torn_down ? 10s : 0s);
    flush();
  }

  // Closing with bytes unread could destroy the last frame in flight.
  void linger() {
    error_code gone;
    gone = socket().shutdown(TcpSocket::shutdown_send, gone);
    socket().async_read_some(buffer_.prepare(4096),
                             [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                               if (!error) self->linger();
                             });
  }

  Gateway::State& gateway_;
  websocket::stream<Wire, false> stream_;
  asio::steady_timer deadline_;
  beast::flat_buffer buffer_;
  std::unique_ptr<beast::http::request_parser<beast::http::empty_body>> upgrade_;
  ClientId id_ = 0;
  SendQueue send_queue_;
  std::uint64_t blocked_at_tick_ = 0;
  bool awaits_flush_ = false;
  bool awaits_room_ = false;
  bool is_laggard_ = false;
  bool finished_ = false;
  bool farewell_ = false;
};

}  // namespace

// Whatever else is ready runs first, so the busier the gateway is, the more each system call carries.
void Gateway::State::flush_soon(std::shared_ptr<Connection> session) {
  unflushed.push_back(std::move(session));
  if (unflushed.size() > 1) return;
  asio::post(context, [this] {
    for (const auto& waiting : std::exchange(unflushed, {})) waiting->flush_as_asked();
  });
}

void Gateway::State::accept() {
  accepting = true;
  acceptor.async_accept([this](error_code error, TcpSocket socket) {
    // Out of descriptors, say. The next tick tries again, where trying now would spin.
    accepting = false;
    if (error) return;
    error = socket.set_option(tcp::no_delay(true), error);
    std::make_shared<Connection>(*this, std::move(socket))->start();
    accept();
  });
}

void Gateway::State::tick() {
  if (!accepting) accept();
  hub->close_expired(ticks++ > 0 && std::chrono::steady_clock::now() - timer.expiry() > 4 * kTick);
  for (const auto& laggard : std::exchange(laggards, {})) {
    if (const auto session = laggard.lock(); session && !session->settle_lag()) laggards.push_back(laggard);
  }
  timer.expires_after(kTick);
  timer.async_wait([this](error_code error) {
    if (!error && !winding_down) tick();
  });
}

void Gateway::State::wind_down() {
  winding_down = true;
  acceptor.close();
  if (sessions.empty()) return context.stop();
  for (Connection* session : sessions) session->end(websocket::close_code::going_away, "stopping");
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

void Gateway::start(hosting::Host& host, const auth::TokenChecker& tokens, const auth::Origins& origins,
                    int http_port) {
  State& state = *state_;
  state.host = &host;
  state.origins = &origins;
  state.http_port = http_port;
  state.inlet->context = &state.context;
  state.hub = std::make_unique<Hub>(host, tokens, [inlet = state.inlet](std::function<void()> work) {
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
