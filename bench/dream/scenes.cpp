// What a scene costs: one at rest against a world without it, and a busy economy asleep against one that is stepped.
#include <algorithm>
#include <ctime>

#include <fmt/format.h>

#include "config/world_file.h"
#include "executor/scene_reports.h"
#include "executor/world.h"
#include "tests/dream/bazaar.h"

namespace world_npc::dream {
namespace {

constexpr Millis kHour = 3'600'000;
constexpr Millis kBetweenSmashes = 120'000;
constexpr double kTargetRatio = 20;

// The least CPU time of several rounds, in microseconds.
template <class Run>
double least_us(const Run& run) {
  double least = 1e18;
  for (int round = 0; round < 9; ++round) {
    const std::clock_t start = std::clock();
    run();
    least = std::min(least, 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

// Stocked so that everyone is busy for the whole hour.
std::string busy_bazaar() {
  return rewritten(kBazaar,
                   {{"credits=300", "credits=9000"},
                    {"quantity=3,limit=3", "quantity=99,limit=99"},
                    {"effort=5", "effort=1"},
                    {"credits=200,capacity=2,satiety=41,drain_s=.1", "credits=900,capacity=2,satiety=41,drain_s=.25"}});
}

struct Hour {
  std::string state;
  std::int64_t steps = 0;
  std::int64_t tasks = 0;
};

template <class Advance>
Hour run_hour(const std::shared_ptr<const Scene>& scene, const Advance& advance) {
  LoneEconomy economy(scene);
  for (Millis until = kBetweenSmashes; until <= kHour; until += kBetweenSmashes) {
    economy.smash("near_table");
    advance(economy, until);
  }
  Hour hour{economy.commerce.save(), economy.steps};
  for (const Agent& agent : economy.commerce.agents()) {
    for (const auto& entry : agent.party.deeds.tasks) hour.tasks += entry.second;
  }
  return hour;
}

// Returns the ratio to a step at every tick, or 0 if sleeping changes the outcome.
double compare_economies() {
  const auto scene = must_compile(busy_bazaar());
  const auto measure = [&](std::string_view what, const auto& advance, double asleep_us = 0) {
    Hour hour;
    const double us = least_us([&] { hour = run_hour(scene, advance); });
    fmt::print("  {:<22} {:>7} steps, {} tasks done, {:>7.0f} us", what, hour.steps, hour.tasks, us);
    fmt::print("{}\n", asleep_us > 0 ? fmt::format(", ratio {:.1f}", us / asleep_us) : "");
    return std::pair(hour, us);
  };
  fmt::print("An hour of a busy economy:\n");
  const auto [asleep, asleep_us] =
      measure("asleep", [](LoneEconomy& economy, Millis until) { economy.sleep_until(until); });
  const auto every_quarter = [](LoneEconomy& economy, Millis until) { economy.step_until(until); };
  const auto every_tick = [](LoneEconomy& economy, Millis until) {
    for (Tick tick = tick_at(economy.now) + 1; tick <= tick_at(until); ++tick) economy.step(ms_at(tick));
  };
  const bool agrees = measure("stepped at 4 Hz", every_quarter, asleep_us).first.state == asleep.state;
  const double ticked_us = measure("stepped at 120 Hz", every_tick, asleep_us).second;
  if (!agrees) fmt::print("  The sleeping and the 4 Hz runs disagree.\n");
  return agrees ? ticked_us / asleep_us : 0;
}

// A patrol gives the world something to do.
constexpr std::string_view kPatrol = R"(dream 2; material wood();
object person(label="Person"){
  body(interaction=decor,radius=4,height=18); part coat(shape=box,material=wood,at=[0,9,0],size=[4,18,4]);}
route beat(kind=walk,mode=shuttle,speed=20,wait_s=2){point(at=[0,0]); point(at=[200,0]);}
place guard(object=person,route=beat);
object crate(label="Crate"){body(interaction=solid,radius=10,height=12);
  impact(mode=break(speed=50,scatter=40,lift=80,spin=2,lifetime=4));
  repeat row(index=i,count=5){part slab(shape=box,material=wood,at=[0,1+i*2,0],size=[16,2,16]);}}
object ball(label="Ball"){body(interaction=knockable,radius=5,height=10);
  impact(mode=bounce(restitution=.5,lift=.4)); part all(shape=sphere,material=wood,at=[0,5,0],size=[10,10,10]);}
)";

class RestingWorld {
 public:
  // With this many things, each of which has been hit and has come to rest.
  explicit RestingWorld(int props) : world_(executor::Start{town_with(props)}) {
    for (int i = 0; i < props; ++i)
      hits += world_.apply(executor::Drive{"main", {i * 50.0, 80}, {i * 50.0, 100}, {0, 200}})->hits.size();
    run(60'000);
  }

  // Gives how many timers fired.
  std::uint64_t run(WorldTime ms) {
    const std::uint64_t before = world_.timers_fired();
    for (const WorldTime until = world_.now() + ms; !world_.advance(until, 256);) world_.take_output(output_);
    return world_.timers_fired() - before;
  }

  std::size_t hits = 0;

 private:
  static std::shared_ptr<const Town> town_with(int props) {
    std::string source(kPatrol);
    for (int i = 0; i < props; ++i)
      source += fmt::format("place p{}(object={},at=[{},100]);", i, i % 4 == 0 ? "ball" : "crate", i * 50);
    return config::load_world(WorldFiles{"rest.dream", {{"rest.dream", source}}}).town;
  }

  executor::World world_;
  executor::Output output_;
};

// Returns whether the props cost no timer.
bool compare_resting_scenes() {
  RestingWorld bare(0);
  RestingWorld littered(24);
  std::uint64_t bare_timers = 0;
  std::uint64_t littered_timers = 0;
  const double bare_us = least_us([&] { bare_timers = bare.run(kMsPerDay); });
  const double littered_us = least_us([&] { littered_timers = littered.run(kMsPerDay); });
  fmt::print("A day of one patrol:\n  {:<22} {:>7} timers, {:>7.0f} us\n", "alone", bare_timers, bare_us);
  fmt::print("  {:<22} {:>7} timers, {:>7.0f} us, ratio {:.2f}\n", fmt::format("among {} things hit", littered.hits),
             littered_timers, littered_us, littered_us / bare_us);
  return littered.hits == 24 && littered_timers == bare_timers;
}

}  // namespace
}  // namespace world_npc::dream

int main() {
  using namespace world_npc::dream;
  const bool rests_for_free = compare_resting_scenes();
  return compare_economies() >= kTargetRatio && rests_for_free ? 0 : 1;
}
