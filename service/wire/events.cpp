#include "service/wire/events.h"

#include <cctype>
#include <charconv>
#include <cmath>

#include "base/overloaded.h"
#include "base/text.h"
#include "dialogue/small_talk.h"
#include "service/wire/scenes.h"
#include "service/wire/society.h"

namespace world_npc::wire {
namespace {

using namespace executor;

constexpr std::string_view kErrandPrefix = "errand_";

JsonWriter& write_point_fields(JsonWriter& out, Point at) { return out.field("x", at.x).field("y", at.y); }

void write_action(JsonWriter& out, const Town& town, const Action& action) {
  const auto write_door = [&](std::string_view key, MapId map, Point at) {
    write_point_fields(out.key(key).begin_object().field("mapId", town.graph.map(map).id), at).end_object();
  };
  out.begin_object();
  std::visit(Overloaded{[&](const Walk& walk) {
                          out.field("kind", "walk").array_field("path", walk.path);
                          if (!walk.title.empty()) out.field("title", walk.title);
                        },
                        [&](const Transition& transition) {
                          out.field("kind", "transition");
                          write_door("from", transition.from_map, transition.from);
                          write_door("to", transition.to_map, transition.to);
                        },
                        [&](const Perform& perform) {
                          write_point_fields(out.field("kind", "perform"), perform.at).key("locationId");
                          perform.location == kNo<LocationId> ? out.null()
                                                              : out.value(town.location(perform.location).id);
                          out.field("activityKind", name_of(perform.kind)).field("title", perform.title.view());
                          if (perform.heading) out.field("heading", std::round(*perform.heading * 1000.0) / 1000);
                        }},
             action.what);
  out.field("startedAt", action.started_at).field("endsAt", action.ends_at);
  if (action.errand != 0) out.field("errandId", errand_id(action.errand));
  out.end_object();
}

void write_activity(JsonWriter& out, const Town& town, const Activity& activity) {
  out.begin_object().field("start", format_minute(activity.time.start)).field("end", format_minute(activity.time.end));
  if (activity.location == kNo<LocationId>) {
    out.key("locationId").null().key("locationName").null();
  } else {
    const Location& place = town.location(activity.location);
    out.field("locationId", place.id).field("locationName", place.name);
  }
  out.field("kind", name_of(activity.kind)).field("title", activity.title.view()).end_object();
}

void write_act(JsonWriter& out, const ActDone& act) {
  out.begin_object().field("name", act.call.name);
  if (!act.call.location_id.empty()) out.field("locationId", act.call.location_id);
  if (act_kind_named(act.call.name) == ActKind::meet) out.field("at", act.at);
  for (const auto& [name, choice] : act.call.args) out.field(name, choice);
  out.end_object();
}

class EventWriter {
 public:
  explicit EventWriter(const Event& event) : event_(event), town_(*event.town) {}

  std::string write() {
    std::visit(*this, event_.what);
    return out_.end_object().take();
  }

  void operator()(const Snapshot& snapshot) {
    write_clock_fields(begin("npc_snapshot").field("worldId", snapshot.world_id), snapshot.pace, snapshot.time);
    out_.key("npcs").begin_array();
    for (const View& view : snapshot.npcs) write_view(out_, town_, view);
    out_.end_array();
  }

  void operator()(const PlanChanged& change) {
    write_plan_fields(begin("npc_plan_changed"), town_, change.npc, *change.plan);
  }

  void operator()(const ActionStarted& start) {
    write_action(begin("npc_action_started", start.npc).field("version", start.version).key("action"), town_,
                 start.action);
  }

  void operator()(const ActionCompleted& end) {
    begin("npc_action_completed", end.npc).field("version", end.version);
    write_point_fields(out_.field("outcome", end.interrupted ? "interrupted" : "done"), end.at);
  }

  void operator()(const Left& left) { begin("npc_left", left.npc).field("reason", name_of(left.reason)); }

  void operator()(const Entered& entered) {
    begin("npc_entered", entered.view->npc).field("reason", name_of(entered.reason));
    write_view(out_.key("npc"), town_, *entered.view);
  }

