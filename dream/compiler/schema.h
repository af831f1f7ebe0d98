#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The keywords and fields of the language, as tables.
namespace world_npc::dream {

// The kinds of block, as bits so that a keyword can list where it may stand.
enum Block : unsigned {
  kNoBlock = 0,
  kTop = 1U << 0,
  kObject = 1U << 1,
  kVisual = 1U << 2,
  kVoxels = 1U << 3,
  kRoute = 1U << 4,
  kBehavior = 1U << 5,
  kState = 1U << 6,
  kEconomy = 1U << 7,
  kMarket = 1U << 8,
  kWork = 1U << 9,
  kOutline = 1U << 10,
  kInterior = 1U << 11,
  kSport = 1U << 12,
  kScenario = 1U << 13,
  kGesture = 1U << 14,
};

enum class Shape {
  number,
  numbers,  // `count` of them; any number when that is 0.
  points,
  text,  // Of `low` to `high` characters.
  flag,
  colour,
  word,       // One of `words`.
  word_list,  // Each one of `words`.
  name,       // Of something that a later stage looks up or, if `words` is set, of a top-level statement of that kind.
  names,
  point_or_name,
  mode,     // A call of one of `words`.
  carried,  // Anything.
};

struct Field {
  static constexpr double kAny = std::numeric_limits<double>::infinity();

  std::string_view name;
  Shape shape = Shape::carried;
  bool is_required = true;
  bool is_whole = false;
  double low = -kAny;
  double high = kAny;
  std::size_t count = 0;
  std::string_view words;  // With spaces between.
};

enum class Naming { named, once, repeated };

enum class Use {
  run,
  carried,  // Takes any fields.
};

struct Keyword {
  std::string_view name;
  unsigned in = kTop;
  std::span<const Field> fields;
  Block opens = kNoBlock;
  Naming naming = Naming::named;
  Use use = Use::run;
  std::string_view carried_fields;  // With spaces between.
};

[[nodiscard]] std::span<const Keyword> keywords();
// For bounce, break, topple, walk and roam.
[[nodiscard]] std::span<const Field> mode_fields(std::string_view mode);
[[nodiscard]] const Field* find_field(std::span<const Field> fields, std::string_view name);

[[nodiscard]] std::vector<std::string_view> split_words(std::string_view words);
[[nodiscard]] bool has_word(std::string_view words, std::string_view word);

// What a field takes, for an error: "a whole number from 0 to 32".
[[nodiscard]] std::string describe(const Field& field);

}  // namespace world_npc::dream
