#pragma once

#include <string>
#include <vector>

#include "executor/core/context.h"
#include "society/society.h"

namespace world_npc::executor {

// How each NPC stands with each resident: its liking, when it last did each act, and notes of what has passed. It lives
// in the record cache alone, so the resident's records must be loaded.
class Standings {
 public:
  static constexpr int kMostWarmthInADay = 5;  // Either way.
  static constexpr std::size_t kMaxNotes = 8;

  Standings(WorldContext& context, const society::Society& society) : context_(context), society_(society) {}

  // With what the NPC has seen or heard of them, for as long as it remembers that.
  [[nodiscard]] int liking(NpcId npc, const std::string& user_id) const;
  // What it knows of them by now counts no further.
  void set_liking(NpcId npc, const std::string& user_id, int liking);
  void warm(NpcId npc, const std::string& user_id, int warmth);

  [[nodiscard]] bool is_cooling_down(NpcId npc, const std::string& user_id, const Act& act) const;
  void start_cooldown(NpcId npc, const std::string& user_id, const Act& act);

  // Kept only where a model could use it.
  void note(std::string_view npc_id, const std::string& user_id, Note::Kind kind, std::string text,
            bool is_private = false);
  [[nodiscard]] std::vector<Note> notes(std::string_view npc_id, const std::string& user_id) const;
  bool forget(const ForgetNotes& command);

  [[nodiscard]] std::vector<Standing> all(const std::string& user_id) const;

 private:
  struct Liking {
    int liking = 0;
    Date day{};
    int warmth = 0;                      // On that day.
    Goods acts;                          // When each was last done, on the calendar.
    std::vector<std::uint64_t> counted;  // The stories that are part of `liking`.
  };

  [[nodiscard]] Liking read(NpcId npc, const std::string& user_id) const;
  void save(NpcId npc, const std::string& user_id, const Liking& liking);
  void save(std::string_view npc_id, const std::string& user_id, const std::vector<Note>& notes);

  WorldContext& context_;
  const society::Society& society_;
};

}  // namespace world_npc::executor
