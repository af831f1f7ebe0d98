#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/calendar.h"
#include "town/record.h"
#include "town/town.h"

namespace world_npc::executor {

// The kinds of record that a world stores. docs/state-format.md describes each.
namespace kind {
inline constexpr std::string_view kClock = "clock", kDreamClock = "dream_clock";
inline constexpr std::string_view kPlan = "plan", kErrand = "errand", kPresence = "presence", kNotice = "notice";
inline constexpr std::string_view kMeetings = "meetings", kTopics = "topics", kProgram = "program";
inline constexpr std::string_view kDamage = "damage", kBall = "ball", kEconomy = "economy", kTask = "task";
inline constexpr std::string_view kAccount = "account", kFlags = "flags", kFamiliar = "familiar", kDeeds = "deeds";
inline constexpr std::string_view kWorldFlags = "world_flags", kLiking = "liking", kNotes = "notes";
inline constexpr std::string_view kPromise = "promise", kLaterErrand = "later_errand";
inline constexpr std::string_view kHappening = "happening", kBegun = "happenings_begun", kBeliefs = "beliefs";
inline constexpr std::string_view kTies = "ties", kFirstDay = "first_day", kPastPlans = "past_plans";
inline constexpr std::string_view kNpcEdit = "npc_edit", kBlock = "block", kCheckpoint = "checkpoint";
}  // namespace kind

// Every kind that a save may hold.
inline constexpr std::array kKindsInASave{
    kind::kClock,     kind::kDreamClock, kind::kPlan,     kind::kErrand,      kind::kPresence,  kind::kNotice,
    kind::kMeetings,  kind::kTopics,     kind::kProgram,  kind::kDamage,      kind::kBall,      kind::kEconomy,
    kind::kTask,      kind::kAccount,    kind::kFlags,    kind::kFamiliar,    kind::kDeeds,     kind::kWorldFlags,
    kind::kLiking,    kind::kNotes,      kind::kPromise,  kind::kLaterErrand, kind::kHappening, kind::kBegun,
    kind::kBeliefs,   kind::kTies,       kind::kFirstDay, kind::kPastPlans,   kind::kNpcEdit,   kind::kBlock,
    kind::kCheckpoint};

// The key of a record that a world has one of.
inline constexpr std::string_view kWorldKey = "world";

// Whether the record holds credits, goods, what they are paid for or a promise. If a write fails, later writes of such
// records are taken back with it, since they may have spent what it gave.
[[nodiscard]] bool is_in_the_ledger(const Record& record);

// The world may change the records of these records' owners at any moment, so they must stay loaded.
inline constexpr std::array kKindsThatKeepLoaded{kind::kTask, kind::kPromise, kind::kErrand};

// The world needs every record of these kinds, but not the rest of their owners'.
inline constexpr std::array kKindsAlwaysLoaded{kind::kHappening};

// StartOver changes residents' records of these kinds. Its caller must do so for those that are not loaded.
inline constexpr std::array kKindsThatStartOver{kind::kDeeds, kind::kFamiliar};
// The record without the deeds on the map and the NPCs that its scene places.
[[nodiscard]] Record after_start_over(Record record, const Town& town, MapId map);

// Those among the records, in the order in which each NPC was first edited.
[[nodiscard]] std::vector<NpcEdit> npc_edits_in(std::span<const Record> records);

// Where time and the sequence had got to. It is written with every other change.
struct SavedClock {
  WorldTime now = 0;
  // No number above this has been used. It is stored far ahead of need, so a crash can never repeat one.
  std::uint64_t seq_ceiling = 0;
  std::optional<CalendarTime> game_reading;
  bool paused = false;
  bool frozen = false;

  [[nodiscard]] static std::optional<SavedClock> find_in(std::span<const Record> records);
  [[nodiscard]] Record to_record() const;
};

}  // namespace world_npc::executor
