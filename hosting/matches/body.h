#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fields.h"
#include "base/json_writer.h"
#include "base/refusal.h"
#include "director/terrain.h"

// Reading what a game sends about a match. Private to matches/.
namespace world_npc::matches {

// Such as enemies[3].position. It is spelled out only if something is wrong there.
struct Place {
  std::string_view list;
  std::size_t index = 0;
  std::string_view member;
};

// Read the fields, then ask check(). No body at all reads as {}.
class Body : private JsonProblems, public JsonFields {
 public:
  explicit Body(const Json& body);

  using JsonFields::array;
  using JsonFields::boolean;
  using JsonFields::integer;
  using JsonFields::number;

  double dt();
  // Lays the body's "rules" over these, and checks the result. Gives a warning for each unknown name.
  template <class AnyRules>
  std::vector<std::string> rules(AnyRules& rules);

  // Values inside lists. Each reports one that is missing or wrong.
  std::string id(const Json& value, const Place& place);
  director::Vec3 position(const Json& value, const Place& place);

  void reject(const Place& place, std::string_view fault);
  void reject(std::string message) { error({}, "invalid", std::move(message)); }
  // Refuses with the first problem.
  [[nodiscard]] Answer<> check() const;
};

// Text, or a number as text. Empty unless it is one line of 1 to 200 characters.
[[nodiscard]] std::string read_id(const Json& value);
// A finite number, which may be in quotes.
[[nodiscard]] std::optional<double> read_number(const Json& value);
[[nodiscard]] inline bool is_given(const Json& value) { return value.exists() && !value.is_null(); }

void write_position(JsonWriter& out, director::Vec3 position);

}  // namespace world_npc::matches
