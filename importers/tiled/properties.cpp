#include "importers/tiled/properties.h"

namespace world_npc::tiled {

Properties::Properties(Table own) {
  if (!own.empty()) tables_.push_back(std::make_shared<const Table>(std::move(own)));
}

Properties Properties::over(const Properties& base) const {
  Properties both = *this;
  both.tables_.insert(both.tables_.end(), base.tables_.begin(), base.tables_.end());
  return both;
}

const Property& Properties::operator[](std::string_view name) const {
  static const Property unset;
  for (const auto& table : tables_) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return unset;
}

}  // namespace world_npc::tiled
