#pragma once

#include <string_view>
#include <tuple>

#include "executor/world.h"

// What a recording holds of each type. These names, and the numbers of the enums, are the file format: add to them,
// and change none. A field that a recording lacks keeps its default.
namespace world_npc::recording {

// A name, then each field's key and the field itself in turn.
template <class... Parts>
auto shape(std::string_view name, Parts&&... parts) {
  return std::pair(name, std::forward_as_tuple(parts...));
}

inline auto shape_of(Point& v) { return shape("", "x", v.x, "y", v.y); }
inline auto shape_of(CalendarTime& v) { return shape("", "ms", v.ms); }
inline auto shape_of(Moment& v) { return shape("", "instant", v.instant, "reading", v.reading); }
inline auto shape_of(Record& v) { return shape("", "kind", v.kind, "key", v.key, "value", v.value, "owner", v.owner); }
inline auto shape_of(WorldFiles& v) { return shape("", "main", v.main, "texts", v.texts); }
inline auto shape_of(Line& v) { return shape("", "speaker", v.speaker, "text", v.text); }
inline auto shape_of(PlanDraft& v) { return shape("", "goal", v.goal, "entries", v.entries); }
inline auto shape_of(PlanDraft::Entry& v) {
  return shape("", "start", v.time.start, "end", v.time.end, "locationId", v.location_id, "kind", v.kind, "title",
               v.title);
}
inline auto shape_of(Notice& v) {
  return shape("", "id", v.id, "text", v.text, "tags", v.tags, "until", v.until, "mapId", v.map_id, "closes", v.closes,
               "since", v.since);
}
inline auto shape_of(executor::Speech& v) {
  return shape("", "userId", v.user_id, "text", v.text, "source", v.source, "fallbackReason", v.fallback_reason,
               "requestId", v.request_id, "private", v.is_private, "incomplete", v.incomplete, "emotion", v.emotion,
               "gesture", v.gesture, "publicId", v.public_id);
}
inline auto shape_of(executor::Options& v) {
  return shape("", "seed", v.seed, "hasModel", v.has_model, "replanCooldownMs", v.replan_cooldown_ms, "socialEnabled",
               v.social_enabled, "socialCooldownMs", v.social_cooldown_ms, "smallAudience", v.small_audience);
}
inline auto shape_of(executor::Start& v) {
  return shape("", "options", v.options, "now", v.now, "gameReading", v.game_reading, "timeScale", v.time_scale,
               "isCorrection", v.is_correction, "skippedSeq", v.skipped_seq, "stored", v.stored, "town", v.town);
}

// The commands.

inline auto shape_of(executor::Jump& v) { return shape("jump", "to", v.to, "isCorrection", v.is_correction); }
inline auto shape_of(executor::SkipTo& v) { return shape("skip_to", "to", v.to); }
inline auto shape_of(executor::SetPaused& v) { return shape("set_paused", "paused", v.paused); }
inline auto shape_of(executor::SetTimeScale& v) { return shape("set_time_scale", "scale", v.scale); }
inline auto shape_of(executor::SaveClock& /*v*/) { return shape("save_clock"); }
inline auto shape_of(executor::PostNotice& v) { return shape("post_notice", "notice", v.notice); }
inline auto shape_of(executor::LiftNotice& v) { return shape("lift_notice", "id", v.id); }
inline auto shape_of(executor::SendOnErrand& v) {
  return shape("send_on_errand", "npcId", v.npc_id, "locationId", v.location_id, "title", v.title, "kind", v.kind,
               "minutes", v.minutes);
}
inline auto shape_of(executor::CancelErrand& v) {
  return shape("cancel_errand", "npcId", v.npc_id, "errand", v.errand);
}
inline auto shape_of(executor::SetNpcPresence& v) {
  return shape("set_npc_presence", "npcId", v.npc_id, "present", v.present, "locationId", v.location_id);
}
inline auto shape_of(executor::Reload& v) { return shape("reload", "town", v.town); }
inline auto shape_of(executor::Undo& v) { return shape("undo", "records", v.records); }
inline auto shape_of(executor::PlaceResident& v) {
  return shape("place_resident", "userId", v.user_id, "mapId", v.map_id, "at", v.at, "name", v.name, "language",
               v.language, "publicId", v.public_id);
}
inline auto shape_of(executor::RemoveResident& v) { return shape("remove_resident", "userId", v.user_id); }
inline auto shape_of(executor::LoadResident& v) {
  return shape("load_resident", "userId", v.user_id, "records", v.records);
}
inline auto shape_of(executor::UnloadResidents& v) { return shape("unload_residents", "userIds", v.user_ids); }
inline auto shape_of(executor::BeginChat& v) {
  return shape("begin_chat", "npcId", v.npc_id, "userId", v.user_id, "topicIds", v.topic_ids);
}
inline auto shape_of(executor::EndChat& v) { return shape("end_chat", "npcId", v.npc_id, "userId", v.user_id); }
inline auto shape_of(executor::Speak& v) { return shape("speak", "npcId", v.npc_id, "speech", v.speech); }
inline auto shape_of(executor::Press& v) {
  return shape("press", "npcId", v.npc_id, "userId", v.user_id, "requestId", v.request_id, "private", v.is_private,
               "patienceMs", v.patience_ms);
}
inline auto shape_of(executor::Choose& v) {
  return shape("choose", "npcId", v.npc_id, "userId", v.user_id, "choice", v.choice, "entered", v.entered, "requestId",
               v.request_id);
}
inline auto shape_of(executor::EndDialog& v) { return shape("end_dialog", "userId", v.user_id, "reason", v.reason); }
inline auto shape_of(executor::AdjustAccount& v) {
  return shape("adjust_account", "userId", v.user_id, "credits", v.credits, "goods", v.goods);
}
inline auto shape_of(executor::EraseBelongings& v) { return shape("erase_belongings", "userId", v.user_id); }
inline auto shape_of(executor::Drive& v) {
  return shape("drive", "mapId", v.map_id, "from", v.from, "to", v.to, "velocity", v.velocity, "radius", v.radius,
               "height", v.height);
}
inline auto shape_of(executor::Trade& v) {
  return shape("trade", "userId", v.user_id, "action", v.action, "market", v.market, "good", v.good, "task", v.task,
               "npcId", v.npc_id);
}
inline auto shape_of(executor::Respawn& v) { return shape("respawn", "mapId", v.map_id, "userId", v.user_id); }
inline auto shape_of(executor::StartOver& v) { return shape("start_over", "mapId", v.map_id); }
inline auto shape_of(executor::TakePlanJob& /*v*/) { return shape("take_plan_job"); }
inline auto shape_of(executor::PlanAnswered& v) {
  return shape("plan_answered", "npcId", v.npc_id, "ticket", v.ticket, "draft", v.draft);
}
inline auto shape_of(executor::PlanFailed& v) {
  return shape("plan_failed", "npcId", v.npc_id, "ticket", v.ticket, "reason", v.reason, "mayRetry", v.may_retry);
}
inline auto shape_of(executor::RetryPlans& v) { return shape("retry_plans", "count", v.count); }
inline auto shape_of(executor::EncounterWritten& v) {
  return shape("encounter_written", "ticket", v.ticket, "lines", v.lines);
}

}  // namespace world_npc::recording
