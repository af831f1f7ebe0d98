#pragma once

#include "hosting/fleet.h"

namespace world_npc::matches {
class Matches;
struct Options;
}  // namespace world_npc::matches

namespace world_npc::hosting {

// The matches that belong to no world. In a fleet they have one owner, as a world has. Safe from any thread.
class RootMatches {
 public:
  // `store` is null if they are not kept. With a fleet they are claimed when first asked for, and it is not used.
  // All must outlive this. The error is a sentence for the user.
  [[nodiscard]] static Result<std::unique_ptr<RootMatches>> open(const matches::Options& options, storage::Store* store,
                                                                 Fleet* fleet);

  [[nodiscard]] Answer<std::shared_ptr<matches::Matches>> use();
  [[nodiscard]] std::optional<Node> owner_elsewhere(bool trusts_cache);
  void save();
  // They are stored, and given up, once no call is using them.
  void hand_over();

 private:
  struct Open;

  RootMatches(const matches::Options& options, Fleet* fleet) : options_(options), fleet_(fleet) {}

  [[nodiscard]] std::shared_ptr<Open> current();

  const matches::Options& options_;
  Fleet* fleet_;
  std::mutex claiming_;
  std::mutex mutex_;
  std::shared_ptr<Open> open_;
};

}  // namespace world_npc::hosting
