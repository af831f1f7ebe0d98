#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/id_index.h"
#include "base/ids.h"
#include "language/phrases.h"

namespace world_npc {

// Something that residents may ask about. Only counts over topics leave a chat, never its words.
struct Topic {
  std::string id;
  std::string label;
  std::vector<std::string> keywords;
  std::vector<LocationId> locations;
};

class Topics {
 public:
  static constexpr std::size_t kMaxPerMessage = 4;

  explicit Topics(Language language = {}) : keywords_(std::move(language)) {}

  // False if the id is taken.
  bool add(Topic topic);

  [[nodiscard]] std::span<const Topic> all() const { return topics_; }
  [[nodiscard]] const Topic& operator[](TopicId id) const { return topics_[index(id)]; }
  [[nodiscard]] const IdIndex<TopicId>& ids() const { return ids_; }

  // The first few topics with a keyword in `text`, in any form. "fish" is found in "fishing", but not in
  // "selfish" or "fisherman"; Chinese keywords are found anywhere.
  [[nodiscard]] std::vector<TopicId> mentioned_in(std::string_view text) const;

 private:
  std::vector<Topic> topics_;
  IdIndex<TopicId> ids_;
  language::Phrases keywords_;
};

}  // namespace world_npc
