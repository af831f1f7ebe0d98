#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/time.h"
#include "dream/impacts/wreckage.h"
#include "executor/reports.h"

// What a scene tells of itself. Positions in lists refer to the town's scene of that map.
namespace world_npc::executor {

// A market, as anyone on its map sees it.
struct Stall {
  std::size_t market = 0;
  bool is_open = false;
  bool is_staffed = false;
  Goods goods;  // With a count for each lot.

  friend bool operator==(const Stall&, const Stall&) = default;
};

struct SceneNews {
  struct Mended {
    std::size_t collider = 0;
  };
  struct Rested {
    dream::Ball ball;
  };
  // It has changed in ways that no other event tells.
  struct Reset {};

  std::variant<dream::Hit, Mended, Rested, Stall, Reset> what;
};

struct SceneView {
  const dream::Scene* scene = nullptr;  // Null on a map that has none.
  WorldTime epoch = 0;                  // When Dream's clock read 0.
  dream::Millis now = 0;
  std::vector<dream::Blow> damage;
  std::vector<dream::Blow> fresh_blows;
  std::vector<dream::Ball> balls;
  std::vector<Stall> stalls;
};

struct EconomyView {
  struct Earner {
    std::string account_id;
    std::string npc_id;
    Account account;
    Goods completed;
    std::optional<TaskView> task;
  };

  const dream::Scene* scene = nullptr;
  std::vector<Earner> earners;
  std::vector<Stall> stalls;
  std::vector<std::int64_t> treasuries;  // One for each stall.
  std::vector<std::pair<std::string, TaskView>> resident_tasks;
};

}  // namespace world_npc::executor
