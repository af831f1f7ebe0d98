#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/geometry.h"
#include "base/time_zone.h"
#include "dream/commerce/order.h"
#include "executor/events.h"
#include "executor/reports.h"
#include "town/briefs.h"
#include "town/notice.h"
#include "town/record.h"

namespace world_npc::dream {
struct Driven;  // In executor/scene_reports.h.
}

// What goes into a world: its start, and the commands, which are all that can change it other than time.
namespace world_npc::executor {

class WorldState;

struct Options {
  std::uint64_t seed = 1;
  bool has_model = false;
  std::int64_t replan_cooldown_ms = 300'000;
  bool social_enabled = true;
  std::int64_t social_cooldown_ms = 30'000;
  // When no more NPCs than this hear a notice, it concerns them all. The default is for recordings that lack it.
  std::uint64_t small_audience = UINT64_MAX;
  std::string world_id;  // Where many are hosted. If empty, the town's.
  // With more NPCs than this, a pause, a skip or a block reaches them one for each timer. The same default.
  std::uint64_t largest_town = UINT64_MAX;
};

struct Start {
  std::shared_ptr<const Town> town;
  Options options;
  std::vector<Record> stored;  // The world's own, kKindsAlwaysLoaded, and those of each owner of kKindsThatKeepLoaded.
  WorldTime now = 0;
  std::optional<CalendarTime> game_reading;  // For a game clock, this beats the stored one and the world's own.
  bool is_correction = false;                // As for a Jump.
  std::uint64_t skipped_seq = 0;             // Beyond what is stored as used.
  double time_scale = 1;                     // Only reported: the caller is what makes time pass.
};

// A command goes by text ids, so that one made before a reload still means the same after it. `kRecorded` has its name
// in a recording and then a key for each member, in order; a recording does not compile with one missing. `run` is in
// executor/commands/, and is for World::apply to call.

// The clock.

struct Jump {
  Moment to;
  bool is_correction = false;   // The clock was wrong, so what was ordered "later" has been ordered all the same.
  std::vector<Record> revived;  // Notices, errands and happenings that ran out only because it was wrong.
  static constexpr std::array kRecorded{"jump", "to", "isCorrection", "revived"};
  void run(WorldState& world) const;
};
struct SkipTo {
  CalendarTime to;
  static constexpr std::array kRecorded{"skip_to", "to"};
  Answer<> run(WorldState& world) const;
};
struct SetPaused {
  bool paused = false;
  static constexpr std::array kRecorded{"set_paused", "paused"};
  Answer<> run(WorldState& world) const;
};
// The caller is what stops time.
struct SetFrozen {
  bool frozen = false;

  static constexpr std::array kRecorded{"set_frozen", "frozen"};
  void run(WorldState& world) const;
};

struct SetTimeScale {
  double scale = 1;
  static constexpr std::array kRecorded{"set_time_scale", "scale"};
  void run(WorldState& world) const;
};
// Asks for the clock, and Dream's state, to be written now. Otherwise the clock goes with other writes.
struct SaveClock {
  bool is_last = false;  // The world is stopping, so the ties and beliefs that wait their turn are written too.
  static constexpr std::array kRecorded{"save_clock", "isLast"};
  void run(WorldState& world) const;
};

// Writes all that waits its turn. Gives a record of what is otherwise never stored, such as each NPC's walk. A world
// that starts with it at this same moment carries on exactly.
struct TakeCheckpoint {
  static constexpr std::array kRecorded{"take_checkpoint"};
  Record run(WorldState& world) const;
};

// Residents stay where they are, and all else is as these records have it.
struct LoadSave {
  std::shared_ptr<const Town> town;  // With the save's edits.
  std::vector<Record> records;       // As for a Start, and those of each resident who is loaded. They have a clock.
  bool keeps_time = false;           // World time does not go to the save's.

  static constexpr std::array kRecorded{"load_save", "town", "records", "keepsTime"};
  void run(WorldState& world) const;
};

// Edits.

// `town` is the world's with this edit, from config::with_edit.
struct EditNpc {
  std::shared_ptr<const Town> town;
  NpcEdit edit;

