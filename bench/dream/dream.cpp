// An hour of three NPCs, asleep between their wakes and legs, against a loop that visits every tick.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

#include <fmt/format.h>

#include "dream/compile.h"
#include "dream/program.h"
#include "tests/dream/plain_loop.h"

namespace world_npc::dream {
namespace {

constexpr Tick kHour = 3600 * kTicksPerSecond;
constexpr double kTargetRatio = 100;

constexpr std::string_view kSource = R"(dream 2; material cloth();
object person(label="Person"){
  body(interaction=decor,radius=4,height=18); part coat(shape=box,material=cloth,at=[0,9,0],size=[4,18,4]);}
route square(kind=walk,mode=loop,speed=14){
  point(at=[0,0]); point(at=[300,0]); stop gate(at=[300,200],wait_s=5); point(at=[0,200]);}
behavior watch(start=walk){
  state walk(action=patrol){on see(event=near_player,to=look,radius=60); on tire(event=after,to=rest,seconds=45);}
  state look(action=idle,face=player){on go(event=after,to=pass,seconds=3);}
  state pass(action=patrol){on gone(event=far_player,to=walk,radius=90);}
  state rest(action=idle){on go(event=after,to=walk,seconds=10);}}
behavior craft(start=work){
  state work(action=perform){on see(event=near_player,to=rest,radius=40); on tire(event=after,to=rest,seconds=20);}
  state rest(action=idle,face=player){on go(event=after,to=work,seconds=8);}}
place guard(object=person,route=square,behavior=watch);
place stroller(object=person,route=square,phase_s=30);
place smith(object=person,at=[150,100],role=npc,behavior=craft);)";

// Where an NPC ended up, so that the two runs can be held against each other.
struct Ending {
  std::int64_t fired = 0;
  Point at;
};

Ending run_asleep(const Scene& scene, const Placement& placement, const Surroundings& around) {
  const Program program(scene, placement);
  ProgramState state = program.start();
  std::int64_t fired = 0;
  while (state.tick < kHour) {
    const Tick leg_end = program.leg(state, around).until.value_or(kHour);
    const Tick wake = program.next_wake(state, around).value_or(kHour);
    fired += program.advance(state, std::min({leg_end, wake, kHour}), around).fired;
  }
  return {fired, program.pose(state, around).at};
}

Ending run_awake(const Scene& scene, const Placement& placement, const Surroundings& around) {
  PlainLoop loop(scene, placement);
  std::int64_t fired = 0;
  for (Tick tick = 0; tick < kHour; ++tick) fired += loop.tick(around.residents) != nullptr ? 1 : 0;
  return {fired, loop.pose().at};
}

struct Timing {
  double best_us = 1e18;
  std::vector<Ending> endings;
};

Timing measure(decltype(&run_asleep) run, const Scene& scene, const Surroundings& around) {
  Timing timing;
  for (int round = 0; round < 7; ++round) {
    timing.endings.clear();
    const auto start = std::chrono::steady_clock::now();
    for (const Placement& placement : scene.placements) timing.endings.push_back(run(scene, placement, around));
    const std::chrono::duration<double, std::micro> spent = std::chrono::steady_clock::now() - start;
    timing.best_us = std::min(timing.best_us, spent.count());
  }
  return timing;
}

// Returns the ratio, or 0 if the two runs disagree.
double compare(const Scene& scene, std::string_view what, const std::vector<Point>& residents) {
  const Timing asleep = measure(run_asleep, scene, {residents});
  const Timing awake = measure(run_awake, scene, {residents});
  const bool agree = std::ranges::equal(asleep.endings, awake.endings, [](const Ending& a, const Ending& b) {
    return a.fired == b.fired && distance(a.at, b.at) < 1e-3;
  });
  const double ratio = awake.best_us / asleep.best_us;
  fmt::print("{:<28} 120 Hz loop {:>7.0f} us, sleeping {:>5.0f} us, ratio {:.0f}{}\n", what, awake.best_us,
             asleep.best_us, ratio, agree ? "" : " (the runs disagree)");
  return agree ? ratio : 0;
}

}  // namespace
}  // namespace world_npc::dream

int main() {
  using namespace world_npc::dream;
  const auto scene = compile(kSource).value();
  const double empty = compare(*scene, "no residents", {});
  const double distant = compare(*scene, "three residents, none near", {{900, 900}, {-500, 40}, {150, 700}});
  const double near = compare(*scene, "a resident by the route", {{151.3, 20.7}});
  return std::min(empty, distant) >= kTargetRatio && near > 0 ? 0 : 1;
}
