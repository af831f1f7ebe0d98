#pragma once

#include <span>
#include <string>
#include <vector>

#include "executor/core/context.h"

namespace world_npc::executor {

// What an NPC brings to its next plan: whom it met, and how often each topic was raised, today and yesterday.
// It is kept only where a model could use it, and holds no resident's id or words.
class Recollections {
 public:
  explicit Recollections(WorldContext& context) : context_(context) {}

  void note_meeting(NpcId npc, Meeting meeting);
  void note_topics(NpcId npc, std::span<const std::string> topic_ids);

  [[nodiscard]] std::vector<Meeting> meetings(NpcId npc) const;
  [[nodiscard]] std::vector<TopicCount> topics(NpcId npc) const;

 private:
  // Each record is a short list of dated entries, the latest last.
  [[nodiscard]] std::vector<Json> recent(std::string_view kind, NpcId npc) const;
  void append(std::string_view kind, NpcId npc, const std::string& entry, std::size_t limit);

  WorldContext& context_;
};

}  // namespace world_npc::executor
