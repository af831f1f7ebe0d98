#pragma once

#include <optional>
#include <string>

#include "base/json_fields.h"
#include "base/time_zone.h"
#include "service/api/route.h"

namespace world_npc::executor {
class World;
}

// Reading a call's body and query. Private to api/.
namespace world_npc::api {

inline constexpr std::size_t kMaxIdCharacters = 200;

// A JSON object in a request. Read the fields, then ask check().
class Input : private JsonProblems, public JsonFields {
 public:
  // A missing value reads as {}.
  explicit Input(const Json& object, std::string_view what = "the body");

  using JsonFields::array;
  using JsonFields::boolean;
  using JsonFields::integer;
  using JsonFields::number;
  using JsonFields::point;
  using JsonFields::text;
  using JsonFields::word;

  // Text or a number, on one line. Empty if left out.
  std::string id(std::string_view key);
  std::vector<Point> points(std::string_view key, std::size_t most);
  // ISO 8601 or Unix milliseconds.
  std::optional<Moment> moment(std::string_view key, const TimeZone& zone);
  void reject(std::string message) { error({}, "invalid", std::move(message)); }

  // Refuses with the first problem.
  [[nodiscard]] Answer<> check() const;
};

// Empty if it was left out.
[[nodiscard]] std::string_view query_text(const Call& call, std::string_view name);
[[nodiscard]] Answer<std::int64_t> query_integer(const Call& call, std::string_view name, std::int64_t min,
                                                 std::int64_t max, std::int64_t otherwise);

[[nodiscard]] Answer<bool> query_switch(const Call& call, std::string_view name);  // False if it was left out.

// For a name that the game gives to something new, and that every client must be able to put in a path.
[[nodiscard]] Answer<> check_new_id(std::string_view id, std::string_view what);

// The resident that a call is for: the one named, whom only they or a backend may name, or else the caller.
[[nodiscard]] Answer<std::string> acting_resident(const Call& call, std::string_view named);
// The map in the path, which a resident must be on.
[[nodiscard]] Answer<MapId> visible_map(const executor::World& world, const Call& call);

}  // namespace world_npc::api

// Returns the refusal, if `answer` is one.
#define WORLD_NPC_TRY(answer)                                             \
  do {                                                                    \
    if (const auto& tried = (answer); !tried) return fail(tried.error()); \
  } while (false)
