#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "service/http/request_head.h"

namespace world_npc::http {

// One client's socket, with the limits that cpp-httplib lacks: a deadline and a size for each whole request, and a
// wait between requests that costs nothing and can be cut short. Used by one thread, except where noted.
class Connection {
 public:
  static constexpr std::size_t kMaxHeaderBytes = 32'768;
  static constexpr std::chrono::seconds kIdleTimeout{75};
  static constexpr std::chrono::seconds kRequestTimeout{15};
  static constexpr std::chrono::minutes kSaveFileTimeout{5};
  static constexpr std::chrono::seconds kWriteTimeout{10};

  explicit Connection(int socket);

  // Waits for the next request, and reads its `head`. False if none comes.
  bool await_request();
  // Lets the request grow by this much, now that its headers are in.
  void allow_body(std::size_t bytes);
  // Negative on failure, and 0 at the end of the stream.
  std::ptrdiff_t read(char* into, std::size_t size);
  // Held until flush(), so that headers and body leave in one packet.
  bool write(std::string_view bytes);
  bool flush();
  // From any thread, once for each call of the next. What does not fit the socket at once is left for that call.
  void send_late_answer(std::string_view bytes);
  // Returns once the answer has been given, and as a rule only when the next request comes. False if it failed.
  bool await_late_answer();
  [[nodiscard]] bool peer_has_left() const;
  // Reads off what the client is still sending, for a moment. Closing at once could destroy the answer in flight.
  void linger();

  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] const std::string& peer_address() const { return peer_address_; }

  RequestHead head;
  std::size_t line_ends_read = 0;  // Of those read a byte at a time, as the framing of chunks is.
  bool must_close = false;         // After this answer, because part of the request was left unread.
  // When it began to wait for its client, or kBusy while a request is being answered. Read from any thread.
  static constexpr std::int64_t kBusy = INT64_MAX;
  std::atomic<std::int64_t> waiting_since = kBusy;

 private:
  using Clock = std::chrono::steady_clock;

  bool wait_for(short events, Clock::time_point deadline) const;
  std::ptrdiff_t fill(Clock::time_point deadline);
  std::string read_line();

  int socket_;
  std::string peer_address_;
  std::array<char, 4096> buffer_{};
  std::string_view unread_;
  std::string unsent_;
  std::size_t allowance_ = 0;
  Clock::time_point deadline_;
  bool is_readable_ = false;  // As poll() has just said.

  std::mutex late_mutex_;
  std::condition_variable late_answer_came_;
  std::optional<std::string> late_answer_;  // What is left of it to send.
};

// Every open connection. Safe from any thread.
class Connections {
 public:
  explicit Connections(std::size_t limit) : limit_(limit) {}

  // At the limit, the one that has waited longest for its client is hung up on, so that idlers never lock others out.
  std::list<Connection>::iterator open(int socket);
  void close(std::list<Connection>::iterator connection);
  // The same, for when the system runs out of descriptors or threads below the limit.
  void make_room();
  // Stops all reading, now and for later connections. Answers under way are still written.
  void stop_reading();
  void hang_up();

 private:
  void evict_idlest();

  std::size_t limit_;
  std::mutex mutex_;
  std::list<Connection> open_;
  bool stopped_ = false;
};

}  // namespace world_npc::http
