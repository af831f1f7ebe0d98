#include "service/http/listener.h"

#include <httplib.h>
#include <poll.h>

#include <future>

#include <fmt/format.h>

#include "service/http/plain_exchange.h"

namespace world_npc::http {
namespace {

// cpp-httplib hands a handler no way to reach its connection.
thread_local Connection* this_connection = nullptr;

// One request as the library sees it: a first line with no path and no headers, and then the body. Routing is ours.
// The members without `override` are those that only some releases of the library have.
class ConnectionStream final : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection)
      : connection_(connection), head_(connection.head.method + " / " + connection.head.version + "\r\n\r\n") {}

  // NOLINTBEGIN(modernize-use-override)
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override)
  bool is_readable() const override { return true; }
  ssize_t read(char* into, size_t size) override {
    if (head_.empty()) return connection_.read(into, size);
    const std::size_t count = head_.copy(into, size);
    head_.erase(0, count);
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, size_t size) override {
    return connection_.write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  // The library refuses a descriptor above 1023, which suits its select() and means nothing here.
  socket_t socket() const override { return 0; }

 private:
  Connection& connection_;
  std::string head_;
};

bool has_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") || request.get_header_value("Content-Length") != "0";
}

// Gives the library only what it needs to read the body. With more, it would compress answers, which takes Brotli
// seconds on a large snapshot, and take a JSON body for a form.
void prepare(httplib::Request& request) {
  for (const char* name : {"Connection", "Content-Encoding", "Content-Length", "Expect", "Transfer-Encoding"}) {
    if (const std::string value(this_connection->head.header(name)); !value.empty()) request.set_header(name, value);
  }
  // Without a length, it would wait for the client to hang up.
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    request.set_header("Content-Length", "0");
  this_connection->must_close = has_body(request) || this_connection->head.fault;
}

Answer<std::string> read_body(const httplib::Request& request, const httplib::ContentReader* reader,
                              std::size_t max_bytes) {
  if (reader == nullptr || !has_body(request)) return "";
  const auto too_large = fail(body_too_large(max_bytes));
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > max_bytes) return too_large;
  this_connection->allow_body(2 * max_bytes);  // Chunks add their own framing.
  std::string body;
  const bool whole = (*reader)([&](const char* bytes, std::size_t size) {
    this_connection->line_ends_read = 0;
    return body.append(bytes, size).size() <= max_bytes;
  });
  if (body.size() > max_bytes) return too_large;
  // The library takes a chunk that overruns its size for the last, and then stops short of the two closing lines.
  const bool overran = request.has_header("Transfer-Encoding") && !body.empty() && this_connection->line_ends_read < 2;
  if (!whole || overran) return fail(body_is_broken());
  this_connection->must_close = false;
  return body;
}

void write_reply(wire::Reply reply, const httplib::Request& request, httplib::Response& response) {
  // HTTP/1.0, which nginx speaks unless told otherwise, has no chunks: a stream ends with its connection.
  const bool is_unchunked_stream = reply.stream && request.version == "HTTP/1.0";
  if (is_unchunked_stream) this_connection->must_close = true;
  this_connection->allow_body(0);  // Later releases would wait for the rest of a refused body.
  response.status = reply.status;
  if (this_connection->must_close) response.set_header("Connection", "close");
  if (!reply.stream) {
    if (reply.status != 204) response.set_header("Content-Type", std::string(reply.content_type));
    response.body = std::move(reply.body);
    return;
  }
  const auto provide = [stream = std::move(reply.stream)](std::size_t, httplib::DataSink& sink) {
    if (!this_connection->flush()) return false;
    stream([&](std::string_view bytes) {
      if (bytes.empty()) return !this_connection->peer_has_left();
      return sink.write(bytes.data(), bytes.size()) && this_connection->flush();
    });
    sink.done();
    return true;
  };
  if (is_unchunked_stream) return response.set_content_provider(std::string(reply.content_type), provide);
  response.set_chunked_content_provider(std::string(reply.content_type), provide);
}

}  // namespace

class Listener::Server final : public httplib::Server {
  using Threads = std::vector<std::future<void>>;

