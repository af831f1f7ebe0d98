#pragma once

#include <array>
#include <tuple>

#include "executor/commands.h"

// What a recording holds of each type: its name, then a key for each of its members, in order. Each command has its own
// in executor/commands.h. These, and the numbers of the enums, are the file format: add to them, and change none. A
// field that a recording lacks keeps its default.
namespace world_npc::recording {

template <class Value>
inline constexpr auto kShape = nullptr;

template <class Value>
  requires requires { Value::kRecorded; }
inline constexpr auto kShape<Value> = Value::kRecorded;

template <>
inline constexpr std::array kShape<Point>{"", "x", "y"};
template <>
inline constexpr std::array kShape<CalendarTime>{"", "ms"};
template <>
inline constexpr std::array kShape<Moment>{"", "instant", "reading"};
template <>
inline constexpr std::array kShape<Record>{"", "kind", "key", "value", "owner"};
template <>
inline constexpr std::array kShape<WorldFiles>{"", "main", "texts", "edits"};
template <>
inline constexpr std::array kShape<NpcEdit>{"", "id", "json"};
template <>
inline constexpr std::array kShape<Line>{"", "speaker", "text"};
template <>
inline constexpr std::array kShape<PlanDraft>{"", "goal", "entries"};
template <>
inline constexpr std::array kShape<PlanDraft::Entry>{"", "start", "end", "locationId", "kind", "title"};
template <>
inline constexpr std::array kShape<ActCall>{"", "name", "locationId", "minute", "args"};
template <>
inline constexpr std::array kShape<Notice>{"", "id", "text", "tags", "until", "mapId", "closes", "since"};
template <>
inline constexpr std::array kShape<Invitation>{"", "locationId", "start", "end", "hostId"};
template <>
inline constexpr std::array kShape<Happening>{"",      "id",     "text",    "importance", "spreads",
                                              "about", "liking", "invites", "witnesses"};
template <>
inline constexpr std::array kShape<executor::Speech>{"",          "userId",  "text",       "source",  "fallbackReason",
                                                     "requestId", "private", "incomplete", "emotion", "gesture",
                                                     "publicId"};
template <>
inline constexpr std::array kShape<executor::Options>{
    "",        "seed",       "hasModel", "replanCooldownMs", "socialEnabled", "socialCooldownMs", "smallAudience",
    "worldId", "largestTown"};
template <>
inline constexpr std::array kShape<executor::Start>{
    "", "town", "options", "stored", "now", "gameReading", "isCorrection", "skippedSeq", "timeScale"};

// If this fails to compile, a type has more members or fewer than its shape has keys.
template <std::size_t kKeys, class Value>
auto members_of(Value& value) {
#define WORLD_NPC_MEMBERS(count, ...) \
  if constexpr (kKeys == (count)) {   \
    auto& [__VA_ARGS__] = value;      \
    return std::tie(__VA_ARGS__);     \
  }
  WORLD_NPC_MEMBERS(1, a)
  WORLD_NPC_MEMBERS(2, a, b)
  WORLD_NPC_MEMBERS(3, a, b, c)
  WORLD_NPC_MEMBERS(4, a, b, c, d)
  WORLD_NPC_MEMBERS(5, a, b, c, d, e)
  WORLD_NPC_MEMBERS(6, a, b, c, d, e, f)
  WORLD_NPC_MEMBERS(7, a, b, c, d, e, f, g)
  WORLD_NPC_MEMBERS(8, a, b, c, d, e, f, g, h)
  WORLD_NPC_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  WORLD_NPC_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  WORLD_NPC_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  WORLD_NPC_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef WORLD_NPC_MEMBERS
  if constexpr (kKeys == 0) {
    static_assert(std::is_empty_v<Value>);
    return std::tie();
  }
}

// Its span of time is recorded as two fields.
template <std::size_t kKeys>
auto members_of(PlanDraft::Entry& entry) {
  auto& [time, location_id, kind, title] = entry;
  return std::tie(time.start, time.end, location_id, kind, title);
}

}  // namespace world_npc::recording
