#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "dream/commerce/agent.h"
#include "dream/commerce/books.h"
#include "dream/commerce/host.h"
#include "dream/impacts/wreckage.h"

namespace world_npc::dream {

// What one running economy holds, and the rules that residents and NPCs share. Commerce's parts all work on it.
struct EconomyState {
  static constexpr Millis kDecisionMs = 1000;

  struct Ending {
    std::string user_id;
    std::string kind;  // One of kTaskKindNames.
    std::string task_id;
    bool is_done = false;  // Otherwise it was refunded.
  };
  // What has happened since it was last taken. All of it must be stored together with what the host was told to keep.
  struct News {
    bool has_changed = false;
    std::set<std::string> residents;  // Whose tasks did.
    std::vector<Ending> endings;
  };

  EconomyState(const Scene& its_scene, const Wreckage& its_wreckage, Host& its_host, Millis now);

  void changed() { news.has_changed = is_restless = true; }
  [[nodiscard]] Point counter(std::size_t market) const { return scene.placements[vendors[market]].at; }
  [[nodiscard]] bool is_open(std::size_t market) const;
  [[nodiscard]] unsigned open_markets() const;
  [[nodiscard]] bool is_staffed(std::size_t market) const;
  [[nodiscard]] bool is_in_range(std::optional<Point> at, std::size_t market) const;
  // `visitor` is a placement, if an NPC asks: it can serve itself at its own counter.
  [[nodiscard]] Objection at_counter(const Party& party, std::optional<Point> at, std::size_t market,
                                     std::optional<std::size_t> visitor = {}) const;
  [[nodiscard]] Objection is_served(std::size_t market, std::optional<std::size_t> visitor = {}) const;
  // What the repair could claim, nearest first.
  [[nodiscard]] std::vector<std::size_t> targets(std::size_t repair, Point from) const;
  // Whether the task is due, and nothing keeps it from being completed.
  [[nodiscard]] bool is_ripe(Task& task, Millis now);
  bool complete(Party& party, Millis now);
  [[nodiscard]] Point position(const Agent& agent, Millis now) const;
  [[nodiscard]] bool is_on_duty(const Agent& agent, Millis now) const;

  const Scene& scene;
  const Wreckage& wreckage;
  Host& host;
  const Economy& economy = *scene.economy;
  Books books{economy};
  Ways ways{scene};
  std::vector<std::size_t> vendors;  // Each market's placement.
  std::vector<Agent> agents;
  std::map<std::string, Task> resident_tasks;  // Crews, guests and damage bound how many there are.
  unsigned open_at_last_step = 0;              // A bit for each market.
  bool is_restless = true;                     // Something has changed since the NPCs last decided.
  News news;
};

// The first multiple of `period` that is after `now`, and not before `time`.
[[nodiscard]] inline Millis round_up(Millis time, Millis period, Millis now) {
  return time >= kNever ? kNever : (std::max(time, now + 1) + period - 1) / period * period;
}

}  // namespace world_npc::dream
