#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"

namespace world_npc {

// Finds the position that an author's text id has in a table.
template <class Id>
class IdIndex {
 public:
  // False if the text is taken.
  bool add(std::string_view text, Id id) { return ids_.emplace(text, id).second; }
  void reserve(std::size_t count) { ids_.reserve(count); }

  [[nodiscard]] std::optional<Id> find(std::string_view text) const {
    const auto found = ids_.find(text);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
  }

  // In no particular order.
  [[nodiscard]] std::vector<std::string_view> texts() const {
    std::vector<std::string_view> all;
    all.reserve(ids_.size());
    for (const auto& entry : ids_) all.emplace_back(entry.first);
    return all;
  }

 private:
  StringMap<Id> ids_;
};

}  // namespace world_npc
