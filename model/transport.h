#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "model/endpoint.h"
#include "model/reply_reader.h"

struct curl_slist;

namespace world_npc::model {

// libcurl's multi interface. Only `wake` is safe from other threads.
class Transport {
 public:
  Transport();
  ~Transport();
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  // Waits for traffic, a `wake` or the timeout, then moves every exchange along.
  void poll(std::int64_t timeout_ms);
  void wake();

 private:
  friend class Exchange;
  void* multi_;
};

// One POST. Destroying it aborts it, which must happen before its transport goes.
class Exchange {
 public:
  enum class State { open, complete, broken, oversized };

  Exchange(Transport& transport, const Endpoint& endpoint, Purpose purpose, std::string body);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const std::string& breakage() const { return breakage_; }  // Why it is `broken`.
  [[nodiscard]] bool was_sent() const;
  [[nodiscard]] int status() const;  // 0 before the headers.
  // How long the server asks to be left alone, up to a day.
  [[nodiscard]] std::optional<std::int64_t> retry_after_ms(std::int64_t utc_ms) const;
  [[nodiscard]] ReplyReader& reader() { return reader_; }
  [[nodiscard]] const ReplyReader& reader() const { return reader_; }

 private:
  friend class Transport;
  static std::size_t on_header(char* data, std::size_t, std::size_t size, void* self) noexcept;
  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self) noexcept;

  void* multi_;
  void* easy_;
  curl_slist* headers_ = nullptr;
  std::string body_;
  State state_ = State::open;
  std::string breakage_;
  std::string retry_after_;
  std::string retry_after_ms_;
  std::size_t received_bytes_ = 0;
  ReplyReader reader_;
};

}  // namespace world_npc::model
