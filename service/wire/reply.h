#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/refusal.h"
#include "service/wire/events.h"

namespace world_npc::wire {

inline constexpr std::string_view kEventStream = "text/event-stream";
inline constexpr std::string_view kMetricsText = "text/plain; version=0.0.4; charset=utf-8";

// Sends some bytes. False once the client has gone.
using Send = std::function<bool(std::string_view bytes)>;

[[nodiscard]] int status_of(Refusal::Code code);

// The answer to one call, on any transport.
struct Reply {
  int status = 200;
  std::string body;
  std::string_view content_type = "application/json";
  std::optional<Refusal> refusal;
  // Set if the body is an event: its seq, or 0 if it was let out for an earlier call.
  std::optional<std::uint64_t> event_seq;
  // In place of a body. It runs on the transport's thread, and may wait.
  std::function<void(const Send&)> stream;

  [[nodiscard]] static Reply empty() { return {.status = 204}; }
  [[nodiscard]] static Reply json(std::string body) { return {.body = std::move(body)}; }
  [[nodiscard]] static Reply accepted(std::string_view request_id) {
    return {.status = 202,
            .body = JsonWriter().begin_object().field_or_null("requestId", request_id).end_object().take()};
  }
  [[nodiscard]] static Reply refused(Refusal why) {
    JsonWriter out;
    write_error(out.begin_object(), why);
    return {.status = status_of(why.code), .body = out.end_object().take(), .refusal = std::move(why)};
  }
  [[nodiscard]] static Reply refused(Refusal::Code code, std::string message) {
    return refused({code, std::move(message)});
  }
};

// Called exactly once, from any thread, perhaps with the world's lock held. It must not wait.
using Respond = std::function<void(Reply)>;

// One server-sent event. `json` has no line break.
[[nodiscard]] inline std::string event_stream_item(std::string_view json) {
  return "data: " + std::string(json) + "\n\n";
}

}  // namespace world_npc::wire
