// The worlds of one node among several.

#include <fmt/format.h>

#include "base/log.h"
#include "base/text.h"
#include "hosting/worlds.h"

namespace world_npc::hosting {

std::optional<Node> Worlds::owner_elsewhere(const std::string& id, bool trusts_cache) {
  if (is_awake_here(id)) return std::nullopt;
  const auto find_state = [&] { return registry_.find(id).value_or(std::nullopt).value_or(WorldEntry()).file; };
  return lent_.fleet->place_of(id, find_state, trusts_cache);
}

void Worlds::follow_the_fleet() {
  if (const auto count = registry_.count()) counts_.all = *count;
  const std::scoped_lock lock(stamps_mutex_);
  for (const auto& [name, stamp] : registry_.template_stamps().value_or(Registry::Stamps())) {
    if (std::exchange(stamps_[name], stamp) == stamp) continue;
    if (const config::LoadedWorld loaded = reload_template(name, ""); !loaded.town) {
      log::error(fmt::format("another node has reloaded the template {}, but here it stays as it was: {}",
                             in_quotes(name), one_line(to_string(loaded.problems))));
    }
  }
}

void Worlds::hand_over() {
  for_all_slots_at_once([&](const std::string& id, Slot& /*slot*/) {
    if (Held held(*this, id); held->world) close(held, changing_hands());
  });
}

}  // namespace world_npc::hosting
