#include "service/http/connection.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace world_npc::http {
namespace {

constexpr std::size_t kFlushAtBytes = 65'536;
constexpr std::size_t kLargestOrdinaryBodyBytes = 16 << 20;
// Only a client that reads nothing leaves part of a late answer to be found this way.
constexpr std::chrono::milliseconds kLookForLateAnswerEvery{250};

}  // namespace

Connection::Connection(int socket) : socket_(socket) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  std::array<char, NI_MAXHOST> address{};
  if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
      getnameinfo(reinterpret_cast<sockaddr*>(&peer), size, address.data(), address.size(), nullptr, 0,
                  NI_NUMERICHOST) == 0) {
    peer_address_ = address.data();
  }
}

bool Connection::wait_for(short events, Clock::time_point deadline) const {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    pollfd watched{socket_, events, 0};
    const int ready = left > 0 ? poll(&watched, 1, static_cast<int>(left)) : 0;
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

std::ptrdiff_t Connection::fill(Clock::time_point deadline) {
  if (!std::exchange(is_readable_, false) && !wait_for(POLLIN, deadline)) return -1;
  const ssize_t received = recv(socket_, buffer_.data(), buffer_.size(), MSG_DONTWAIT);
  if (received > 0) unread_ = {buffer_.data(), static_cast<std::size_t>(received)};
  return received;
}

bool Connection::await_request() {
  const auto now = Clock::now();
  waiting_since = now.time_since_epoch().count();
  if (unread_.empty() && fill(now + kIdleTimeout) <= 0) return false;
  allowance_ = kMaxHeaderBytes;
  deadline_ = Clock::now() + kRequestTimeout;
  head = RequestHead::read([this] { return read_line(); });
  return true;
}

std::string Connection::read_line() {
  std::string line;
  while (!line.ends_with('\n') && allowance_ > 0 && (!unread_.empty() || fill(deadline_) > 0)) {
    const std::size_t count = std::min(std::min(unread_.find('\n'), unread_.size() - 1) + 1, allowance_);
    line += unread_.substr(0, count);
    unread_.remove_prefix(count);
    allowance_ -= count;
  }
  return line;
}

void Connection::allow_body(std::size_t bytes) {
  allowance_ = bytes;
  // Only a backend's save file is allowed so much, and it may have waited for its turn.
  if (bytes > kLargestOrdinaryBodyBytes) deadline_ = Clock::now() + kSaveFileTimeout;
}

std::ptrdiff_t Connection::read(char* into, std::size_t size) {
  if (allowance_ == 0) return -1;
  if (unread_.empty()) {
    // A "100 Continue" may be waiting to go out.
    if (const std::ptrdiff_t received = flush() ? fill(deadline_) : -1; received <= 0) return received;
  }
  const std::size_t count = unread_.copy(into, std::min(size, allowance_));
  unread_.remove_prefix(count);
  allowance_ -= count;
  if (size == 1 && *into == '\n') ++line_ends_read;
  return static_cast<std::ptrdiff_t>(count);
}

bool Connection::write(std::string_view bytes) {
  unsent_ += bytes;
  return unsent_.size() < kFlushAtBytes || flush();
}

bool Connection::flush() {
  std::string_view left = unsent_;
  while (!left.empty()) {
    const ssize_t sent = send(socket_, left.data(), left.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      left.remove_prefix(static_cast<std::size_t>(sent));
    } else if ((errno != EAGAIN && errno != EINTR) || !wait_for(POLLOUT, Clock::now() + kWriteTimeout)) {
      must_close = true;
      break;
    }
  }
  const bool all_sent = left.empty();
  unsent_.clear();
  if (unsent_.capacity() > 2 * kFlushAtBytes) unsent_.shrink_to_fit();
  return all_sent;
}

void Connection::send_late_answer(std::string_view bytes) {
  const std::scoped_lock lock(late_mutex_);
  const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  late_answer_ = bytes.substr(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  if (late_answer_->empty()) waiting_since = Clock::now().time_since_epoch().count();
  late_answer_came_.notify_one();
}

bool Connection::await_late_answer() {
  std::unique_lock lock(late_mutex_);
  while (!late_answer_ && unread_.empty() && !is_readable_) {
    lock.unlock();
    is_readable_ = wait_for(POLLIN, Clock::now() + kLookForLateAnswerEvery);
    lock.lock();
  }
  late_answer_came_.wait(lock, [&] { return late_answer_.has_value(); });
  return write(*std::exchange(late_answer_, std::nullopt));
}

bool Connection::peer_has_left() const {
  char next = 0;
  const ssize_t peeked = recv(socket_, &next, 1, MSG_PEEK | MSG_DONTWAIT);
  return peeked == 0 || (peeked < 0 && errno != EAGAIN && errno != EINTR);
}

void Connection::linger() {
  shutdown(socket_, SHUT_WR);
  const auto now = Clock::now();
  waiting_since = now.time_since_epoch().count();
  while (fill(now + std::chrono::seconds(2)) > 0) continue;
}

std::list<Connection>::iterator Connections::open(int socket) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) shutdown(socket, SHUT_RD);
  if (open_.size() >= limit_) evict_idlest();
  return open_.emplace(open_.end(), socket);
}

void Connections::make_room() {
  const std::scoped_lock lock(mutex_);
  if (!open_.empty()) evict_idlest();
}

void Connections::evict_idlest() {
  const auto idlest = std::ranges::min_element(open_, {}, [](const Connection& c) { return c.waiting_since.load(); });
  if (idlest->waiting_since.exchange(Connection::kBusy) != Connection::kBusy) shutdown(idlest->socket(), SHUT_RD);
}

void Connections::close(std::list<Connection>::iterator connection) {
  const std::scoped_lock lock(mutex_);
  ::close(connection->socket());
  open_.erase(connection);
}

void Connections::stop_reading() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  for (const Connection& connection : open_) shutdown(connection.socket(), SHUT_RD);
}

void Connections::hang_up() {
  const std::scoped_lock lock(mutex_);
  for (const Connection& connection : open_) shutdown(connection.socket(), SHUT_RDWR);
}

}  // namespace world_npc::http
