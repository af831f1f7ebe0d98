#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"

namespace world_npc {

// Finds the position that an author's text id has in a table. A copy shares the ids, and holds only its own changes.
template <class Id>
class IdIndex {
 public:
  // False if the text is taken.
  bool add(std::string_view text, Id id) {
    if (ids_.use_count() == 1 && changes_.empty()) return ids_->emplace(text, id).second;
    if (find(text)) return false;
    changes_[std::string(text)] = id;
    return true;
  }

  void remove(std::string_view text) { changes_[std::string(text)] = std::nullopt; }
  void reserve(std::size_t count) { ids_->reserve(count); }

  [[nodiscard]] std::optional<Id> find(std::string_view text) const {
    if (const auto changed = changes_.find(text); changed != changes_.end()) return changed->second;
    const auto found = ids_->find(text);
    return found == ids_->end() ? std::nullopt : std::optional(found->second);
  }

  // In no particular order.
  [[nodiscard]] std::vector<std::string_view> texts() const {
    std::vector<std::string_view> all;
    all.reserve(ids_->size());
    for (const auto& entry : *ids_) {
      if (!changes_.contains(entry.first)) all.emplace_back(entry.first);
    }
    for (const auto& [text, id] : changes_) {
      if (id) all.emplace_back(text);
    }
    return all;
  }

 private:
  std::shared_ptr<StringMap<Id>> ids_ = std::make_shared<StringMap<Id>>();
  std::map<std::string, std::optional<Id>, std::less<>> changes_;
};

}  // namespace world_npc
