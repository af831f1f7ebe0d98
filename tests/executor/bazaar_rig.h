#pragma once

#include "config/world_file.h"
#include "executor/scene_reports.h"
#include "tests/dream/bazaar.h"
#include "tests/executor/rig.h"
#include "tests/support/scratch_folder.h"

namespace world_npc::executor {

using dream::Deal;

inline std::shared_ptr<const Town> bazaar_town(const dream::Rewrites& rewrites = {}) {
  const ScratchFolder folder;
  const auto loaded =
      config::load_world(folder.write("bazaar.dream", dream::rewritten(dream::kBazaar, rewrites)).string());
  if (!loaded.town) throw std::invalid_argument(to_string(loaded.problems));
  return loaded.town;
}

// The bakery closes 120 s after the start, and opens again at 220 s.
class Bazaar : public Rig {
 public:
  static constexpr Point kBakery{160, 160};
  static constexpr Point kDepot{690, 390};
  static constexpr Point kBench{245, 256};

  explicit Bazaar(const dream::Rewrites& rewrites = {}) : Rig("08:00", {}, bazaar_town(rewrites)) {}

  void stand(const std::string& user, Point at) { ASSERT_TRUE(apply(PlaceResident{user, "main", at})); }
  // "ok", or the refusal's code. `what` is a good or a task.
  std::string order(const std::string& user, Deal deal, const std::string& what = "") {
    const bool is_good = deal <= Deal::eat;
    const auto done = apply(Trade{user, deal, "", is_good ? what : "", is_good ? "" : what});
    return done ? "ok" : std::string(done.error().code.name);
  }
  std::string press(const std::string& user, const std::string& npc) {
    const auto spoke = apply(Press{npc, user}).value();
    return spoke ? std::get<Spoke>(spoke->what).speech->text : "";
  }
  void smash(std::string_view placement_id) {
    const dream::Scene& scene = *world->town()->scenes.begin()->second;
    const Point at = scene.placements[*dream::index_of(scene.placements, placement_id)].at;
    ASSERT_TRUE(apply(Drive{"main", at - Point{30, 0}, at, {200, 0}}));
  }
  // Gives how long it took.
  template <class Holds>
  WorldTime run_until(const Holds& holds) {
    WorldTime gone = 0;
    for (; !holds() && gone < 20 * kMinute; gone += 250) run_for(250);
    EXPECT_TRUE(holds());
    return gone;
  }

  [[nodiscard]] Holdings held(const std::string& user) const { return world->holdings(user); }
  [[nodiscard]] EconomyView economy() const { return world->economy(MapId{}); }
  [[nodiscard]] SceneView scene() const { return world->scene(MapId{}); }
  [[nodiscard]] std::int64_t stock(const std::string& good, std::size_t market = 0) const {
    return economy().stalls[market].goods.at(good);
  }
  [[nodiscard]] std::int64_t treasury(std::size_t market = 0) const { return economy().treasuries[market]; }
  [[nodiscard]] EconomyView::Earner earner(std::string_view id) const {
    const EconomyView view = economy();
    return *std::ranges::find(view.earners, id, &EconomyView::Earner::account_id);
  }
};

}  // namespace world_npc::executor
