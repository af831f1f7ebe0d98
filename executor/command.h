#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/geometry.h"
#include "base/time_zone.h"
#include "dream/commerce/order.h"
#include "executor/event.h"
#include "town/briefs.h"
#include "town/notice.h"
#include "town/record.h"

// Everything that can change the world, other than time. Commands go by text ids, so that one made before a reload
// still means the same after it.
namespace world_npc::executor {

// The clock.

struct Jump {
  Moment to;
  bool is_correction = false;  // The clock was wrong, so what was ordered "later" has been ordered all the same.
};
struct SkipTo {
  CalendarTime to;
};
struct SetPaused {
  bool paused = false;
};
struct SetTimeScale {
  double scale = 1;
};
// Asks for the clock, and Dream's state, to be written now. Otherwise the clock goes with other writes.
struct SaveClock {};

// Steering.

struct PostNotice {
  Notice notice;  // Without an id, it is given one.
};
struct LiftNotice {
  std::string id;
};
struct SendOnErrand {
  std::string npc_id;
  std::string location_id;
  std::string title;
  ActivityKind kind = ActivityKind::work;
  std::optional<double> minutes;  // On the calendar, from arrival.
};
struct CancelErrand {
  std::string npc_id;
  std::optional<std::uint64_t> errand;  // If given, only this one.
};
struct SetNpcPresence {
  std::string npc_id;
  bool present = true;
  std::string location_id;  // Where it appears; by default, where its plan puts it.
};
struct Reload {
  std::shared_ptr<const Town> town;
};
// Takes back changes that could not be stored. The records are from Output::undo, in its order.
struct Undo {
  std::vector<Record> records;
};

// Residents.

struct PlaceResident {
  std::string user_id;
  std::string map_id;
  Point at;
  std::optional<std::string> name;  // Left out, each of these stays.
  std::optional<std::string> language;
  std::optional<std::string> public_id;
};
struct RemoveResident {
  std::string user_id;
};
// The world holds the records of only some residents. A command for one needs theirs, if they have any.
struct LoadResident {
  std::string user_id;
  std::vector<Record> records;
};
// None is on a map or has a task, and all that they hold is stored.
struct UnloadResidents {
  std::vector<std::string> user_ids;
};
// A message has passed the gate: the NPC is held until EndChat. It carries topics, never words.
struct BeginChat {
  std::string npc_id;
  std::string user_id;
  std::vector<std::string> topic_ids;
};
struct EndChat {
  std::string npc_id;
  std::string user_id;
};
struct Speak {
  std::string npc_id;
  Speech speech;
};

// Scripts and the ledger.

// Goes to the NPC's dialog tree or Dream behavior.
struct Press {
  std::string npc_id;
  std::string user_id;
  std::string request_id;
  std::optional<bool> is_private;  // For a behavior's line. By default, as the world says.
  WorldTime patience_ms = kNever;  // How long a dialog waits for a pick.
};
struct Choose {
  static constexpr int kQuit = -1;
  static constexpr int kPass = 0;

  std::string npc_id;
  std::string user_id;
  int choice = kQuit;  // From 1, among those shown.
  std::int64_t entered = 0;
  std::string request_id;
};
struct EndDialog {
  std::string user_id;
  Closing reason = Closing::left;
};
// By these amounts, all or nothing.
struct AdjustAccount {
  std::string user_id;
  std::int64_t credits = 0;
  Goods goods;
};
// Forgets the resident's account, flags, familiarity and record. Their task is refunded.
struct EraseBelongings {
  std::string user_id;
};

// Scenes.

// A vehicle's move.
struct Drive {
  std::string map_id;
  Point from;
  Point to;
  Point velocity;
  double radius = 11;
  double height = 14;
};
// An id that is left empty means the nearest that fits.
struct Trade {
  std::string user_id;
  dream::Deal action = dream::Deal::buy;
  std::string market;
  std::string good;
  std::string task;
  std::string npc_id;
};
// Ends the resident's shared meal. The caller then places them at the spawn point.
struct Respawn {
  std::string map_id;
  std::string user_id;
};
struct StartOver {
  std::string map_id;
};

// The model.

struct TakePlanJob {};
struct PlanAnswered {
  std::string npc_id;
  std::uint64_t ticket = 0;
  PlanDraft draft;
};
struct PlanFailed {
  std::string npc_id;
  std::uint64_t ticket = 0;
  std::string reason;
  bool may_retry = false;  // The job is put by until RetryPlans.
};
struct RetryPlans {
  std::size_t count = 0;
};
struct EncounterWritten {
  std::uint64_t ticket = 0;
  std::vector<Line> lines;  // If empty, stock lines serve.
};

// Each also has its fields listed in service/recording/fields.h.
using Command =
    std::variant<Jump, SkipTo, SetPaused, SetTimeScale, SaveClock, PostNotice, LiftNotice, SendOnErrand, CancelErrand,
                 SetNpcPresence, Reload, Undo, PlaceResident, RemoveResident, BeginChat, EndChat, Speak, Press, Choose,
                 EndDialog, AdjustAccount, EraseBelongings, TakePlanJob, PlanAnswered, PlanFailed, RetryPlans,
                 EncounterWritten, Drive, Trade, Respawn, StartOver, LoadResident, UnloadResidents>;

// Jobs, which the model's commands answer.

struct PlanJob {
  std::uint64_t ticket = 0;
  PlanBrief brief;
};
struct EncounterJob {
  std::uint64_t ticket = 0;
  EncounterBrief brief;
};

}  // namespace world_npc::executor
