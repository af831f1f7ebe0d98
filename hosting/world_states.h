#pragma once

#include "hosting/fleet.h"
#include "hosting/registry.h"

namespace world_npc::hosting {

// Where each world's state is kept: in a file of its own, or in the fleet's database. Safe from any thread.
class WorldStates {
 public:
  using Opened = Answer<std::unique_ptr<storage::Store>>;

  // These must outlive what is made.
  [[nodiscard]] static std::unique_ptr<WorldStates> in_files(Registry& registry, Workers& storage_threads);
  [[nodiscard]] static std::unique_ptr<WorldStates> in_database(Registry& registry, Fleet& fleet);

  virtual ~WorldStates() = default;

  [[nodiscard]] virtual std::string name_of(const WorldEntry& entry) const = 0;  // For messages.
  // An empty one, which is litter until the registry has its world.
  [[nodiscard]] virtual Opened create(const WorldEntry& entry) = 0;
  [[nodiscard]] virtual Opened open(const WorldEntry& entry) = 0;
  // Keeps the other nodes from waking a sleeping world, for as long as what it gives is held. That may be null.
  [[nodiscard]] virtual Opened reserve(const WorldEntry& entry) = 0;
  // What cannot be removed now stays on the registry's list.
  virtual void clear_litter(const std::string& file) = 0;
};

}  // namespace world_npc::hosting
