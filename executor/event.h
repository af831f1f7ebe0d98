#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "executor/action.h"
#include "town/briefs.h"

namespace world_npc::executor {

// One NPC at one moment.
struct View {
  NpcId npc{};
  bool present = false;  // If not, the rest is empty.
  MapId map{};
  Point at;
  std::uint64_t version = 0;
  std::shared_ptr<const Plan> plan;
  int minute = 0;  // Of the plan's day.
  Action action;
};

// The view is of a present NPC with a plan. Where it has arrived, its activity is what it is really doing.
[[nodiscard]] inline Speaker speaker_of(const View& view) {
  Speaker speaker{view.npc, view.plan->goal, activity_at(view.plan->activities, view.minute)};
  const auto* perform = view.action.as<Perform>();
  if (view.plan->source == Source::program) return speaker;  // Its one activity says it all.
  speaker.walking = perform == nullptr || perform->kind == ActivityKind::talk;
  if (!speaker.walking) speaker.activity = {speaker.activity.time, perform->location, perform->kind, perform->title};
  return speaker;
}

struct Pace {
  double time_scale = 1;
  double day_length_minutes = kMinutesPerDay;
  bool paused = false;
};

struct Snapshot {
  Pace pace;
  CalendarTime time;
  std::vector<View> npcs;
};

struct PlanChanged {
  NpcId npc{};
  std::shared_ptr<const Plan> plan;
};

struct ActionStarted {
  NpcId npc{};
  std::uint64_t version = 0;
  Action action;
};

struct ActionCompleted {
  NpcId npc{};
  std::uint64_t version = 0;
  bool interrupted = false;
  Point at;
};

enum class Passage : std::uint8_t { transition, presence, reload };

struct Left {
  NpcId npc{};
  Passage reason = Passage::transition;
};

struct Entered {
  Passage reason = Passage::transition;
  std::shared_ptr<const View> view;  // Apart, to keep the common events small.
};

struct Speech {
  std::string user_id;
  std::string text;
  Source source = Source::fallback;
  std::string fallback_reason;
  std::string request_id;
  bool is_private = false;
  bool incomplete = false;  // The model broke off.
  std::string emotion;      // Either may be empty.
  std::string gesture;
  std::string public_id;  // What other residents know this one by, if anything.
};

struct Spoke {
  NpcId npc{};
  std::shared_ptr<const Speech> speech;
};

struct Script {
  Source source = Source::fallback;  // A fallback's lines still hold {other} and {place}.
  std::vector<Line> lines;
  std::vector<int> delays_ms;  // From the start to each line.
  int duration_ms = 0;
};

struct Conversation {
  std::array<NpcId, 2> npcs{};
  LocationId location{};
  std::shared_ptr<const Script> script;
};

enum class Closing : std::uint8_t { end, quit, left, interrupted, reload, idle };

// Where one resident's conversation with a dialog tree stands.
struct DialogRecord {
  std::string user_id;
  std::string request_id;
  std::string speaker;
  std::string title;
  std::string node;
  std::string line;
  std::vector<std::string> choices;  // Those shown. With none, it ends here.
  std::int64_t entered = 0;
  std::optional<Closing> closing;  // If set, it is over, and there is no line.
};

// For its owner alone.
struct DialogShown {
  NpcId npc{};
  std::shared_ptr<const DialogRecord> record;
};

struct Signal {
  std::string user_id;
  std::string name;
  std::string node;
};

// A dialog's `do` has raised an event. For backends alone.
struct Raised {
  NpcId npc{};
  std::shared_ptr<const Signal> signal;
};

struct SceneNews;  // In scenes/reports.h.

struct SceneChanged {
  std::shared_ptr<const SceneNews> news;
};

struct TaskEnding {
  std::string user_id;
  std::string kind;
  std::string task_id;
  bool is_done = false;  // Otherwise it was refunded.
};

// For that resident and backends.
struct TaskEnded {
  std::shared_ptr<const TaskEnding> ending;
};

// Something that has happened. Visit with one overload for each case, so that a new case must be handled.
struct Event {
  std::uint64_t seq = 0;  // Only rises, so a client can drop what its snapshot already shows.
  WorldTime at = 0;
  const Town* town = nullptr;  // What its ids refer to.
  MapId map{};
  std::variant<ActionStarted, ActionCompleted, PlanChanged, Left, Entered, Spoke, Conversation, Snapshot, DialogShown,
               Raised, SceneChanged, TaskEnded>
      what;
};

}  // namespace world_npc::executor
