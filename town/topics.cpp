#include "town/topics.h"

namespace world_npc {

bool Topics::add(Topic topic) {
  if (!ids_.add(topic.id, id_at<TopicId>(topics_.size()))) return false;
  for (const std::string& keyword : topic.keywords) keywords_.add(keyword, static_cast<std::uint32_t>(topics_.size()));
  topics_.push_back(std::move(topic));
  return true;
}

std::vector<TopicId> Topics::mentioned_in(std::string_view text) const {
  std::vector<TopicId> found;
  for (const std::uint32_t position : keywords_.find_in(text, kMaxPerMessage))
    found.push_back(id_at<TopicId>(position));
  return found;
}

}  // namespace world_npc