  static constexpr std::array kRecorded{"edit_npc", "town", "edit"};
  Answer<> run(WorldState& world) const;
};

struct SetBlock {
  std::string map_id;
  std::string id;
  Polygon polygon;  // If empty, the block is lifted.

  static constexpr std::array kRecorded{"set_block", "mapId", "id", "polygon"};
  Answer<> run(WorldState& world) const;
};

// Steering.

struct PostNotice {
  Notice notice;  // Without an id, it is given one.
  static constexpr std::array kRecorded{"post_notice", "notice"};
  Answer<std::string> run(WorldState& world) const;  // Gives its id.
};
struct LiftNotice {
  std::string id;
  static constexpr std::array kRecorded{"lift_notice", "id"};
  Answer<> run(WorldState& world) const;
};
struct SendOnErrand {
  std::string npc_id;
  std::string location_id;
  std::string title;
  ActivityKind kind = ActivityKind::work;
  std::optional<double> minutes;  // On the calendar, from arrival.
  std::string map_id;             // With `point`, in place of a location.
  Point point;
  std::string follow;  // A resident, in place of either.
  std::optional<CalendarTime> arrive_by;
  static constexpr std::array kRecorded{"send_on_errand", "npcId", "locationId", "title",  "kind",
                                        "minutes",        "mapId", "point",      "follow", "arriveBy"};
  Answer<ErrandSent> run(WorldState& world) const;
};
struct CancelErrand {
  std::string npc_id;
  std::optional<std::uint64_t> errand;  // If given, only this one.
  static constexpr std::array kRecorded{"cancel_errand", "npcId", "errand"};
  Answer<> run(WorldState& world) const;
};
struct SetNpcPresence {
  std::string npc_id;
  bool present = true;
  std::string location_id;  // Where it appears; by default, where its plan puts it.
  static constexpr std::array kRecorded{"set_npc_presence", "npcId", "present", "locationId"};
  Answer<> run(WorldState& world) const;
};
struct Reload {
  std::shared_ptr<const Town> town;
  static constexpr std::array kRecorded{"reload", "town"};
  Answer<> run(WorldState& world) const;
};
// Takes back changes that could not be stored. The records are from Output::undo, in its order.
struct Undo {
  std::vector<Record> records;
  static constexpr std::array kRecorded{"undo", "records"};
  void run(WorldState& world) const;
};

// Residents.

struct PlaceResident {
  std::string user_id;
  std::string map_id;
  Point at;
  std::optional<std::string> name;  // Left out, each of these stays.
  std::optional<std::string> language;
  std::optional<std::string> public_id;
  std::optional<double> view_radius;
  static constexpr std::array kRecorded{"place_resident", "userId",   "mapId",    "at",
                                        "name",           "language", "publicId", "viewRadius"};
  Answer<> run(WorldState& world) const;
};
// Numbers for events that are made outside the world. Gives the first.
struct TakeSeqs {
  std::size_t count = 0;
  static constexpr std::array kRecorded{"take_seqs", "count"};
  std::uint64_t run(WorldState& world) const;
};
struct RemoveResident {
  std::string user_id;
  static constexpr std::array kRecorded{"remove_resident", "userId"};
  void run(WorldState& world) const;
};
// The world holds the records of only some residents. A command for one needs theirs, if they have any.
struct LoadResident {
  std::string user_id;
  std::vector<Record> records;
  static constexpr std::array kRecorded{"load_resident", "userId", "records"};
  void run(WorldState& world) const;
};
// None is on a map or is needed, and all that they hold is stored.
struct UnloadResidents {
  std::vector<std::string> user_ids;
  static constexpr std::array kRecorded{"unload_residents", "userIds"};
  void run(WorldState& world) const;
};
// A message has passed the gate: the NPC is held until EndChat. It carries topics, never words.
struct BeginChat {
  std::string npc_id;
  std::string user_id;
  std::vector<std::string> topic_ids;
  static constexpr std::array kRecorded{"begin_chat", "npcId", "userId", "topicIds"};
  Answer<ChatBrief> run(WorldState& world) const;
};
// For a message whose topics had to wait for moderation.
struct RaiseTopics {
  std::string npc_id;
  std::vector<std::string> topic_ids;
  static constexpr std::array kRecorded{"raise_topics", "npcId", "topicIds"};
  void run(WorldState& world) const;
};
struct EndChat {
  std::string npc_id;
  std::string user_id;
  static constexpr std::array kRecorded{"end_chat", "npcId", "userId"};
  void run(WorldState& world) const;
};
struct Speak {
  std::string npc_id;
  Speech speech;
  int warmth = 0;
  std::optional<ActCall> act;  // If it cannot be done, nothing is said, and the refusal's message is for the model.
  static constexpr std::array kRecorded{"speak", "npcId", "speech", "warmth", "act"};
  Answer<Event> run(WorldState& world) const;  // Gives its npc_spoke.
};

// The NPC stops and faces the resident, however far they are on its map.
struct HoldNpc {
  std::string npc_id;
  std::string user_id;
  WorldTime ms = 0;  // With 0, it is let go.
  static constexpr std::array kRecorded{"hold_npc", "npcId", "userId", "ms"};
  Answer<> run(WorldState& world) const;
};

// Minds.

struct SetLiking {
  std::string npc_id;
  std::string user_id;
  int liking = 0;
  static constexpr std::array kRecorded{"set_liking", "npcId", "userId", "liking"};
  Answer<> run(WorldState& world) const;
};
// Sets these, and leaves the rest.
struct SetFlags {
  std::string user_id;  // Empty for the world's.
  conditions::Flags flags;
  static constexpr std::array kRecorded{"set_flags", "userId", "flags"};
  void run(WorldState& world) const;
};
// Goes with an erase of talk.
struct ForgetNotes {
  std::string user_id;
  std::string npc_id;  // Empty for every NPC.
  std::optional<WorldTime> since;
  static constexpr std::array kRecorded{"forget_notes", "userId", "npcId", "since"};
  bool run(WorldState& world) const;  // Whether there were any.
};

// Society.

struct StartHappening {
  Happening happening;  // Without an id, it is given one.
  std::string map_id;   // With these three, its witnesses are those who can see that point.
  Point at;
  std::optional<double> radius;
  static constexpr std::array kRecorded{"start_happening", "happening", "mapId", "at", "radius"};
  Answer<std::shared_ptr<const Happening>> run(WorldState& world) const;
};
struct ForgetHappening {
  std::string id;
  static constexpr std::array kRecorded{"forget_happening", "id"};
  Answer<> run(WorldState& world) const;
};

// Authored behavior and the ledger.

// Goes to the NPC's dialog tree or Dream behavior.
struct Press {
  std::string npc_id;
  std::string user_id;
  std::string request_id;
  std::optional<bool> is_private;  // For a behavior's line. By default, as the world says.
  WorldTime patience_ms = kNever;  // How long a dialog waits for a pick.
  static constexpr std::array kRecorded{"press", "npcId", "userId", "requestId", "private", "patienceMs"};
  Answer<std::optional<Event>> run(WorldState& world) const;  // Gives its npc_dialog or npc_spoke, if it draws a line.
};
struct Choose {
  static constexpr int kQuit = -1;
  static constexpr int kPass = 0;

