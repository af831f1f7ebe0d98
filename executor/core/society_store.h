#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <vector>

#include "executor/core/context.h"
#include "society/society.h"

namespace world_npc::executor {

// Stores ties and beliefs. A record holds those of the NPCs whose ids hash alike, and changed ones are written at a
// steady rate: at once in a town, and in turn in a city, whose meetings would otherwise cost more than its walks.
class SocietyStore {
 public:
  struct Table {
    explicit Table(const Town& town);

    std::vector<std::uint16_t> shard_of;
    std::vector<NpcId> by_shard;
  };

  SocietyStore(WorldContext& context, Table& table, society::Society& society)
      : context_(context), society_(society), shard_of_(table.shard_of), by_shard_(table.by_shard) {}

  // For a start. The stories are in the society.
  void load();
  // `what` is Alarm::ties or Alarm::beliefs.
  void note_change(Alarm what, NpcId npc);
  void write_due(Alarm what);
  void write_all();
  // For an NPC that an edit has added.
  void make_room();
  void carry_over(const SocietyStore& before);

 private:
  static constexpr std::size_t kShards = 4096;  // Part of the stored format.

  struct Backlog {
    std::deque<std::uint16_t> shards;
    std::bitset<kShards> is_waiting;
    WorldTime paid_until = 0;  // Each write moves this on, and writes wait while it is far ahead.
  };

  Backlog& backlog_of(Alarm what) { return backlogs_[what == Alarm::ties ? 0 : 1]; }
  [[nodiscard]] static std::uint16_t shard_for(const Npc& npc);
  void set_timer(Alarm what);
  void write_next(Alarm what);

  WorldContext& context_;
  society::Society& society_;
  std::vector<std::uint16_t>& shard_of_;
  std::vector<NpcId>& by_shard_;
  std::array<Backlog, 2> backlogs_;
};

}  // namespace world_npc::executor
