#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "dream/collider.h"
#include "dream/commerce/commerce.h"
#include "dream/compile.h"

namespace world_npc::dream {

// Every kind of policy, either side of a street. A day takes four minutes, and starts at 08:00.
inline constexpr std::string_view kBazaar = R"(dream 2; material wood();
object person(label="Person"){
  body(interaction=decor,radius=4,height=18); part coat(shape=box,material=wood,at=[0,9,0],size=[4,18,4]);}
object table(label="Table"){
  measure(kind=table,axis=x,meters=2); body(interaction=solid,radius=12,height=12);
  impact(mode=break(speed=60,scatter=30,lift=40,spin=2,lifetime=4));
  part top(shape=box,material=wood,at=[0,9,0],size=[20,2,12]);}
object bench(label="Bench"){
  measure(kind=bench,axis=x,meters=2); body(interaction=solid,radius=10,height=6);
  impact(mode=break(speed=60,scatter=30,lift=40,spin=2,lifetime=4));
  seat left(at=[-5,5,0],approach=[-5,16],heading_deg=90); seat right(at=[5,5,0],approach=[5,16],heading_deg=90);
  part plank(shape=box,material=wood,at=[0,5,0],size=[20,2,6]);}
behavior plain(start=idle){
  state idle(action=idle){on talk(event=interact,to=hello,radius=80);}
  state hello(action=idle,say="Hello."){on done(event=after,to=idle,seconds=1);}}
behavior grateful(start=idle){
  state idle(action=idle){on thank(event=interact,to=thanks,radius=80,requires=hand); on talk(event=interact,to=hello,radius=80);}
  state thanks(action=idle,say="Thanks."){on done(event=after,to=idle,seconds=1);}
  state hello(action=idle,say="Hello."){on done(event=after,to=idle,seconds=1);}}
behavior friendly(start=idle){
  state idle(action=idle){on fond(event=interact,to=again,radius=80,shared_meals=1); on talk(event=interact,to=hello,radius=80);}
  state again(action=idle,say="Again?"){on done(event=after,to=idle,seconds=1);}
  state hello(action=idle,say="Hello."){on done(event=after,to=idle,seconds=1);}}
world(size=[1200,800],spawn=[120,250],heading_deg=0);
daylight(cycle_s=240,start_hour=8);
surface square(points=[[100,100],[400,100],[400,276],[100,276]]);
surface yard(points=[[600,330],[800,330],[800,450],[600,450]]);
street high(width=40,sidewalk=16,points=[[50,300],[900,300]]);
crossing zebra(street=high,at=[500,300],width=20);
place pia(object=person,at=[150,150],role=npc,behavior=grateful);
place otto(object=person,at=[700,400],role=npc,behavior=plain);
place dino(object=person,at=[380,180],role=npc,behavior=plain);
place cora(object=person,at=[200,200],role=npc,behavior=plain);
place remy(object=person,at=[240,120],role=npc,behavior=plain);
place sol(object=person,at=[300,230],role=npc,behavior=friendly);
place near_table(object=table,at=[300,170]);
place far_table(object=table,at=[770,420]);
place stray_table(object=table,at=[1000,700]);
place seat(object=bench,at=[250,240]);
economy(){
  good bread(label="Bread",food=45); good flour(label="Flour"); good salt(label="Salt"); good kit(label="Kit");
  account pocket(actor=player,credits=20,capacity=4,satiety=50,drain_s=.05);
  account baker(actor=pia,credits=0,capacity=4,satiety=90,drain_s=.02,shop=true,work=bake,shift=day);
  account diner(actor=dino,credits=200,capacity=2,satiety=41,drain_s=.1,meal=lunch);
  account courier(actor=cora,credits=0,capacity=4,satiety=90,drain_s=0,deliveries=[haul]);
  account mender(actor=remy,credits=0,capacity=4,satiety=90,drain_s=0,repair=joinery);
  account guest(actor=sol,credits=0,capacity=2,satiety=30,drain_s=0,social=picnic);
  market bakery(label="Bakery",actor=pia,credits=300,radius=60,hours=[6,20]){
    lot loaves(good=bread,quantity=6,limit=10,price=5); lot sacks(good=flour,quantity=6,limit=8);
    lot jars(good=salt,quantity=40,limit=40,price=1); lot kits(good=kit,quantity=3,limit=3);}
  market depot(label="Depot",actor=otto,credits=0,radius=60){lot store(good=flour,quantity=40,limit=40);}
  work bake(label="Bake",market=bakery,output=bread,make=2,seconds=4,pay=3,effort=10,capacity=1,target=4){
    ingredient(good=flour,take=1); ingredient(good=salt,take=1);}
  work sweep(label="Sweep",kind=service,market=bakery,seconds=2,pay=1,effort=1,capacity=2,requires=hand);
  delivery haul(label="Haul flour",from=depot,to=bakery,good=flour,quantity=3,pay=4,price=2,capacity=1,on=square,grounds=[yard]);
  repair joinery(label="Mend",market=bakery,on=square,grounds=[yard],kinds=[table,bench],input=kit,take=1,seconds=3,pay=4,effort=5,dispatch_s=20);
  meal lunch(good=bread,markets=[bakery],on=square,eat_s=4);
  shift day(market=bakery,rest=[380,250],on=square,lead_s=20);
  social picnic(good=bread,seats=[seat],on=square,eat_s=8,cooldown_s=60);
  milestone hand(label="A hand",kind=work,task=bake,count=1);
})";

