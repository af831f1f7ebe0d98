#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/json_writer.h"
#include "dream/commerce/agent.h"
#include "dream/commerce/books.h"
#include "dream/commerce/order.h"
#include "dream/impacts/wreckage.h"

namespace world_npc::dream {

// What an economy cannot know by itself. Each answer is as of the call's `now`.
class Host {
 public:
  virtual ~Host() = default;

  [[nodiscard]] virtual std::int64_t ms_since_midnight() const = 0;
  // The first moment after now at which it is that time of day; kNever if the calendar stands still.
  [[nodiscard]] virtual Millis next_time_of_day(std::int64_t ms_since_midnight) const = 0;
  // For a placement on a route.
  [[nodiscard]] virtual Point npc_at(std::size_t placement) const = 0;
  // None if they are not on this map.
  [[nodiscard]] virtual std::optional<Point> resident_at(const std::string& user_id) const = 0;
  [[nodiscard]] virtual bool is_on_a_map(const std::string& user_id) const = 0;
  [[nodiscard]] virtual bool knows(std::size_t placement, const std::string& user_id) const = 0;
  [[nodiscard]] virtual bool has_a_resident_in(const Collider& collider) = 0;
  // Without their task, which is the economy's to keep.
  [[nodiscard]] virtual Party party(const std::string& user_id) const = 0;
  virtual void keep(const std::string& user_id, const Party& party) = 0;
  virtual void mend(std::size_t collider) = 0;
};

// One running economy. It means what a step every quarter second would, but says when the next step that can change
// anything is due, and the others need not be taken. The scene, wreckage and host must outlive it.
class Commerce {
 public:
  static constexpr Millis kStepMs = 250;
  static constexpr Millis kDecisionMs = 1000;
  static constexpr Millis kAbsenceMs = 300'000;  // After which a resident's delivery or repair is refunded.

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

  Commerce(const Scene& scene, const Wreckage& wreckage, Host& host, Millis now);

  // `now` is a multiple of kStepMs.
  void step(Millis now);
  // The first step after `now` that may change anything, unless one of the calls below comes first. Maybe kNever.
  [[nodiscard]] Millis next_step(Millis now) const;

  Answer<> carry_out(const std::string& user_id, const Order& order, Millis now);
  // The resident has been placed or removed.
  void resident_moved(const std::string& user_id, Millis now);
  // Refunds the resident's task, if they have one.
  void drop_task(const std::string& user_id, Millis now);
  void damage_changed() { is_restless_ = true; }
  // A held NPC stops where it is, and sets out on nothing.
  void hold(std::size_t placement, bool is_held, Millis now);

  [[nodiscard]] News take_news() { return std::exchange(news_, {}); }

  // Storing goes by ids. What an edit has left no place for is refunded.
  [[nodiscard]] std::string save() const;
  [[nodiscard]] std::string save(const Task& task) const;
  void restore(const Json& saved, const std::map<std::string, Json>& resident_tasks, Millis now);

  [[nodiscard]] const Economy& economy() const { return economy_; }
  [[nodiscard]] const Books& books() const { return books_; }
  [[nodiscard]] const std::vector<Agent>& agents() const { return agents_; }
  [[nodiscard]] const std::map<std::string, Task>& resident_tasks() const { return tasks_; }
  [[nodiscard]] Point counter(std::size_t market) const { return scene_.placements[vendors_[market]].at; }
  [[nodiscard]] bool is_open(std::size_t market) const;
  [[nodiscard]] bool is_staffed(std::size_t market) const;
  // Whether every id that the order gives is this economy's. If not, the refusal names the first.
  [[nodiscard]] Answer<> recognizes(const Order& order) const;

 private:
  using Purpose = Trip::Purpose;

  static constexpr double kHungry = 40;

  // commerce.cpp: time, and what residents and NPCs share.
  void settle(Millis now);
  void changed() { news_.has_changed = is_restless_ = true; }
  [[nodiscard]] Millis next_step(const Agent& agent, Millis now) const;
  [[nodiscard]] unsigned open_markets() const;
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

  // residents.cpp
  [[nodiscard]] Objection serve(const std::string& user_id, Party& party, const Order& order, Millis now);
  [[nodiscard]] Objection trade(Party& party, std::optional<Point> at, const Order& order);
  [[nodiscard]] Objection eat(Party& party, const Order& order, Millis now);
  [[nodiscard]] Objection take_task(Party& party, std::optional<Point> at, TaskKind kind, const Order& order,
                                    Millis now);
  [[nodiscard]] Objection may_deliver(const Party& party, std::optional<Point> at, const Order& order) const;
  [[nodiscard]] std::size_t market_of(TaskKind kind, std::size_t job) const;
  [[nodiscard]] std::size_t choose_job(std::optional<Point> at, TaskKind kind, const Order& order) const;
  void review(const std::string& user_id, Millis now);
  void follow(const std::string& user_id, Task& task, Millis now);
  void end_task(const std::string& user_id, bool completes, Millis now);