 public:
  Server() {
    set_tcp_nodelay(true);
    set_keep_alive_max_count(INT32_MAX);
    set_keep_alive_timeout(Connection::kIdleTimeout.count());
    // The default, SO_REUSEPORT, would let a second process share the port in silence.
    set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (const auto& fault = this_connection->head.fault) {
        write_reply(wire::Reply::refused(*fault), request, response);
        return HandlerResponse::Handled;
      }
      // The library reads a DELETE's body only by its length.
      const bool takes_body = request.method == "POST" || request.method == "PUT" || request.method == "PATCH" ||
                              (request.method == "DELETE" && request.has_header("Content-Length"));
      if (takes_body && has_body(request)) return HandlerResponse::Unhandled;
      answer(request, response, nullptr);
      return HandlerResponse::Handled;
    });
    const HandlerWithContentReader with_body = [this](const auto& request, auto& response,
                                                      const httplib::ContentReader& reader) {
      answer(request, response, &reader);
    };
    Post("/", with_body).Put("/", with_body).Patch("/", with_body).Delete("/", with_body);
    set_error_handler(HandlerWithResponse([](const httplib::Request& request, httplib::Response& response) {
      if (!response.body.empty()) return HandlerResponse::Unhandled;
      this_connection->must_close = true;
      write_reply(response.status >= 500
                      ? wire::Reply::refused(not_carried_out())
                      : wire::Reply::refused(refused::kInvalidRequest, "this is not an HTTP request within the limits"),
                  request, response);
      return HandlerResponse::Handled;
    }));
  }

  bool bind(const std::string& host, int wanted_port) {
    port = wanted_port == 0 ? bind_to_any_port(host) : (bind_to_port(host, wanted_port) ? wanted_port : -1);
    // The library listens with a backlog of 5.
    return port > 0 && ::listen(svr_sock_, SOMAXCONN) == 0;
  }

  // The library's own loop ends for good at most errors, and leaves idlers in place when descriptors run out.
  void accept_until_closed() {
    Threads threads;  // Its end waits for every connection.
    while (!closed) {
      // Without a free descriptor, accept() fails whether or not anyone is waiting.
      pollfd port_watched{svr_sock_, POLLIN, 0};
      if (poll(&port_watched, 1, -1) < 0 && errno == EINTR) continue;
      const socket_t socket = accept4(svr_sock_, nullptr, nullptr, SOCK_CLOEXEC);
      if (socket == INVALID_SOCKET) {
        if (errno != ECONNABORTED && !closed) wait_for_room();
        continue;
      }
      while (!try_to_serve(socket, threads)) {
        if (closed) return static_cast<void>(::close(socket));
        wait_for_room();
      }
    }
  }

  // Unlike stop(), this works whether or not the accepting thread has got going.
  void close_port() {
    if (const socket_t socket = svr_sock_; socket != INVALID_SOCKET) ::shutdown(socket, SHUT_RDWR);
    connections.stop_reading();
  }

  void release_port() {
    if (svr_sock_ != INVALID_SOCKET) ::close(svr_sock_.exchange(INVALID_SOCKET));
  }

  int port = -1;
  Listener::Handler handler;
  Connections connections{kMaxConnections};
  std::future<void> accepting;
  std::atomic<bool> closed = false;

 private:
  // False if there is no thread to be had. The library's pool has a fixed size, and aborts if it cannot have them all.
  bool try_to_serve(socket_t socket, Threads& threads) {
    std::erase_if(threads, [](const auto& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    if (threads.size() == kMaxConnections + 64) return false;  // The spare ones serve newcomers while idlers leave.
    try {
      threads.push_back(std::async(std::launch::async, [this, socket] { serve(socket); }));
    } catch (const std::system_error&) {
      return false;
    }
    return true;
  }

  void wait_for_room() {
    connections.make_room();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

  void answer(const httplib::Request& request, httplib::Response& response,
              const httplib::ContentReader* reader) const {
    const auto busy = [](auto value) {
      this_connection->waiting_since = Connection::kBusy;
      return value;
    };
    if (reader == nullptr) busy(0);
    http::Response answered =
        *handler({request.method, this_connection->head.target, this_connection->peer_address(),
                  [&](const char* name) { return std::string(this_connection->head.header(name)); },
                  [&](std::size_t max_bytes) { return busy(read_body(request, reader, max_bytes)); }});
    for (auto& [name, value] : answered.headers) response.headers.emplace(std::move(name), std::move(value));
    write_reply(std::move(answered.reply), request, response);
  }

  // Later releases of the library take the addresses as arguments.
  template <class Self>
  static bool process_one(Self& self, Connection& connection) {
    ConnectionStream stream(connection);
    bool unused = false;  // It would go by headers that it is not given.
    if constexpr (requires { self.process_request(stream, false, unused, prepare); }) {
      return self.process_request(stream, false, unused, prepare);
    } else {
      return self.process_request(stream, "", 0, "", 0, false, unused, prepare);
    }
  }

  void serve(socket_t socket) {
    const auto connection = connections.open(socket);
    this_connection = &*connection;
    while (connection->await_request()) {
      const bool answered =
          is_plain(connection->head) ? answer_plain(*connection, handler) : process_one(*this, *connection);
      if (!connection->flush() || !answered) break;
      if (connection->must_close) connection->linger();
      if (connection->must_close || connection->head.client_closes()) break;
    }
    connections.close(connection);
  }
};

Listener::Listener(std::unique_ptr<Server> server) : server_(std::move(server)) {}

Result<std::unique_ptr<Listener>> Listener::bind(const std::string& host, int port) {
  auto server = std::make_unique<Server>();
  errno = 0;
  if (server->bind(host, port)) return std::unique_ptr<Listener>(new Listener(std::move(server)));
  return fail(fmt::format("cannot listen on {}:{}: {}", host, port,
                          errno != 0 ? std::generic_category().message(errno) : "no such host"));
}

int Listener::port() const { return server_->port; }

void Listener::start(Handler handler) {
  server_->handler = std::move(handler);
  server_->accepting = std::async(std::launch::async, [this] { server_->accept_until_closed(); });
}

void Listener::stop_accepting() {
  if (!server_->closed.exchange(true)) server_->close_port();
}

Listener::~Listener() {
  if (!server_->accepting.valid()) {
    server_->release_port();
    return;
  }
  stop_accepting();
  if (server_->accepting.wait_for(std::chrono::seconds(1)) != std::future_status::ready) server_->connections.hang_up();
  server_->accepting.wait();
  server_->release_port();
}

}  // namespace world_npc::http
