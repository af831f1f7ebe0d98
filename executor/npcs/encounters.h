#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "executor/core/holds.h"
#include "executor/core/residents.h"
#include "executor/npcs/happenings.h"
#include "executor/npcs/recollections.h"
#include "executor/npcs/small_talks.h"

namespace world_npc::executor {

// Short conversations between NPCs who are awake at one place, in which ties grow and news is passed on. They never
// change an action.
class Encounters {
 public:
  static constexpr std::size_t kRemembered = 20;

  struct Table;

  Encounters(WorldContext& context, Table& table, society::Society& society, SocietyStore& store,
             const Schedules& schedules, const Motion& motion, const Residents& residents, const Holds& holds,
             const Notices& notices, const Gatherings& gatherings, Happenings& happenings, Recollections& recollections,
             SmallTalks& small_talks);

  // The NPC has settled at its plan's current activity. One that no snapshot has shown yet is offered after that.
  void settled(NpcId npc, bool is_shown);
  // Pairs it with someone there, if it has not talked in this activity or one of them has news.
  void offer(NpcId npc);
  void written(const EncounterWritten& answer);

  // Hints that it will settle there, in this order and some time apart.
  void prefetch_place(NpcId npc, LocationId place) const;
  void prefetch_company(NpcId npc, LocationId place) const;
  void prefetch_partner(LocationId place) const;

  [[nodiscard]] std::size_t pending() const { return pending_.size(); }
  // Oldest first.
  [[nodiscard]] const std::deque<PastEncounter>& latest() const { return latest_; }

  void make_room() { talkers_.resize(context_.town().npcs.size()); }
  // These are in encounters_carry_over.cpp.
  void carry_over(const Encounters& before, const TownDiff& diff);
  void write_checkpoint(JsonWriter& out) const;
  void resume(const Json& checkpoint);

 private:
  struct Talker {
    WorldTime free_at = 0;  // kNever while the model is writing for it.
    CalendarTime activity;  // The start of the one that it is at.
    CalendarTime spoke_at{INT64_MIN / 2};
    LocationId place = kNo<LocationId>;  // Where it last settled awake.

    [[nodiscard]] bool is_due() const { return spoke_at < activity; }
  };

  // The latest to settle at a place, some of whom may have left. It has enough of each that an arrival need not look up
  // those who have only just talked.
  struct Member {
    NpcId npc = kNo<NpcId>;
    std::int32_t spoke_minute = INT32_MIN;  // In this activity, since 1970 on the calendar.
  };
  struct alignas(64) Circle : std::array<Member, 8> {};

  struct Pairing {
    std::array<NpcId, 2> npcs{};
    LocationId location{};
    std::uint64_t story = 0;  // What the first passes on, if not 0.
  };

  // Null unless it is awake and at leisure to talk for a while.
  [[nodiscard]] const Perform* sociable(NpcId npc, WorldTime for_ms) const;
  [[nodiscard]] bool is_at(NpcId npc, LocationId place, WorldTime for_ms) const;
  [[nodiscard]] bool has_seen_news_since_talking(NpcId npc) const;
  [[nodiscard]] WorldTime ready_for_news_at(const Talker& talker) const;
  [[nodiscard]] std::optional<Pairing> best_pairing(NpcId npc, LocationId place) const;
  // Null unless the first still knows it and the second does not.
  [[nodiscard]] const society::Story* story_of(const Pairing& pair) const;
  [[nodiscard]] EncounterBrief brief(const Pairing& pair) const;
  void move_to_circle(NpcId npc, LocationId place);
  void note_talk(NpcId npc, WorldTime free_at);
  void begin(const Pairing& pair);
  void play_stock(const Pairing& pair);
  void play(Conversation talk, const society::Story* story);

  WorldContext& context_;
  society::Society& society_;
  SocietyStore& store_;
  const Schedules& schedules_;
  const Motion& motion_;
  const Residents& residents_;
  const Holds& holds_;
  const Notices& notices_;
  const Gatherings& gatherings_;
  Happenings& happenings_;
  Recollections& recollections_;
  SmallTalks& small_talks_;
  std::vector<Talker>& talkers_;
  std::vector<Circle>& circles_;
  std::map<std::uint64_t, Pairing> pending_;
  std::deque<PastEncounter> latest_;
};

struct Encounters::Table {
  explicit Table(const Town& town);

  std::vector<Talker> talkers;
  std::vector<Circle> circles;
};

}  // namespace world_npc::executor
