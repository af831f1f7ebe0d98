#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/geometry.h"
#include "town/briefs.h"
#include "town/plan.h"
#include "town/record.h"

namespace world_npc::executor {

// None if the two are too close to tell.
[[nodiscard]] inline std::optional<double> heading_towards(Point from, Point to) {
  return distance(from, to) > 0.1 ? std::optional(std::atan2(to.y - from.y, to.x - from.x)) : std::nullopt;
}

struct Perform {
  Point at;
  LocationId location = kNo<LocationId>;
  ActivityKind kind = ActivityKind::rest;
  Label title;
  std::optional<float> heading;  // In radians: 0 along +x, and pi/2 along +y. Only authored behavior sets one.

  friend bool operator==(const Perform&, const Perform&) = default;
};

struct Walk {
  std::vector<Point> path;  // On one map, covered at constant speed.
  std::string_view title;   // A literal. Only a member of a crowd gives one.
};

struct Transition {
  MapId from_map{};
  MapId to_map{};
  Point from;
  Point to;
};

// What a client draws.
struct Action {
  WorldTime started_at = 0;
  WorldTime ends_at = 0;     // kNever if only something else can end it.
  std::uint64_t errand = 0;  // The errand that it serves, if not 0.
  std::variant<Perform, Walk, Transition> what;

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&what);
  }

  // An NPC in transition is at the door that it went in by.
  [[nodiscard]] Point position_at(WorldTime time) const {
    if (const auto* perform = as<Perform>()) return perform->at;
    if (const auto* transition = as<Transition>()) return transition->from;
    if (time >= ends_at) return as<Walk>()->path.back();
    return along_path(as<Walk>()->path, fraction_at(time)).point;
  }

  [[nodiscard]] double fraction_at(WorldTime time) const {
    return time >= ends_at ? 1 : static_cast<double>(time - started_at) / static_cast<double>(ends_at - started_at);
  }
};

// One NPC, or one member of a crowd, at one moment.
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

// While midnight is being worked off, an NPC may still hold yesterday's plan.
[[nodiscard]] inline int minute_in(const Plan* plan, CalendarTime now) {
  return plan != nullptr && plan->date < now.date() ? kMinutesPerDay - 1 : now.minute();
}

// The view is of a present NPC with a plan. Where it has arrived, its activity is what it is really doing.
[[nodiscard]] inline Speaker speaker_of(const View& view) {
  Speaker speaker{view.npc, view.plan->goal, activity_at(view.plan->activities, view.minute), false, view.map};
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
  bool frozen = false;  // World time stands still, and the scale is 0.
};

struct Snapshot {
  std::string world_id;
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

// The world never gives `view`: it is for one resident, whose viewRadius the NPC crosses.
enum class Passage : std::uint8_t { transition, presence, reload, view };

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

// An act that has been carried out.
struct ActDone {
  std::string user_id;
  ActCall call;
  WorldTime at = 0;  // Of a `meet`.
};

struct Spoke {
  NpcId npc{};
  std::shared_ptr<const Speech> speech;
  std::shared_ptr<const ActDone> act;  // Null if there is none.
};

struct Acted {
  NpcId npc{};
  std::shared_ptr<const ActDone> act;
};

enum class Outcome : std::uint8_t { kept, missed, broken };

// It goes by text ids, since an edit that removes the NPC or the place breaks it.
struct Promise {
  std::string npc_id;
  std::string user_id;
  std::string location_id;
  CalendarTime at;
  bool is_private = false;  // It was made in a private reply.
};

struct PromiseEnded {
  std::shared_ptr<const Promise> promise;
  Outcome outcome{};
};

struct TimedLines {
  Source source = Source::fallback;
  bool is_filled_in = true;  // Small talk is filled in only if someone reads it.
  std::vector<Line> lines;
  std::vector<int> delays_ms;  // From the start to each line.
  int duration_ms = 0;
};

struct Conversation {
  std::array<NpcId, 2> npcs{};
  LocationId location{};
  Mentions mentions;
  std::shared_ptr<const TimedLines> spoken;
  std::shared_ptr<const Happening> told;  // Null unless the first passes one on.
};

// How one NPC came to know of a happening.
struct Learned {
  NpcId npc{};
  NpcId teller = kNo<NpcId>;  // None if it was seen, or the teller has left the world file.
  bool was_seen = false;
  std::shared_ptr<const Happening> happening;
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

// A dialog's or an act's `do` has raised an event. For backends alone.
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
               Raised, SceneChanged, TaskEnded, Acted, PromiseEnded, Learned>
      what;
};

enum class Audience : std::uint8_t {
  map,  // Everyone on its map, and backends.
  owner_and_backends,
  backends,
  owner,  // Not even the feed has it.
};

// Who may see an event, and what becomes of it.
struct EventPolicy {
  Audience audience;
  std::string_view owner;      // The resident that it is about, if any. Erasing all of theirs removes it.
  bool is_talk = false;        // Erasing only their talk removes it too.
  bool is_kept = false;        // Stored with its cause, since a game must not miss it.
  bool is_taken_back = false;  // Never let out if its cause could not be stored.
};

// The owner is a view into the event.
[[nodiscard]] EventPolicy policy_of(const Event& event);

// The model is asked to word this, and EncounterWritten is the answer.
struct EncounterJob {
  std::uint64_t ticket = 0;
  EncounterBrief brief;
};

// What the world has produced since it was last asked.
struct Output {
  std::vector<Event> events;
  std::vector<Record> writes;
  std::vector<Record> undo;  // What the writes replaced, in the same order.
  std::vector<EncounterJob> encounter_jobs;
  std::vector<std::shared_ptr<const Town>> retired_towns;  // Keeps Event::town valid across a reload.
  std::vector<std::shared_ptr<const void>> litter;         // Large, and of no more use: for another thread to free.

  void clear() {
    events.clear();
    if (events.capacity() > 1 << 14) events.shrink_to_fit();  // After a burst.
    writes.clear();
    undo.clear();
    encounter_jobs.clear();
    retired_towns.clear();
    litter.clear();
  }
};

}  // namespace world_npc::executor
