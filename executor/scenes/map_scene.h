#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dream/commerce/commerce.h"
#include "executor/npcs/programs.h"
#include "executor/scene_reports.h"
#include "executor/scenes/scene_records.h"

namespace world_npc::executor {

// One map's scene as it runs: its wreckage and its economy, joined to the town's records, events and NPCs.
class MapScene final : private dream::Host {
 public:
  // What every scene uses.
  struct Shared {
    WorldContext& context;
    DreamClock& clock;
    const Motion& motion;
    const Residents& residents;
    ResidentGrid& grid;
    ResidentRecords& resident_records;
    Programs& programs;
  };

  // Takes up what is stored.
  MapScene(const Shared& shared, MapId map);
  MapScene(const MapScene&) = delete;
  MapScene& operator=(const MapScene&) = delete;

  [[nodiscard]] WorldTime next_due() const { return shared_.clock.instant(std::min(next_roll_, next_step_)); }
  void wake();
  // The calendar has changed its pace.
  void review();
  void before_edit();

  dream::Driven drive(const dream::Move& move);
  // Runs `change` on the economy, which there is, and then stores and announces what came of it.
  template <class Change>
  void with_commerce(const Change& change) {
    catch_up();
    change(*commerce_, shared_.clock.now());
    publish();
  }
  // Leaves no record. The scene is then to be built again.
  void forget();

  [[nodiscard]] const dream::Commerce* commerce() const { return commerce_ ? &*commerce_ : nullptr; }
  [[nodiscard]] const dream::Wreckage& wreckage() const { return wreckage_; }
  [[nodiscard]] const dream::Task* task_of(const std::string& user_id) const;
  [[nodiscard]] TaskView describe(const dream::Task& task) const;
  [[nodiscard]] SceneView view() const;
  [[nodiscard]] EconomyView economy() const;
  // Whether a client that has followed `other` needs to be told nothing.
  [[nodiscard]] bool looks_like(const MapScene& other) const;

 private:
  [[nodiscard]] std::int64_t ms_since_midnight() const override;
  [[nodiscard]] dream::Millis next_time_of_day(std::int64_t ms_since_midnight) const override;
  [[nodiscard]] Point npc_at(std::size_t placement) const override;
  [[nodiscard]] std::optional<Point> resident_at(const std::string& user_id) const override;
  [[nodiscard]] bool is_on_a_map(const std::string& user_id) const override;
  [[nodiscard]] bool knows(std::size_t placement, const std::string& user_id) const override;
  [[nodiscard]] bool has_a_resident_in(const dream::Collider& collider) override;
  [[nodiscard]] dream::Party party(const std::string& user_id) const override;
  void keep(const std::string& user_id, const dream::Party& party) override;
  void mend(std::size_t collider) override;

  [[nodiscard]] NpcId npc_of(std::size_t placement) const;
  [[nodiscard]] std::vector<Stall> stalls() const;
  [[nodiscard]] Programs::Outing outing_of(const dream::Trip& trip, const dream::Agent& agent) const;
  void announce(SceneNews news);
  void catch_up();
  void roll_balls();
  void store_moving_balls();
  void publish();

  Shared shared_;
  MapId map_;
  const std::string& map_id_;
  const dream::Scene& scene_;
  SceneRecords records_;
  dream::Wreckage wreckage_;
  std::optional<dream::Commerce> commerce_;
  std::vector<Stall> shown_;
  dream::Millis next_roll_ = kNever;
  dream::Millis next_step_ = kNever;
};

}  // namespace world_npc::executor