// Each replaces the first place where its first text stands.
using Rewrites = std::vector<std::pair<std::string, std::string>>;

inline std::string rewritten(std::string_view source, const Rewrites& rewrites) {
  std::string text(source);
  for (const auto& [from, to] : rewrites) text.replace(text.find(from), from.size(), to);
  return text;
}

inline std::shared_ptr<const Scene> must_compile(std::string_view source) {
  auto scene = compile(source);
  if (!scene) throw std::runtime_error(scene.error().path + ": " + scene.error().message);
  return *scene;
}

// An economy by itself, with residents who stand where they are put.
class LoneEconomy final : public Host {
 public:
  explicit LoneEconomy(std::shared_ptr<const Scene> compiled) : scene(std::move(compiled)) {}

  // Takes only the steps that it asks for.
  void sleep_until(Millis until) {
    for (Millis next = commerce.next_step(now); next <= until; next = commerce.next_step(now)) step(next);
    now = until;
  }
  void step_until(Millis until) {
    while (now / Commerce::kStepMs < until / Commerce::kStepMs) step((now / Commerce::kStepMs + 1) * Commerce::kStepMs);
    now = until;
  }
  void step(Millis at) {
    commerce.step(now = at);
    ++steps;
  }
  void smash(std::string_view placement_id) {
    const Point at = scene->placements[*index_of(scene->placements, placement_id)].at;
    if (!wreckage.drive({at - Point{30, 0}, at, {200, 0}, 11, 14}, now).hits.empty()) commerce.damage_changed();
  }

  [[nodiscard]] std::int64_t ms_since_midnight() const override { return calendar_ms(now) % kMsPerDay; }
  [[nodiscard]] Millis next_time_of_day(std::int64_t wanted) const override {
    const std::int64_t ahead = (wanted - ms_since_midnight() + kMsPerDay - 1) % kMsPerDay + 1;
    return now + (ahead + pace() - 1) / pace();
  }
  [[nodiscard]] Point npc_at(std::size_t /*placement*/) const override { return {}; }
  [[nodiscard]] std::optional<Point> resident_at(const std::string& user_id) const override {
    return residents.contains(user_id) ? std::optional(residents.at(user_id)) : std::nullopt;
  }
  [[nodiscard]] bool is_on_a_map(const std::string& user_id) const override { return residents.contains(user_id); }
  [[nodiscard]] bool knows(std::size_t /*placement*/, const std::string& /*user_id*/) const override { return true; }
  [[nodiscard]] bool has_a_resident_in(const Collider& collider) override {
    return std::ranges::any_of(residents,
                               [&](const auto& entry) { return gap_to(collider, entry.second).distance < 0; });
  }
  [[nodiscard]] Party party(const std::string& user_id) const override {
    return parties.contains(user_id) ? parties.at(user_id) : Party{{.credits = 500, .capacity = 4}, {50, 0, 0.05}};
  }
  void keep(const std::string& user_id, const Party& party) override { (parties[user_id] = party).task.reset(); }
  void mend(std::size_t collider) override { wreckage.mend(collider); }

  std::shared_ptr<const Scene> scene;
  Millis now = 0;
  std::int64_t steps = 0;
  std::map<std::string, Point> residents;
  std::map<std::string, Party> parties;
  Wreckage wreckage{*scene};
  Commerce commerce{*scene, wreckage, *this, 0};

 private:
  [[nodiscard]] std::int64_t pace() const { return kMsPerDay / to_millis(scene->daylight->cycle_s); }
  [[nodiscard]] std::int64_t calendar_ms(Millis at) const {
    return time_of_day(scene->daylight->start_hour) + at * pace();
  }
};

}  // namespace world_npc::dream
