#include "executor/scenes/map_scene.h"

#include <algorithm>

#include "dream/collider.h"

namespace world_npc::executor {
namespace {

// Between these, a moving ball's ticks are run only for someone who asks.
constexpr dream::Millis kRollEveryMs = 250;

}  // namespace

MapScene::MapScene(const Shared& shared, MapId map)
    : shared_(shared),
      map_(map),
      map_id_(shared.context.town().graph.map(map).id),
      scene_(*shared.context.town().scenes.at(map)),
      records_(shared.context, map_id_, scene_),
      wreckage_(scene_) {
  const dream::Millis now = shared.clock.now();
  records_.load(wreckage_);
  if (!wreckage_.is_at_rest()) next_roll_ = now + kRollEveryMs;
  if (!scene_.economy) return;
  if (!scene_.economy->repairs.empty()) shared.grid.is_in_use = true;
  dream::Host& host = *this;
  records_.load(commerce_.emplace(scene_, wreckage_, host, now), now);
  shown_ = stalls();
  publish();
}

void MapScene::announce(SceneNews news) {
  shared_.context.emit(map_, SceneChanged{std::make_shared<const SceneNews>(std::move(news))});
}

void MapScene::wake() {
  if (next_roll_ <= shared_.clock.now()) roll_balls();
  catch_up();
}

// A command may come between two timers of one moment, and the step that is due then must not be lost.
void MapScene::catch_up() {
  if (next_step_ > shared_.clock.now()) return;
  commerce_->step(next_step_);
  publish();
}

void MapScene::review() {
  if (commerce_) with_commerce([](dream::Commerce& /*commerce*/, dream::Millis /*now*/) {});
}

void MapScene::roll_balls() {
  for (const std::size_t ball : wreckage_.roll(shared_.clock.now())) {
    records_.store(wreckage_.balls()[ball]);
    shared_.clock.store();
    announce({SceneNews::Rested{wreckage_.balls()[ball]}});
  }
  next_roll_ = wreckage_.is_at_rest() ? kNever : shared_.clock.now() + kRollEveryMs;
}

// From its record, a ball runs the same course again for as long as nothing breaks or is mended.
void MapScene::store_moving_balls() {
  for (const dream::Ball& ball : wreckage_.balls()) {
    if (ball.is_moving()) records_.store(ball);
  }
  shared_.clock.store();
}

void MapScene::before_edit() {
  if (wreckage_.is_at_rest()) return;
  roll_balls();
  store_moving_balls();
}

dream::Driven MapScene::drive(const dream::Move& move) {
  catch_up();
  roll_balls();
  dream::Driven driven = wreckage_.drive(move, shared_.clock.now());
  if (driven.hits.empty()) return driven;
  for (const dream::Hit& hit : driven.hits) {
    announce({hit});
    if (const auto* blow = std::get_if<dream::Blow>(&hit)) records_.store(*blow);
  }
  store_moving_balls();
  roll_balls();
  if (commerce_) with_commerce([](dream::Commerce& commerce, dream::Millis /*now*/) { commerce.damage_changed(); });
  return driven;
}

void MapScene::mend(std::size_t collider) {
  roll_balls();
  wreckage_.mend(collider);
  records_.erase_damage(collider);
  store_moving_balls();
  announce({SceneNews::Mended{collider}});
}

void MapScene::publish() {
  dream::Commerce::News news = commerce_->take_news();
  if (news.has_changed) records_.store(*commerce_);
  for (const std::string& user_id : news.residents) records_.store_task(*commerce_, user_id);
  if (news.has_changed || !news.residents.empty()) shared_.clock.store();

  for (dream::Commerce::Ending& ending : news.endings) {
    shared_.context.emit(map_, TaskEnded{std::make_shared<const TaskEnding>(TaskEnding{
                                   std::move(ending.user_id), ending.kind, ending.task_id, ending.is_done})});
  }
  for (Stall& stall : stalls()) {
    if (stall == shown_[stall.market]) continue;
    shown_[stall.market] = stall;
    announce({std::move(stall)});
  }
  for (const dream::Agent& agent : commerce_->agents()) {
    if (!news.has_changed) break;
    const auto rest =
        agent.is_off_duty ? std::optional(scene_.economy->shifts[*agent.policy->shift].rest) : std::nullopt;
    shared_.programs.direct(npc_of(agent.placement),
                            agent.trip ? std::optional(outing_of(*agent.trip, agent)) : std::nullopt, rest);
  }
  next_step_ = commerce_->next_step(shared_.clock.now());
}

Programs::Outing MapScene::outing_of(const dream::Trip& trip, const dream::Agent& agent) const {
  using Purpose = dream::Trip::Purpose;
  const dream::Economy& economy = *scene_.economy;
  Programs::Outing outing{trip.path, shared_.clock.instant(trip.sets_out), shared_.clock.instant(trip.arrives)};
  if (trip.arrives == kNever) outing = {.path = {trip.path.front()}};
  const auto does = [&](ActivityKind kind, const std::string& title, std::optional<Point> faces) {
    outing.kind = kind;
    outing.title = title;
    if (faces) outing.heading = heading_towards(trip.path.back(), *faces);
  };
  switch (trip.purpose) {
    case Purpose::buy:
    case Purpose::eat: does(ActivityKind::eat, economy.goods[economy.meals[trip.job].good].label, std::nullopt); break;
    case Purpose::collect:
    case Purpose::deliver: {
      const dream::Delivery& run = economy.deliveries[trip.job];
      does(ActivityKind::work, run.label,
           commerce_->counter(trip.purpose == Purpose::collect ? run.from_market : run.to_market));
      break;
    }
    case Purpose::fetch:
    case Purpose::mend: {
      const dream::Repair& repair = economy.repairs[trip.job];
      const auto& task = agent.party.task;
      does(ActivityKind::work, repair.label,
           task ? scene_.colliders[task->target].center : commerce_->counter(repair.market));
      break;
    }
    case Purpose::share:
      does(ActivityKind::social, economy.goods[economy.socials[trip.job].good].label, std::nullopt);
      break;
    case Purpose::work: {
      const dream::Work& work = economy.works[trip.job];
      does(ActivityKind::work, work.label, commerce_->counter(work.market));
      break;
    }
    case Purpose::go_home: break;
  }
  return outing;
}

void MapScene::forget() {
  while (commerce_ && !commerce_->resident_tasks().empty()) {
    with_commerce([](dream::Commerce& commerce, dream::Millis now) {
      commerce.drop_task(std::string(commerce.resident_tasks().begin()->first), now);
    });
  }
  records_.erase_all();
}

}  // namespace world_npc::executor
