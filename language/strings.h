#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/json_fields.h"
#include "base/label.h"
#include "language/language.h"

namespace world_npc::language {

// Each key of strings/*.json that holds a text, or a list to choose from.
enum class Text {
  // One for each kind of activity, in their order.
  title_work,
  title_eat,
  title_social,
  title_leisure,
  title_rest,
  title_sleep,
  title_talk,

  title_at_home,
  title_waiting,  // Somewhere else, because home is closed.
  title_breakfast,
  title_lunch,
  title_dinner,
  title_patrol,
  title_post,
  title_follow,
  title_lead,
  title_meet,
  title_morning_work,
  title_afternoon_work,
  title_company,
  title_pastime,
  title_evening,
  goal_workday,
  goal_free_day,
  goal_routine,

  // One for each situation of a stock line, in their order.
  line_work,
  line_eat,
  line_social,
  line_leisure,
  line_rest,
  line_sleep,
  line_walking,
  line_stranger,
  line_known,

  line_joined,
  player_in_line,  // These two stand for a resident who has given no name.
  player_in_dialog,
};
inline constexpr std::size_t kTextCount = index(Text::player_in_dialog) + 1;

enum class SmallTalk { work, eat, other };
// Lines that two NPCs say in turn.
using Exchange = std::vector<std::string>;

inline constexpr std::array<std::string_view, 4> kStockLineValues{"npc", "player", "place", "activity"};

// All that a player may see which neither a model nor the world's author wrote.
class Strings {
 public:
  static constexpr std::size_t kMaxChoices = 256;

  // Null if that language has none.
  [[nodiscard]] static const Strings* built_in(const Language& language);

  // Never empty.
  [[nodiscard]] const std::vector<Label>& choices(Text key) const { return texts_[index(key)]; }
  [[nodiscard]] const Label& operator[](Text key) const { return choices(key).front(); }
  [[nodiscard]] const std::vector<Exchange>& small_talk(SmallTalk key) const { return small_talk_[index(key)]; }

  // Replaces the keys that the object has.
  void read(const Json& object, JsonProblems& problems);

 private:
  Strings() = default;

  std::array<std::vector<Label>, kTextCount> texts_;
  std::array<std::vector<Exchange>, 3> small_talk_;
};

// From an array of arrays of lines, which may hold {other} and {place}.
[[nodiscard]] std::vector<Exchange> read_exchanges(const Json& array, JsonProblems& problems);

}  // namespace world_npc::language
