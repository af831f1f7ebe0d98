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
  title_gathering,
  title_morning_work,
  title_afternoon_work,
  title_company,
  title_pastime,
  title_evening,
  goal_workday,
  goal_free_day,
  goal_routine,
  goal_gathering,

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

  line_saw_bad,  // These four are of what the resident has done.
  line_heard_bad,
  line_saw_good,
  line_heard_good,
  line_news,

  line_joined,
  player_in_line,  // These two stand for a resident who has given no name.
  player_in_dialog,
  player_in_news,  // For a resident whom others talk about.
};
inline constexpr std::size_t kTextCount = index(Text::player_in_news) + 1;

enum class Subject { work, eat, other, curt, saw, heard, invitation };
inline constexpr std::size_t kSubjectCount = index(Subject::invitation) + 1;
// Lines that two NPCs say in turn.
using Exchange = std::vector<std::string>;

inline constexpr std::array<std::string_view, 4> kStockLineValues{"npc", "player", "place", "activity"};
inline constexpr std::array<std::string_view, 5> kSmallTalkValues{"other", "place", "earlier", "next", "friend"};

// All that a player may see which neither a model nor the world's author wrote.
class Strings {
 public:
  static constexpr std::size_t kMaxChoices = 256;

  // Null if that language has none.
  [[nodiscard]] static const Strings* built_in(const Language& language);

  // Never empty.
  [[nodiscard]] const std::vector<Label>& choices(Text key) const { return texts_[index(key)]; }
  [[nodiscard]] const Label& operator[](Text key) const { return choices(key).front(); }
  [[nodiscard]] const std::vector<Exchange>& small_talk(Subject key) const { return small_talk_[index(key)]; }

  // Replaces the keys that the object has.
  void read(const Json& object, JsonProblems& problems);

 private:
  Strings() = default;

  std::array<std::vector<Label>, kTextCount> texts_;
  std::array<std::vector<Exchange>, kSubjectCount> small_talk_;
};

// From an array of lines.
[[nodiscard]] Exchange read_exchange(const Json& array, std::span<const std::string_view> values,
                                     JsonProblems& problems);

}  // namespace world_npc::language