  void operator()(const Spoke& spoke) {
    const Speech& speech = *spoke.speech;
    begin("npc_spoke", spoke.npc).field_or_null("targetUserId", speech.user_id).field("text", speech.text);
    out_.field_or_null("emotion", speech.emotion).field_or_null("gesture", speech.gesture);
    out_.field("source", world_npc::name_of(speech.source)).field_or_null("fallbackReason", speech.fallback_reason);
    out_.field_or_null("requestId", speech.request_id).field("private", speech.is_private);
    if (speech.incomplete) out_.field("incomplete", true);
    out_.key("act");
    spoke.act ? write_act(out_, *spoke.act) : void(out_.null());
  }

  void operator()(const Acted& acted) {
    write_act(begin("npc_acted", acted.npc).field("userId", acted.act->user_id).key("act"), *acted.act);
  }

  void operator()(const PromiseEnded& ended) {
    const Promise& promise = *ended.promise;
    begin("npc_promise")
        .field("npcId", promise.npc_id)
        .field("userId", promise.user_id)
        .field("locationId", promise.location_id);
    out_.field("outcome", std::array{"kept", "missed", "broken"}[index(ended.outcome)]);
  }

  void operator()(const Conversation& talk) {
    const TimedLines& spoken = *talk.spoken;
    begin("npc_conversation").key("npcIds").begin_array();
    for (const NpcId npc : talk.npcs) out_.value(town_.npc(npc).id);
    out_.end_array()
        .field("locationId", town_.location(talk.location).id)
        .field("source", world_npc::name_of(spoken.source));
    out_.key("lines").begin_array();
    for (std::size_t i = 0; i < spoken.lines.size(); ++i) {
      const Line& line = spoken.lines[i];
      out_.begin_object().field("npcId", town_.npc(talk.npcs[line.speaker]).id);
      out_.field("text", spoken.is_filled_in
                             ? line.text
                             : dialogue::fill_small_talk(line, town_, talk.npcs, talk.location, talk.mentions));
      out_.field("delayMs", spoken.delays_ms[i]).end_object();
    }
    out_.end_array();
  }

  void operator()(const Learned& learned) {
    write_source_fields(begin("npc_learned", learned.npc).field("happeningId", learned.happening->id), town_, learned);
  }

  void operator()(const DialogShown& shown) {
    const DialogRecord& record = *shown.record;
    begin("npc_dialog", shown.npc).field("targetUserId", record.user_id).field("speaker", record.speaker);
    out_.field("title", record.title).field("node", record.node).field_or_null("line", record.line);
    out_.key("choices").begin_array();
    for (int number = 0; const std::string& text : record.choices)
      out_.begin_object().field("choice", ++number).field("text", text).end_object();
    out_.end_array().field("ends", record.choices.empty()).field("entered", record.entered);
    out_.field_or_null("closed", record.closing ? name_of(*record.closing) : "")
        .field_or_null("requestId", record.request_id);
  }

  void operator()(const Raised& raised) {
    const Signal& signal = *raised.signal;
    begin("npc_dialog_event", raised.npc)
        .field("name", signal.name)
        .field("userId", signal.user_id)
        .field("node", signal.node);
  }

  void operator()(const SceneChanged& change) {
    begin(event_type(*change.news));
    // A reload that takes the scene away is told of too.
    if (town_.scenes.contains(event_.map)) write_news_fields(out_, *town_.scenes.at(event_.map), *change.news);
  }

  void operator()(const TaskEnded& ended) {
    const TaskEnding& ending = *ended.ending;
    begin("task_ended").field("userId", ending.user_id).field("kind", ending.kind).field("taskId", ending.task_id);
    out_.field("outcome", ending.is_done ? "done" : "refunded");
  }

 private:
  static std::string_view name_of(Closing reason) {
    return std::array{"end", "quit", "left", "interrupted", "reload", "idle"}[index(reason)];
  }
  static std::string_view name_of(Passage reason) {
    return std::array{"transition", "presence", "reload", "view"}[index(reason)];
  }

  JsonWriter& begin(std::string_view type) {
    out_.begin_object().field("type", type).field("seq", event_.seq).field("at", event_.at);
    return out_.field("mapId", town_.graph.map(event_.map).id);
  }
  JsonWriter& begin(std::string_view type, NpcId npc) { return begin(type).field("npcId", town_.id_of(npc)); }

