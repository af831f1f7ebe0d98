#include "dream/commerce/saved_economy.h"

#include <algorithm>

#include "dream/collider.h"
#include "town/counts.h"
#include "town/stored_numbers.h"

namespace world_npc::dream {
namespace {

template <class Enum, std::size_t kCount>
std::optional<Enum> read_word(const Json& json, const std::array<std::string_view, kCount>& words) {
  const auto found = std::ranges::find(words, json.text());
  return found == words.end() ? std::nullopt : std::optional(static_cast<Enum>(found - words.begin()));
}

void write_seat(JsonWriter& out, const Scene& scene, SeatRef seat) {
  const Placement& placement = scene.placements[seat.placement];
  out.begin_array().value(placement.id).value(scene.objects[placement.object].seats[seat.seat].id).end_array();
}

std::optional<SeatRef> read_seat(const Scene& scene, const Json& json) {
  const auto placement = index_of(scene.placements, json.at(0).text());
  if (!placement) return std::nullopt;
  const auto seat = index_of(scene.objects[scene.placements[*placement].object].seats, json.at(1).text());
  return seat ? std::optional(SeatRef{*placement, *seat}) : std::nullopt;
}

TaskKind task_kind_of(Trip::Purpose purpose) {
  if (purpose == Trip::Purpose::work) return TaskKind::work;
  if (purpose <= Trip::Purpose::deliver) return TaskKind::delivery;
  return purpose <= Trip::Purpose::mend ? TaskKind::repair : TaskKind::shared_meal;
}

// Whether the task is the one, if any, that an NPC has on this trip.
bool goes_with(const std::optional<Task>& task, const std::optional<Trip>& trip) {
  if (!trip) return !task || task->kind == TaskKind::work;
  const bool needs_task = trip->purpose == Trip::Purpose::deliver || trip->purpose == Trip::Purpose::mend;
  if (!task) return !needs_task;
  if (!needs_task && trip->purpose != Trip::Purpose::work) return false;
  return task->kind == task_kind_of(trip->purpose) && task->job == trip->job;
}

}  // namespace

Escrow read_escrow(const Json& saved_task) {
  return {amount_in(saved_task["credits"]), read_counts(saved_task["goods"]), saved_task["payer"].string(),
          saved_task["supplier"].string()};
}

std::string SavedEconomy::save(const Task& task) const {
  JsonWriter out;
  out.begin_object().field("kind", name_of(task.kind));
  out.field("id", id_of(economy_, task.kind, task.job)).field("due", task.due).field("credits", task.escrow.credits);
  write_counts(out.key("goods"), task.escrow.goods);
  out.field("payer", task.escrow.payer).field("supplier", task.escrow.supplier);
  if (task.kind == TaskKind::repair) {
    const Collider& target = state_.scene.colliders[task.target];
    out.field("placement", state_.scene.placements[target.placement].id).field("zone", zone_id(state_.scene, target));
  } else if (task.kind == TaskKind::shared_meal) {
    out.field("expires", task.expires).field("guest", state_.agents[task.target].policy->id);
    write_seat(out.key("hostSeat"), state_.scene, task.host_seat);
    write_seat(out.key("guestSeat"), state_.scene, task.guest_seat);
  }
  return out.end_object().take();
}

std::string SavedEconomy::save() const {
  JsonWriter out;
  out.begin_object().key("markets").begin_object();
  for (std::size_t i = 0; const Market& market : economy_.markets) {
    const Purse& purse = books_.purse(i++);
    // An empty lot is listed, to tell it from one that an edit adds.
    Goods goods = purse.goods;
    for (const Lot& lot : market.lots) goods.try_emplace(economy_.goods[lot.good].id);
    write_counts(out.key(market.id).begin_object().field("credits", purse.credits).key("goods"), goods).end_object();
  }
  out.end_object().key("accounts").begin_object();
  for (const Agent& agent : state_.agents) write(out.key(agent.policy->id), agent);
  return out.end_object().end_object().take();
}

std::optional<Task> SavedEconomy::read_task(const Json& saved) const {
  const auto kind = read_word<TaskKind>(saved["kind"], kTaskKindNames);
  const auto job = kind ? find_job(economy_, *kind, saved["id"].text()) : std::nullopt;
  if (!job || read_escrow(saved) != terms_of(economy_, *kind, *job)) return std::nullopt;
  Task task{*kind, *job, read_escrow(saved), time_in(saved["due"])};
  if (task.kind == TaskKind::repair) {
    const auto target = find_collider(state_.scene, saved["placement"].text(), saved["zone"].text());
    if (!target || !state_.wreckage.damage().contains(*target) || books_.is_claimed(*target)) return std::nullopt;
    task.target = *target;
  } else if (task.kind == TaskKind::shared_meal) {
    const auto guest = std::ranges::find_if(state_.agents, [&](const Agent& agent) {
      return agent.policy->id == saved["guest"].text() && agent.trip && agent.trip->purpose == Purpose::share;
    });
    const auto host_seat = read_seat(state_.scene, saved["hostSeat"]);
    const auto guest_seat = read_seat(state_.scene, saved["guestSeat"]);
    if (guest == state_.agents.end() || !host_seat || !guest_seat) return std::nullopt;
    task.expires = time_in(saved["expires"]);
    task.target = static_cast<std::size_t>(guest - state_.agents.begin());
    task.host_seat = *host_seat;
    task.guest_seat = *guest_seat;
  }
  return task;
}

void SavedEconomy::write(JsonWriter& out, const Trip& trip) const {
  out.begin_object().field("purpose", Trip::kNames[static_cast<std::size_t>(trip.purpose)]);
  if (trip.purpose <= Purpose::eat) {
    out.field("job", economy_.meals[trip.job].id).field("market", economy_.markets[trip.market].id);
  } else if (trip.purpose != Purpose::go_home) {
    out.field("job", id_of(economy_, task_kind_of(trip.purpose), trip.job));
  }
  out.field("home", trip.home).array_field("path", trip.path).field("setsOut", trip.sets_out);
  out.field("arrives", trip.arrives).field("ends", trip.ends).field("hasArrived", trip.has_arrived);
  out.field("isWaiting", trip.is_waiting).end_object();
}

void SavedEconomy::write(JsonWriter& out, const Agent& agent) const {
  const Party& party = agent.party;
  out.begin_object().field("actor", agent.policy->actor).field("credits", party.purse.credits);
  write_counts(out.key("goods"), party.purse.goods);
  write_counts(out.key("completed"), party.deeds.tasks);
  out.field("satiety", party.satiety.value).field("satietySince", party.satiety.since);
  out.field("isOffDuty", agent.is_off_duty).field("mayShareFrom", agent.may_share_from);
  if (party.task) out.key("task").raw(save(*party.task));
  if (agent.trip) write(out.key("trip"), *agent.trip);
  out.end_object();
}

std::optional<Trip> SavedEconomy::read_trip(const Json& saved) const {
  const auto purpose = read_word<Purpose>(saved["purpose"], Trip::kNames);
  if (!purpose || saved["path"].size() == 0) return std::nullopt;
  std::optional<std::size_t> job = 0;
  std::optional<std::size_t> market = 0;
  if (*purpose <= Purpose::eat) job = index_of(economy_.meals, saved["job"].text());
  if (*purpose == Purpose::buy) market = index_of(economy_.markets, saved["market"].text());
  if (*purpose > Purpose::eat && *purpose != Purpose::go_home)
    job = find_job(economy_, task_kind_of(*purpose), saved["job"].text());
  if (!job || !market) return std::nullopt;
  Trip trip{.purpose = *purpose,
            .job = *job,
            .market = *market,
            .home = point_in(saved["home"]),
            .sets_out = time_in(saved["setsOut"]),
            .arrives = time_in(saved["arrives"]),
            .ends = time_in(saved["ends"]),
            .has_arrived = saved["hasArrived"].boolean(),
            .is_waiting = saved["isWaiting"].boolean()};
  for (const Json& point : saved["path"]) trip.path.push_back(point_in(point));
  return trip;
}

void SavedEconomy::restore(Agent& agent, const Json& saved, Millis now) {
  Party& party = agent.party;
  party.purse.credits = amount_in(saved["credits"]);
  party.purse.goods = read_counts(saved["goods"]);
  party.deeds.tasks = read_counts(saved["completed"]);
  party.satiety = {saved["satiety"].number(), time_in(saved["satietySince"]), agent.policy->drain_per_s};
  agent.may_share_from = time_in(saved["mayShareFrom"]);
  const bool is_same_npc = saved["actor"].text() == agent.policy->actor;
  agent.is_off_duty = is_same_npc && agent.policy->shift && saved["isOffDuty"].boolean();

  std::optional<Trip> trip = is_same_npc ? read_trip(saved["trip"]) : std::nullopt;
  if (trip && !state_.scene.placements[agent.placement].route &&
      distance(trip->home, state_.position(agent, now)) > 1e-6)
    trip.reset();
  std::optional<Task> task = is_same_npc ? read_task(saved["task"]) : std::nullopt;
  if (!goes_with(task, trip)) task.reset();
  if (task) books_.resume(party, *task);
  if (!task) books_.refund(read_escrow(saved["task"]), party.purse);
  agent.trip = std::move(trip);
  if (!goes_with(party.task, agent.trip)) trips_.go_home(agent, now);
  if (agent.trip && agent.trip->arrives == kNever) trips_.start_walking(agent, now);
}

void SavedEconomy::restore(const Json& saved, const std::map<std::string, Json>& resident_tasks, Millis now) {
  for (const Json& json : saved["markets"]) {
    const auto market = index_of(economy_.markets, json.key());
    if (!market) continue;
    Purse& purse = books_.purse(*market);
    purse.credits = amount_in(json["credits"]);
    for (const auto& [good, count] : read_counts(json["goods"])) purse.goods[good] = count;
    std::erase_if(purse.goods, [](const auto& entry) { return entry.second == 0; });
  }
  for (const Json& json : saved["accounts"]) {
    const auto agent =
        std::ranges::find(state_.agents, json.key(), [](const Agent& a) -> std::string_view { return a.policy->id; });
    Purse gone;
    agent != state_.agents.end() ? restore(*agent, json, now) : books_.refund(read_escrow(json["task"]), gone);
  }
  std::set<std::size_t> guests;
  for (const auto& [user_id, json] : resident_tasks) {
    Party party = state_.host.party(user_id);
    if (auto task = read_task(json)) {
      task->absent_since = now;
      if (task->kind == TaskKind::shared_meal) guests.insert(task->target);
      books_.resume(party, state_.resident_tasks[user_id] = *task);
    } else {
      books_.refund(read_escrow(json), party.purse);
      state_.host.keep(user_id, party);
      state_.news.residents.insert(user_id);
      state_.news.endings.push_back({user_id, json["kind"].string(), json["id"].string(), false});
    }
  }
  for (std::size_t i = 0; i < state_.agents.size(); ++i) {
    const auto& trip = state_.agents[i].trip;
    if (trip && trip->purpose == Purpose::share && !guests.contains(i)) trips_.go_home(state_.agents[i], now);
  }
  state_.changed();
}

}  // namespace world_npc::dream
