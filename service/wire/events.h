#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json_writer.h"
#include "base/refusal.h"
#include "executor/events.h"

// What clients see, the same on every transport (docs/events.md).
namespace world_npc::wire {

[[nodiscard]] std::string to_json(const executor::Event& event);
// For a resident other than its owner, who must not learn the owner's id or the act.
[[nodiscard]] std::string to_json_for_strangers(executor::Event event);

void write_view(JsonWriter& out, const Town& town, const executor::View& view);
// The members that npc_plan_changed and the plan's own route share.
void write_plan_fields(JsonWriter& out, const Town& town, NpcId npc, const Plan& plan);
void write_clock_fields(JsonWriter& out, const executor::Pace& pace, CalendarTime time);
void write_meta(JsonWriter& out, std::string_view meta);
void write_error(JsonWriter& out, const Refusal& refusal);

[[nodiscard]] std::string speaking_json(std::string_view npc_id, std::string_view delta, std::string_view request_id);
[[nodiscard]] std::string interaction_error_json(const Refusal& refusal, std::string_view request_id);

[[nodiscard]] std::string errand_id(std::uint64_t number);
[[nodiscard]] std::optional<std::uint64_t> errand_number(std::string_view id);

// 2026-03-05T08:00
[[nodiscard]] inline std::string format_reading(CalendarTime time) {
  return format_date(time.date()) + "T" + format_minute(time.minute());
}

}  // namespace world_npc::wire
