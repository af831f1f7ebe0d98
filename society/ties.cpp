#include "society/ties.h"

#include <tuple>
#include <utility>

namespace world_npc::society {
namespace {

constexpr std::size_t kFirstRoom = 8;

Tie& make_room(std::vector<Tie>& ties, std::size_t most) {
  ties.reserve(kFirstRoom);
  if (static_cast<std::size_t>(std::ranges::count(ties, false, &Tie::is_authored)) < most) return ties.emplace_back();
  return *std::ranges::min_element(
      ties, {}, [](const Tie& tie) { return std::tuple(tie.is_authored, tie.growth, tie.last_met); });
}

}  // namespace

void note_meeting(std::vector<Tie>& ties, NpcId other, Date today, int step, std::size_t most) {
  const auto known = std::ranges::find(ties, other, &Tie::to);
  Tie& tie = known != ties.end() ? *known : make_room(ties, most) = {other};
  if (tie.meetings < UINT16_MAX) ++tie.meetings;
  if (std::exchange(tie.last_met, today) == today) return;
  tie.growth_before = tie.growth;
  tie.growth = static_cast<std::int8_t>(std::min(tie.growth + step, kMostGrowth));
}

}  // namespace world_npc::society
