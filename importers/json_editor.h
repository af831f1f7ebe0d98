#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace world_npc::importers {

// As a person would write them in a world file.
[[nodiscard]] std::string json_text(std::string_view text);
[[nodiscard]] std::string json_list(const std::vector<std::string>& texts);

// Changes parts of a JSON file, and leaves the rest as its author wrote it, comments and layout included.
// Each Json given to it must come from parsing that same text, and no two changes may overlap.
class JsonEditor {
 public:
  explicit JsonEditor(std::string text);

  // Replaces a member's value, or adds the member. `object` is not empty.
  void set(const Json& object, std::string_view key, const std::string& value);
  // Adds items at the end of an array that is a member of `object`, one to a line, and adds the array if need be.
  void append(const Json& object, std::string_view key, const std::vector<std::string>& items);

  [[nodiscard]] std::string result() const;

 private:
  struct Change {
    std::size_t end = 0;
    std::string text;
  };

  [[nodiscard]] std::size_t start_of(const Json& value) const;
  [[nodiscard]] std::size_t end_of(const Json& value) const;

  std::string text_;
  std::vector<std::size_t> line_starts_{0};
  std::multimap<std::size_t, Change> changes_;
};

}  // namespace world_npc::importers
