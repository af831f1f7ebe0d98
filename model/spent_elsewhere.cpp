#include "model/spent_elsewhere.h"

#include "model/budget.h"

namespace world_npc::model {

void SpentElsewhere::set(std::int64_t utc_day, const std::string& key, std::int64_t tokens) {
  const std::scoped_lock lock(mutex_);
  if (utc_day < utc_day_) return;
  if (utc_day > utc_day_) {
    utc_day_ = utc_day;
    tokens_.clear();
    worlds_ = 0;
  }
  if (tokens_.insert_or_assign(key, tokens).second && key.starts_with(key_of_world(""))) ++worlds_;
}

std::int64_t SpentElsewhere::tokens(std::int64_t utc_day, const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tokens_.find(key);
  return utc_day == utc_day_ && found != tokens_.end() ? found->second : 0;
}

std::int64_t SpentElsewhere::worlds(std::int64_t utc_day) const {
  const std::scoped_lock lock(mutex_);
  return utc_day == utc_day_ ? worlds_ : 0;
}

}  // namespace world_npc::model
