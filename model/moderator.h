#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/clock.h"
#include "base/result.h"

namespace world_npc::model {

// Judges what residents and models say. Safe from any thread.
class Moderator {
 public:
  static constexpr std::int64_t kTimeoutMs = 5000;
  static constexpr std::size_t kMaxAtOnce = 256;

  virtual ~Moderator() = default;

  // Never waits. `done` is called exactly once, on another thread. Text that could not be judged is not clean.
  virtual void judge(std::string text, std::function<void(bool is_clean)> done) = 0;
};

// For an OpenAI-style /moderations endpoint. Destroying it ends each call under way as unjudged.
[[nodiscard]] Result<std::unique_ptr<Moderator>> connect_moderator(const std::string& url, const std::string& api_key,
                                                                   Clock clock);

}  // namespace world_npc::model
