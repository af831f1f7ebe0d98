#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "dream/commerce/party.h"
#include "dream/commerce/ways.h"

namespace world_npc::dream {

// A walk, and what is done at its end.
struct Trip {
  static constexpr double kSpeed = 14;

  // `job` is a meal for the first two, a delivery for the next two, a repair for the two after, then a social,
  // and then a work.
  enum class Purpose : std::uint8_t { buy, eat, collect, deliver, fetch, mend, share, work, go_home };
  static constexpr std::array<std::string_view, 9> kNames{"buy",  "eat",   "collect", "deliver", "fetch",
                                                          "mend", "share", "work",    "go_home"};

  Purpose purpose = Purpose::go_home;
  std::size_t job = 0;
  std::size_t market = 0;  // Where a meal is bought.
  Point home;
  Path path;
  Millis sets_out = 0;
  Millis arrives = 0;        // kNever while a talk holds it at the start of `path`.
  Millis ends = 0;           // For a meal.
  bool has_arrived = false;  // A step has seen it get there.
  bool is_waiting = false;   // For a counter to open or be staffed.

  [[nodiscard]] Point position(Millis now) const {
    if (now >= arrives) return path.back();
    if (arrives == kNever) return path.front();
    return along_path(path, static_cast<double>(now - sets_out) / static_cast<double>(arrives - sets_out)).point;
  }
};

// An NPC with an account.
struct Agent {
  static constexpr double kHungry = 40;  // It seeks food at this satiety or less.

  const Account* policy = nullptr;
  std::size_t placement = 0;
  Party party;
  std::optional<Trip> trip;
  bool is_off_duty = false;  // Its home is then its shift's place of rest.
  bool is_held = false;      // Not stored.
  Millis may_share_from = 0;
};

}  // namespace world_npc::dream