  std::string npc_id;
  std::string user_id;
  int choice = kQuit;  // From 1, among those shown.
  std::int64_t entered = 0;
  std::string request_id;
  static constexpr std::array kRecorded{"choose", "npcId", "userId", "choice", "entered", "requestId"};
  Answer<Event> run(WorldState& world) const;  // Gives its npc_dialog.
};
struct EndDialog {
  std::string user_id;
  Closing reason = Closing::left;
  static constexpr std::array kRecorded{"end_dialog", "userId", "reason"};
  void run(WorldState& world) const;
};
// By these amounts, all or nothing.
struct AdjustAccount {
  std::string user_id;
  std::int64_t credits = 0;
  Goods goods;
  static constexpr std::array kRecorded{"adjust_account", "userId", "credits", "goods"};
  Answer<Account> run(WorldState& world) const;
};
// Forgets the resident's account, flags, standing, record and happenings. Their task is refunded, and promises to them
// are dropped.
struct EraseResident {
  std::string user_id;
  static constexpr std::array kRecorded{"erase_belongings", "userId"};
  void run(WorldState& world) const;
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
  static constexpr std::array kRecorded{"drive", "mapId", "from", "to", "velocity", "radius", "height"};
  Answer<dream::Driven> run(WorldState& world) const;
};
// An id that is left empty means the nearest that fits.
struct Trade {
  std::string user_id;
  dream::Deal action = dream::Deal::buy;
  std::string market;
  std::string good;
  std::string task;
  std::string npc_id;
  static constexpr std::array kRecorded{"trade", "userId", "action", "market", "good", "task", "npcId"};
  Answer<> run(WorldState& world) const;
};
// Ends the resident's shared meal. The caller then places them at the spawn point.
struct Respawn {
  std::string map_id;
  std::string user_id;
  static constexpr std::array kRecorded{"respawn", "mapId", "userId"};
  Answer<std::optional<Point>> run(WorldState& world) const;  // Gives the spawn point, if the scene has one.
};
struct StartOver {
  std::string map_id;
  static constexpr std::array kRecorded{"start_over", "mapId"};
  Answer<> run(WorldState& world) const;
};
// A backend has begun or ceased to watch the map. Its crowd moves while any does.
struct WatchMap {
  std::string map_id;  // Empty for every map.
  bool is_watched = true;
  static constexpr std::array kRecorded{"watch_map", "mapId", "isWatched"};
  void run(WorldState& world) const;
};

// The model.

// PlanAnswered or PlanFailed is the answer.
struct PlanJob {
  std::uint64_t ticket = 0;
  PlanBrief brief;
};

struct TakePlanJob {
  static constexpr std::array kRecorded{"take_plan_job"};
  std::optional<PlanJob> run(WorldState& world) const;
};
struct PlanAnswered {
  std::string npc_id;
  std::uint64_t ticket = 0;
  PlanDraft draft;
  static constexpr std::array kRecorded{"plan_answered", "npcId", "ticket", "draft"};
  void run(WorldState& world) const;
};
struct PlanFailed {
  std::string npc_id;
  std::uint64_t ticket = 0;
  std::string reason;
  bool may_retry = false;  // The job is deferred until RetryPlans.
  static constexpr std::array kRecorded{"plan_failed", "npcId", "ticket", "reason", "mayRetry"};
  void run(WorldState& world) const;
};
struct RetryPlans {
  std::size_t count = 0;
  static constexpr std::array kRecorded{"retry_plans", "count"};
  void run(WorldState& world) const;
};
struct EncounterWritten {
  std::uint64_t ticket = 0;
  std::vector<Line> lines;  // If empty, stock lines serve.
  static constexpr std::array kRecorded{"encounter_written", "ticket", "lines"};
  void run(WorldState& world) const;
};

// One that is missing here does not compile where it is applied.
using Command =
    std::variant<Jump, SkipTo, SetPaused, SetTimeScale, SaveClock, PostNotice, LiftNotice, SendOnErrand, CancelErrand,
                 SetNpcPresence, Reload, Undo, PlaceResident, RemoveResident, BeginChat, EndChat, Speak, Press, Choose,
                 EndDialog, AdjustAccount, EraseResident, TakePlanJob, PlanAnswered, PlanFailed, RetryPlans,
                 EncounterWritten, Drive, Trade, Respawn, StartOver, LoadResident, UnloadResidents, HoldNpc, SetLiking,
                 SetFlags, ForgetNotes, RaiseTopics, StartHappening, ForgetHappening, SetFrozen, TakeCheckpoint,
                 LoadSave, EditNpc, SetBlock, TakeSeqs, WatchMap>;

}  // namespace world_npc::executor
