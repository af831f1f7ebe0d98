#include "executor/crowds/crowds.h"

#include <algorithm>
#include <array>
#include <span>

namespace world_npc::executor {
namespace {

// A member has no day, but clients are given one, as they are for every NPC.
std::shared_ptr<const Plan> plan_named(std::string_view name) {
  const Label title(name);
  return std::make_shared<const Plan>(Plan{
      .source = Source::ambient, .goal = title, .activities = {{{}, kNo<LocationId>, ActivityKind::leisure, title}}});
}

}  // namespace

Crowds::Crowds(WorldContext& context, const Residents& residents) : context_(context), residents_(residents) {
  const Town& town = context.town();
  if (town.members.size() == 0) return;
  walking_ = plan_named("walk");
  roaming_ = plan_named("roam");
  for (const CrowdMember& who : town.members) {
    Crowd& crowd = crowds_.try_emplace(who.map, Crowd{bodies_.size()}).first->second;
    ++crowd.count;
    const std::uint64_t seed = mix(context.options.seed, stable_hash(who.id));
    Body& body = bodies_.emplace_back(
        Body{member_id(bodies_.size()), who.map, {*town.scenes.at(who.map), who.position, seed, context.now()}});
    if (const dream::Roaming* roamer = body.member.roaming()) {
      body.area = ResidentGrid::around(who.map, std::array{body.member.home()}, roamer->radius + roamer->alert);
      grid_.watch(body.id, body.area);
      crowd.has_roamers = true;
    }
  }
}

void Crowds::clear_away(Crowds& before) {
  watches_ = before.watches_;
  for (const Body& body : before.bodies_) before.finish(body);
}

void Crowds::carry_over(Crowds& before) {
  watches_ = before.watches_;
  const Town& was = before.context_.town();
  const Town& is = context_.town();
  const auto looks = [](const Town& town, NpcId id) {
    const CrowdMember& who = town.member(id);
    return std::tie(who.name, who.object, town.graph.map(who.map).id);
  };
  for (const Body& old : before.bodies_) {
    const auto id = is.member_ids.find(was.member(old.id).id);
    if (id && old.map != before.forgotten_ && looks(was, old.id) == looks(is, *id) &&
        bodies_[member_index(*id)].member.carry_over(old.member)) {
      bodies_[member_index(*id)].version = old.version;
    } else {
      before.finish(old);
      before.context_.emit(old.map, Left{old.id, Passage::reload});
    }
  }
  enter_the_rest(Passage::reload);
  start();
}

void Crowds::enter_the_rest(std::optional<Passage> reason) {
  for (Body& body : bodies_) {
    if (body.version != 0) continue;
    body.version = reason ? context_.seq() + 1 : context_.next_seq();
    if (!reason) continue;
    context_.emit(body.map, Entered{*reason, std::make_shared<const View>(view(body.id))});
    context_.emit(body.map, ActionStarted{body.id, body.version, body.member.action()});
  }
}

void Crowds::start() {
  if (bodies_.empty()) return;
  for (const std::string& user_id : residents_.ids()) track(user_id);
  for (Body& body : bodies_) look_ahead(body);
  for (const auto& entry : crowds_) rouse(entry.first);
}

bool Crowds::is_watched(MapId map) const {
  return residents_.count_on(map) > 0 || watches_.contains("") || watches_.contains(context_.town().graph.map(map).id);
}

void Crowds::watch(const WatchMap& command) {
  const int watchers = watches_[command.map_id] += command.is_watched ? 1 : -1;
  if (watchers <= 0) watches_.erase(command.map_id);
  for (const auto& entry : crowds_) rouse(entry.first);
}

void Crowds::rouse(MapId map) {
  const auto crowd = crowds_.find(map);
  if (crowd == crowds_.end() || !crowd->second.has_sleepers || !is_watched(map)) return;
  crowd->second.has_sleepers = false;
  for (Body& body : std::span(bodies_).subspan(crowd->second.first, crowd->second.count)) {
    if (body.member.can_wake()) act(body);
  }
}

void Crowds::track(const std::string& user_id) {
  const Resident* resident = residents_.find(user_id);
  const auto crowd = resident != nullptr ? crowds_.find(resident->map) : crowds_.end();
  grid_.move(user_id,
             crowd != crowds_.end() && crowd->second.has_roamers ? ResidentGrid::sighting(resident) : std::nullopt);
}

// One who has moved off leaves a timer that finds nothing, which is cheaper than looking at everyone again.
void Crowds::resident_moved(const std::string& user_id) {
  if (bodies_.empty()) return;
  track(user_id);
  const Resident* resident = residents_.find(user_id);
  if (resident == nullptr) return;
  rouse(resident->map);
  for (const NpcId id : grid_.watchers(ResidentGrid::sighting(resident)->square)) {
    Body& body = bodies_[member_index(id)];
    if (!body.member.is_calm()) continue;
    if (distance(body.member.action().position_at(context_.now()), resident->at) < body.member.roaming()->alert) {
      act(body);
    } else {
      set_due(body, std::min(body.due, body.member.nears(resident->at, context_.now())));
    }
  }
}

void Crowds::wake() {
  Body& body = bodies_[member_index(due_.begin()->second)];
  set_due(body, kNever);
  context_.now() >= body.member.action().ends_at || threat_to(body) ? act(body) : look_ahead(body);
}

std::optional<Point> Crowds::threat_to(const Body& body) const {
  const dream::Roaming* roamer = body.member.roaming();
  if (roamer == nullptr) return std::nullopt;
  return grid_.nearest(body.area, body.member.action().position_at(context_.now()), roamer->alert);
}

void Crowds::finish(const Body& body) {
  const Action& action = body.member.action();
  context_.emit(body.map, ActionCompleted{body.id, body.version, context_.now() < action.ends_at,
                                          action.position_at(context_.now())});
}

void Crowds::act(Body& body) {
  finish(body);
  if (is_watched(body.map)) {
    body.member.go_on(context_.now(), threat_to(body));
  } else {
    body.member.sleep(context_.now());
    crowds_.at(body.map).has_sleepers = true;
  }
  body.version = context_.seq() + 1;
  context_.emit(body.map, ActionStarted{body.id, body.version, body.member.action()});
  look_ahead(body);
}

void Crowds::look_ahead(Body& body) {
  WorldTime due = body.member.action().ends_at;
  if (body.member.is_calm()) {
    grid_.residents_in(body.area, nearby_);
    for (const Point resident : nearby_) due = std::min(due, body.member.nears(resident, context_.now()));
  }
  set_due(body, due);
}

void Crowds::set_due(Body& body, WorldTime due) {
  if (due == body.due) return;
  due_.erase({std::exchange(body.due, due), body.id});
  if (due != kNever) due_.emplace(due, body.id);
  context_.timers.set(Alarm::crowds, due_.empty() ? kNever : due_.begin()->first);
}

View Crowds::view(NpcId member) const {
  const Body& body = bodies_[member_index(member)];
  const Action& action = body.member.action();
  return {member,
          true,
          body.map,
          action.position_at(context_.now()),
          body.version,
          body.member.roaming() != nullptr ? roaming_ : walking_,
          context_.minute(),
          action};
}

void Crowds::add_views(MapId map, std::vector<View>& views) const {
  const auto crowd = crowds_.find(map);
  if (crowd == crowds_.end()) return;
  for (std::size_t i = 0; i < crowd->second.count; ++i) views.push_back(view(member_id(crowd->second.first + i)));
}

}  // namespace world_npc::executor
