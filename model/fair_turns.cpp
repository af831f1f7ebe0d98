#include "model/fair_turns.h"

#include <algorithm>
#include <cmath>

namespace world_npc::model {
namespace {

constexpr std::size_t kMostAskers = 128;
constexpr std::int64_t kOldestAskerMs = 60'000;
// Whoever has missed this many counts as never having had one.
constexpr std::uint64_t kTurnsRemembered = 16'384;

}  // namespace

double FairTurns::part_of_queue_for(std::uint64_t turns_missed) const {
  if (askers_.empty()) return 1;
  const auto share_who = [&](auto test) {
    return static_cast<double>(std::ranges::count_if(askers_, test)) / static_cast<double>(askers_.size());
  };
  const double more_deserving = share_who([&](const Asker& other) { return other.turns_missed > turns_missed; });
  // The root keeps room for the most deserving even when they are few, since they may come together.
  return 1 - share_who(&Asker::refused) * std::sqrt(more_deserving);
}

bool FairTurns::admit(const std::string& resident, Wait wait, std::int64_t now) {
  while (askers_.size() >= kMostAskers || (!askers_.empty() && askers_.front().at < now - kOldestAskerMs)) {
    askers_.pop_front();
  }
  const auto last = last_turns_.find(resident);
  const std::uint64_t missed =
      last == last_turns_.end() ? kTurnsRemembered : std::min(turns_ - last->second, kTurnsRemembered);
  const double bearable = std::lerp(wait.open_to_all, wait.longest, part_of_queue_for(missed));
  const bool admitted = wait.predicted <= wait.longest && static_cast<double>(wait.predicted) <= bearable;
  askers_.push_back({now, missed, !admitted});
  if (!admitted) return false;
  last_turns_[resident] = ++turns_;
  if (last_turns_.size() == 2 * kTurnsRemembered) {
    std::erase_if(last_turns_, [&](const auto& entry) { return turns_ - entry.second >= kTurnsRemembered; });
  }
  return true;
}

}  // namespace world_npc::model