  // shared_meals.cpp
  [[nodiscard]] Objection invite(const std::string& user_id, Party& party, const Order& order, Millis now);
  [[nodiscard]] Objection may_come(const Agent& guest, const std::string& user_id, Millis now) const;
  // Both give the nearest first.
  [[nodiscard]] std::vector<SeatRef> intact_seats(const std::vector<std::string>& placement_ids, Point near) const;
  [[nodiscard]] std::vector<SeatRef> free_seats(const std::vector<std::string>& placement_ids, Point near) const;
  [[nodiscard]] bool is_broken(SeatRef seat) const;
  [[nodiscard]] bool is_seated(std::optional<Point> at, SeatRef seat) const;
  [[nodiscard]] bool is_spoiled(const Task& meal, Millis now) const;
  void dismiss_guest(const Task& meal, Party& host, bool has_eaten, Millis now);

  // agents.cpp: what an NPC sets out to do.
  void decide(Agent& agent, Millis now);
  bool feed(Agent& agent, Millis now);
  bool shop(Agent& agent, Millis now);
  bool go_for_a_meal(Agent& agent, Millis now);
  [[nodiscard]] std::vector<std::size_t> noticed_targets(std::size_t repair, Point from, Millis now);
  [[nodiscard]] bool is_vendor_carrying(std::size_t market) const;
  bool go_to_repair(Agent& agent, std::size_t repair, Millis now);
  bool go_to_collect(Agent& agent, std::size_t delivery, Millis now);
  [[nodiscard]] bool is_wanted(const Agent& agent, std::size_t job, Millis now) const;
  bool work(Agent& agent, std::size_t job, Millis now);
  bool go_to_work(Agent& agent, std::size_t job, Millis now);
  void keep_shift(Agent& agent, Millis now);
  [[nodiscard]] bool is_on_duty(const Agent& agent, Millis now) const;
  [[nodiscard]] bool wants_to_change_duty(const Agent& agent, Millis now) const;
  [[nodiscard]] int count_bound_for(Purpose purpose, std::size_t job) const;

  // trips.cpp: how it goes on.
  [[nodiscard]] Point position(const Agent& agent, Millis now) const;
  [[nodiscard]] const Grounds& grounds_of_trip(const Agent& agent) const;
  [[nodiscard]] std::optional<Path> way_to_market(const Agent& agent, const Grounds& grounds, Point from,
                                                  std::size_t market);
  [[nodiscard]] std::optional<std::pair<std::size_t, Path>> way_to_damage(const Agent& agent, std::size_t repair,
                                                                          Point from, Millis now);
  [[nodiscard]] Path way_home(const Agent& agent, const Grounds& grounds, Point from, Point home);
  void set_out(Agent& agent, Purpose purpose, std::size_t job, Path path, Millis now);
  void start_walking(Agent& agent, Millis now);
  void go_home(Agent& agent, Millis now);
  void travel(Agent& agent, Millis now);
  // Each is false if the agent stays as it is for now.
  bool arrive(Agent& agent, Millis now);
  bool buy_meal(Agent& agent, Millis now);
  bool carry(Agent& agent, Millis now);
  bool fetch_kit(Agent& agent, Millis now);
  bool stay_at_work(Agent& agent, Millis now);

  // saved.cpp
  void write(JsonWriter& out, const Agent& agent) const;
  void write(JsonWriter& out, const Trip& trip) const;
  void restore(Agent& agent, const Json& saved, Millis now);
  [[nodiscard]] std::optional<Trip> read_trip(const Json& saved) const;
  [[nodiscard]] std::optional<Task> read_task(const Json& saved) const;

  const Scene& scene_;
  const Economy& economy_;
  const Wreckage& wreckage_;
  Host& host_;
  Books books_;
  Ways ways_;
  std::vector<std::size_t> vendors_;  // Each market's placement.
  std::vector<Agent> agents_;
  std::map<std::string, Task> tasks_;  // Residents'. Crews, guests and damage bound how many there are.
  unsigned open_ = 0;                  // A bit for each market, as of the last step.
  bool is_restless_ = true;            // Something has changed since the NPCs last decided.
  News news_;
};

// Of a task that Commerce::save wrote, whatever has become of its economy.
[[nodiscard]] Escrow read_escrow(const Json& saved_task);

}  // namespace world_npc::dream