  const Event& event_;
  const Town& town_;
  JsonWriter out_;
};

// What is left of an id however it was escaped or cased.
std::string letters_and_digits(std::string_view id) {
  std::string kept;
  for (std::size_t at = 0; at < id.size(); at += id[at] == '%' ? 3 : 1) {
    if (std::isalnum(static_cast<unsigned char>(id[at])) != 0) kept += id[at];
  }
  return ascii_lower(kept);
}

}  // namespace

std::string to_json(const Event& event) { return EventWriter(event).write(); }

std::string to_json_for_strangers(Event event) {
  if (auto* spoke = std::get_if<Spoke>(&event.what)) {
    Speech speech = *spoke->speech;
    // A game may well make a request's id from the user's.
    if (letters_and_digits(speech.request_id).find(letters_and_digits(speech.user_id)) != std::string::npos)
      speech.request_id.clear();
    speech.user_id = speech.public_id;
    *spoke = {spoke->npc, std::make_shared<const Speech>(std::move(speech))};
  }
  return to_json(event);
}

void write_view(JsonWriter& out, const Town& town, const View& view) {
  out.begin_object().field("npcId", town.id_of(view.npc));
  if (is_member(view.npc)) {
    const CrowdMember& member = town.member(view.npc);
    out.field("name", member.name).field("role", "").field("object", member.object);
    out.field("gait", member.hops ? "hop" : "walk");
  } else {
    out.field("name", town.npc(view.npc).name).field("role", town.npc(view.npc).role);
  }
  out.field("present", view.present);
  if (view.present) {
    write_point_fields(out.field("mapId", town.graph.map(view.map).id), view.at).field("version", view.version);
    out.field("dailyGoal", view.plan->goal.view()).field("planSource", name_of(view.plan->source));
    write_activity(out.key("currentActivity"), town, activity_at(view.plan->activities, view.minute));
    write_action(out.key("activeAction"), town, view.action);
  } else {
    for (const char* key :
         {"mapId", "x", "y", "version", "dailyGoal", "planSource", "currentActivity", "activeAction"}) {
      out.key(key).null();
    }
  }
  write_meta(out, is_member(view.npc) ? "" : town.npc(view.npc).meta.view());
  out.end_object();
}

void write_plan_fields(JsonWriter& out, const Town& town, NpcId npc, const Plan& plan) {
  out.field("npcId", town.npc(npc).id).field("date", format_date(plan.date)).field("planSource", name_of(plan.source));
  out.field("reused", plan.is_reused).field("dailyGoal", plan.goal.view()).key("activities").begin_array();
  for (const Activity& activity : plan.activities) write_activity(out, town, activity);
  out.end_array();
}

void write_clock_fields(JsonWriter& out, const Pace& pace, CalendarTime time) {
  out.field("timeScale", pace.time_scale)
      .field("dayLengthMinutes", pace.day_length_minutes)
      .field("paused", pace.paused)
      .field("frozen", pace.frozen);
  out.field("date", format_date(time.date())).field("time", format_minute(time.minute()));
  out.field("timeMs", time.ms - CalendarTime::at(time.date(), 0).ms);
}

void write_meta(JsonWriter& out, std::string_view meta) {
  meta.empty() ? out.key("meta").null() : out.key("meta").raw(meta);
}

void write_error(JsonWriter& out, const Refusal& refusal) {
  out.key("error").begin_object().field("code", refusal.code.name).field("message", refusal.message).end_object();
}

std::string speaking_json(std::string_view npc_id, std::string_view delta, std::string_view request_id) {
  JsonWriter out;
  out.begin_object().field("type", "npc_speaking").field("npcId", npc_id).field("delta", delta);
  return out.field_or_null("requestId", request_id).end_object().take();
}

std::string interaction_error_json(const Refusal& refusal, std::string_view request_id) {
  JsonWriter out;
  out.begin_object().field("type", "npc_interaction_error").field("code", refusal.code.name);
  return out.field("message", refusal.message).field_or_null("requestId", request_id).end_object().take();
}

std::string errand_id(std::uint64_t number) { return std::string(kErrandPrefix) + std::to_string(number); }

std::optional<std::uint64_t> errand_number(std::string_view id) {
  std::uint64_t number = 0;
  if (id.starts_with(kErrandPrefix)) std::from_chars(id.begin() + kErrandPrefix.size(), id.end(), number);
  return errand_id(number) == id ? std::optional(number) : std::nullopt;
}

}  // namespace world_npc::wire
