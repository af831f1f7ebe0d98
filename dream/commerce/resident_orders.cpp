#include "dream/commerce/resident_orders.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/diagnostic.h"
#include "dream/collider.h"

namespace world_npc::dream {
namespace {

std::optional<TaskKind> task_kind_of(Deal deal) {
  switch (deal) {
    case Deal::work: return TaskKind::work;
    case Deal::collect:
    case Deal::deliver: return TaskKind::delivery;
    case Deal::repair: return TaskKind::repair;
    case Deal::invite: return TaskKind::shared_meal;
    default: return std::nullopt;
  }
}

auto unknown(std::string_view what, std::string_view id) {
  return refuse(refused::kNotFound, id.empty() ? fmt::format("the economy has no {}", what)
                                               : fmt::format("the economy has no {} {}", what, in_quotes(id)));
}

// The position of the least rank among `count`.
template <class Rank>
std::size_t best_of(std::size_t count, const Rank& rank) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < count; ++i) best = rank(i) < rank(best) ? i : best;
  return best;
}

}  // namespace

Answer<> ResidentOrders::recognizes(const Order& order) const {
  if (!order.market.empty() && !index_of(economy_.markets, order.market)) return unknown("market", order.market);
  const bool needs_good = order.deal == Deal::buy || order.deal == Deal::sell;
  if ((needs_good || !order.good.empty()) && !index_of(economy_.goods, order.good)) return unknown("good", order.good);
  const auto kind = task_kind_of(order.deal);
  if (kind && (order.task.empty() ? count_jobs(economy_, *kind) == 0 : !find_job(economy_, *kind, order.task)))
    return unknown(kind == TaskKind::shared_meal ? "social" : name_of(*kind), order.task);
  if (!order.npc_id.empty() && std::ranges::count(economy_.accounts, order.npc_id, &Account::actor) == 0)
    return unknown("account for the NPC", order.npc_id);
  return {};
}

Answer<> ResidentOrders::carry_out(const std::string& user_id, const Order& order, Millis now) {
  Party party = state_.host.party(user_id);
  if (const auto task = state_.resident_tasks.find(user_id); task != state_.resident_tasks.end())
    party.task = task->second;
  const bool had_task = party.task.has_value();
  if (const Objection objection = serve(user_id, party, order, now)) return fail(explain(*objection));
  if (order.deal == Deal::deliver || order.deal == Deal::cancel) {
    end_task(user_id, order.deal == Deal::deliver, now);
    return {};
  }
  state_.host.keep(user_id, party);
  if (order.deal != Deal::eat) state_.changed();
  if (party.task && !had_task) {
    state_.news.residents.insert(user_id);
    follow(user_id, state_.resident_tasks[user_id] = *party.task, now);
  }
  return {};
}

Objection ResidentOrders::serve(const std::string& user_id, Party& party, const Order& order, Millis now) {
  const std::optional<Point> at = state_.host.resident_at(user_id);
  switch (order.deal) {
    case Deal::buy:
    case Deal::sell: return trade(party, at, order);
    case Deal::eat: return eat(party, order, now);
    case Deal::work:
    case Deal::collect:
    case Deal::repair: return take_task(party, at, *task_kind_of(order.deal), order, now);
    case Deal::deliver: return may_deliver(party, at, order);
    case Deal::invite: return shared_meals_.invite(user_id, party, order, now);
    case Deal::cancel: break;
  }
  return party.task ? Objection() : Reason::no_task;
}

Objection ResidentOrders::trade(Party& party, std::optional<Point> at, const Order& order) {
  const std::size_t good = *index_of(economy_.goods, order.good);
  const std::size_t market = best_of(state_.vendors.size(), [&](std::size_t i) {
    const Market& candidate = economy_.markets[i];
    return std::tuple(candidate.id != order.market, !state_.is_in_range(at, i),
                      std::ranges::count(candidate.lots, good, &Lot::good) == 0,
                      distance(at.value_or(Point{}), state_.counter(i)));
  });
  if (const Objection objection = state_.at_counter(party, at, market)) return objection;
  const bool buys = order.deal == Deal::buy;
  if (const Objection objection = buys ? books_.may_buy(party, market, good) : books_.may_sell(party, market, good))
    return objection;
  buys ? books_.buy(party, market, good) : books_.sell(party, market, good);
  return {};
}

Objection ResidentOrders::eat(Party& party, const Order& order, Millis now) {
  const std::size_t good = best_of(economy_.goods.size(), [&](std::size_t i) {
    const Good& candidate = economy_.goods[i];
    return std::tuple(candidate.id != order.good, candidate.food <= 0, party.purse.count(candidate.id) == 0);
  });
  if (const Objection objection = books_.may_eat(party, good, now)) return objection;
  books_.eat(party, good, now);
  return {};
}

std::size_t ResidentOrders::market_of(TaskKind kind, std::size_t job) const {
  if (kind == TaskKind::delivery) return economy_.deliveries[job].from_market;
  return kind == TaskKind::work ? economy_.works[job].market : economy_.repairs[job].market;
}

