#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "dream/commerce/party.h"
#include "dream/scene.h"

namespace world_npc::dream {

// What an economy cannot know by itself. Each answer is as of the call's `now`.
class Host {
 public:
  virtual ~Host() = default;

  [[nodiscard]] virtual std::int64_t ms_since_midnight() const = 0;
  // The first moment after now at which it is that time of day; kNever if the calendar stands still.
  [[nodiscard]] virtual Millis next_time_of_day(std::int64_t ms_since_midnight) const = 0;
  // For a placement on a route.
  [[nodiscard]] virtual Point npc_at(std::size_t placement) const = 0;
  // None if they are not on this map.
  [[nodiscard]] virtual std::optional<Point> resident_at(const std::string& user_id) const = 0;
  [[nodiscard]] virtual bool is_on_a_map(const std::string& user_id) const = 0;
  [[nodiscard]] virtual bool knows(std::size_t placement, const std::string& user_id) const = 0;
  [[nodiscard]] virtual bool has_a_resident_in(const Collider& collider) = 0;
  // Without their task, which is the economy's to keep.
  [[nodiscard]] virtual Party party(const std::string& user_id) const = 0;
  virtual void keep(const std::string& user_id, const Party& party) = 0;
  virtual void mend(std::size_t collider) = 0;
};

}  // namespace world_npc::dream
