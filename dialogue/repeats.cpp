#include "dialogue/repeats.h"

#include <algorithm>
#include <ranges>

#include "language/words.h"

namespace world_npc::dialogue {
namespace {

constexpr std::size_t kShortestLongReplyBytes = 60;
constexpr std::size_t kRepliesCompared = 4;

}  // namespace

std::string wording_key(std::string_view text) {
  std::string key = language::name_key(text);
  std::erase(key, ' ');
  return key;
}

std::vector<std::string> stale_replies(const Session& session, std::string_view message) {
  std::vector<std::string> latest;  // The last first.
  for (const Turn& turn : session.recent | std::views::reverse) {
    if (turn.role == TurnRole::user && turn.text == message) return {};
    if (turn.role == TurnRole::assistant && !turn.withheld && latest.size() < kRepliesCompared)
      latest.push_back(turn.text);
  }
  const auto same = [&](std::size_t a, std::size_t b) {
    return b < latest.size() && wording_key(latest[a]) == wording_key(latest[b]);
  };
  std::vector<std::string> stale;
  for (std::size_t i = 0; i < latest.size(); ++i) {
    const bool closes_a_round = i == 1 && (same(0, 1) || same(0, 2));
    if (closes_a_round || latest[i].size() >= kShortestLongReplyBytes) stale.push_back(latest[i]);
  }
  return stale;
}

}  // namespace world_npc::dialogue
