#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "base/json_writer.h"
#include "executor/npcs/outlooks.h"

namespace world_npc::executor {

// Leaves out the lines that would begin after `limit_ms`.
[[nodiscard]] TimedLines timed(Source source, const std::vector<Line>& lines, WorldTime limit_ms = kNever);

// Chooses what two NPCs say when no model writes it: of the most specific exchanges that fit, the one that the town has
// gone longest without.
class SmallTalks {
 public:
  SmallTalks(const WorldContext& context, const society::Society& society, const Schedules& schedules,
             const Motion& motion, const Outlooks& outlooks);

  // Both are performing at `place`. The second may be the one to begin.
  [[nodiscard]] Conversation choose(std::array<NpcId, 2> npcs, LocationId place);
  // The first knows the story, and passes it on.
  [[nodiscard]] Conversation tell(std::array<NpcId, 2> npcs, LocationId place, const society::Story& story);
  // Whether the author wrote anything for these two, or for their kind of relation.
  [[nodiscard]] bool has_lines_between(NpcId one, NpcId other) const;
  // Until the last line of the longest exchange begins.
  [[nodiscard]] WorldTime longest_ms() const { return longest_ms_; }

  void carry_over(const SmallTalks& before);
  // The order of each pool.
  void write_checkpoint(JsonWriter& out) const;
  void resume(const Json& checkpoint);

 private:
  struct Exchange {
    std::shared_ptr<const TimedLines> spoken;
    const LineRule* rule = nullptr;  // Null for a built-in one.
    int specificity = 0;
    int number = 0;                                    // Among its pool, as they were written.
    std::array<bool, 2> earlier{}, next{}, friends{};  // Which speakers mention each.
  };
  using Pool = std::vector<Exchange>;
  struct Scene;

  void add(Pool& pool, const std::vector<std::string>& lines, const LineRule* rule);
  [[nodiscard]] bool is_between(const LineRule& rule, NpcId first, NpcId second) const;
  [[nodiscard]] bool fits(const Exchange& exchange, Scene& scene, std::size_t first) const;
  // Where its plan has it that many activities on, unless that is here or at home. Each of these may give none.
  [[nodiscard]] LocationId outing(NpcId npc, int step, LocationId here) const;
  [[nodiscard]] NpcId absent_friend(NpcId npc, LocationId here) const;
  std::optional<Conversation> take(Pool& pool, Scene& scene, bool is_curt);
  Pool& built_in(language::Subject subject) { return built_in_[index(subject)]; }

  const WorldContext& context_;
  const society::Society& society_;
  const Schedules& schedules_;
  const Motion& motion_;
  const Outlooks& outlooks_;
  Pool authored_;
  std::array<Pool, language::kSubjectCount> built_in_;
  WorldTime longest_ms_ = 0;
};

}  // namespace world_npc::executor