std::size_t ResidentOrders::choose_job(std::optional<Point> at, TaskKind kind, const Order& order) const {
  return best_of(count_jobs(economy_, kind), [&](std::size_t job) {
    const std::size_t market = market_of(kind, job);
    return std::tuple(id_of(economy_, kind, job) != order.task, economy_.markets[market].id != order.market,
                      !state_.is_in_range(at, market), distance(at.value_or(Point{}), state_.counter(market)));
  });
}

Objection ResidentOrders::take_task(Party& party, std::optional<Point> at, TaskKind kind, const Order& order,
                                    Millis now) {
  Task task{.kind = kind, .job = choose_job(at, kind, order)};
  const Objection turned_away = state_.at_counter(party, at, market_of(kind, task.job));
  // A repair's kit is there for the taking at any hour, and so with no vendor.
  const bool is_excused =
      kind == TaskKind::repair && (turned_away == Reason::closed || turned_away == Reason::unstaffed);
  if (turned_away && !is_excused) return turned_away;
  if (const Objection objection = books_.may_begin(party, kind, task.job, now)) return objection;
  if (kind == TaskKind::work) task.due = now + to_millis(economy_.works[task.job].seconds);
  if (kind == TaskKind::repair) {
    const std::vector<std::size_t> broken = state_.targets(task.job, *at);
    if (broken.empty()) return Reason::damage;
    task.target = broken[0];
  }
  books_.begin(party, std::move(task));
  return {};
}

Objection ResidentOrders::may_deliver(const Party& party, std::optional<Point> at, const Order& order) const {
  if (!party.task) return Reason::no_cargo;
  if (party.task->kind != TaskKind::delivery) return Reason::has_task;
  const Delivery& run = economy_.deliveries[party.task->job];
  if (!order.task.empty() && order.task != run.id) return Reason::no_cargo;
  if (!state_.is_in_range(at, run.to_market)) return Reason::range;
  if (const Objection objection = state_.is_served(run.to_market)) return objection;
  return party.purse.credits + run.pay > kMaxAmount ? Objection(Reason::full) : Objection();
}

void ResidentOrders::resident_moved(const std::string& user_id, Millis now) {
  // What fell due before the move was done where they stood until then.
  if (const auto task = state_.resident_tasks.find(user_id);
      task != state_.resident_tasks.end() && !task->second.absent_since)
    review(user_id, now);
  if (const auto task = state_.resident_tasks.find(user_id); task != state_.resident_tasks.end())
    follow(user_id, task->second, now);
}

// Holds the task against where the resident is now. It may end the task.
void ResidentOrders::follow(const std::string& user_id, Task& task, Millis now) {
  const std::optional<Point> at = state_.host.resident_at(user_id);
  task.absent_since = state_.host.is_on_a_map(user_id) ? std::nullopt : std::optional(task.absent_since.value_or(now));
  if (task.kind == TaskKind::repair) {
    const bool is_at_work =
        at && gap_to(state_.scene.colliders[task.target], *at).distance <= Ways::kWorkingReach + 1e-6;
    if (is_at_work == (task.due != kNever)) return;
    task.due = is_at_work ? now + to_millis(economy_.repairs[task.job].seconds) : kNever;
    state_.news.residents.insert(user_id);
  } else if (task.kind == TaskKind::work
                 ? !state_.is_in_range(at, economy_.works[task.job].market)
                 : task.kind == TaskKind::shared_meal && !shared_meals_.is_seated(at, task.host_seat)) {
    end_task(user_id, false, now);
  }
}

// A resident is absent after a restart until the game says where they are, and is paid for nothing meanwhile.
void ResidentOrders::review(const std::string& user_id, Millis now) {
  Task& task = state_.resident_tasks.at(user_id);
  if (task.absent_since && task.kind == TaskKind::repair && task.due <= now) {
    task.due = kNever;
    state_.news.residents.insert(user_id);
  }
  const bool has_lapsed = task.absent_since && (task.due <= now || *task.absent_since + kAbsenceMs <= now);
  if (has_lapsed || (task.kind == TaskKind::shared_meal && shared_meals_.is_spoiled(task, now)))
    return end_task(user_id, false, now);
  if (state_.is_ripe(task, now)) end_task(user_id, true, now);
}

void ResidentOrders::drop_task(const std::string& user_id, Millis now) {
  if (state_.resident_tasks.contains(user_id)) end_task(user_id, false, now);
}

void ResidentOrders::end_task(const std::string& user_id, bool completes, Millis now) {
  const auto entry = state_.resident_tasks.extract(user_id);
  const Task& task = entry.mapped();
  Party party = state_.host.party(user_id);
  party.task = task;
  const bool is_done = completes && state_.complete(party, now);
  if (party.task) books_.cancel(party);
  if (task.kind == TaskKind::shared_meal) shared_meals_.dismiss_guest(task, party, is_done, now);
  state_.host.keep(user_id, party);
  state_.changed();
  state_.news.residents.insert(user_id);
  state_.news.endings.push_back(
      {user_id, std::string(name_of(task.kind)), id_of(economy_, task.kind, task.job), is_done});
}

}  // namespace world_npc::dream
