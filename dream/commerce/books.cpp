#include "dream/commerce/books.h"

#include <cassert>

#include "dream/scene.h"

namespace world_npc::dream {
namespace {

constexpr std::int64_t kFullTreasury = 1'000'000;

// For what a may_ has allowed.
void must_transfer(std::span<const Posting> postings) {
  [[maybe_unused]] const auto made = transfer(postings);
  assert(made);
}

Goods negated(Goods goods) {
  for (auto& entry : goods) entry.second = -entry.second;
  return goods;
}

bool can_take(const Purse& purse, std::int64_t credits) { return purse.credits + credits <= kMaxAmount; }

int taken_of(const Work& work, std::size_t good) {
  const auto input = std::ranges::find(work.inputs, good, &Amount::good);
  return input == work.inputs.end() ? 0 : input->count;
}

// Space is held for the inputs in any case, so a good that is both needs only the difference.
Amount net_output(const Work& work) {
  return {work.output->good, std::max(0, work.output->count - taken_of(work, work.output->good))};
}

}  // namespace

Books::Books(const Economy& economy)
    : economy_(economy),
      reserved_(economy.markets.size(), std::vector<std::int64_t>(economy.goods.size())),
      crews_{std::vector<int>(economy.works.size()), std::vector<int>(economy.deliveries.size()),
             std::vector<int>(economy.repairs.size()), std::vector<int>(economy.socials.size())} {
  for (const Market& market : economy.markets) {
    Purse& purse = purses_.emplace_back(Purse{.credits = market.credits, .capacity = kMaxAmount});
    for (const Lot& lot : market.lots) {
      if (lot.quantity > 0) purse.goods[economy.goods[lot.good].id] = lot.quantity;
    }
  }
}

const Lot* Books::lot(std::size_t market, std::size_t good) const {
  const auto& lots = economy_.markets[market].lots;
  const auto found = std::ranges::find(lots, good, &Lot::good);
  return found == lots.end() ? nullptr : &*found;
}

std::int64_t Books::stock(std::size_t market, std::size_t good) const {
  return purses_[market].count(economy_.goods[good].id);
}

bool Books::fits(std::size_t market, Amount more) const {
  return stock_and_reserved(market, more.good) + more.count <= lot(market, more.good)->limit;
}

Objection Books::may_buy(const Party& party, std::size_t market, std::size_t good) const {
  const Lot* offer = lot(market, good);
  if (offer == nullptr || !offer->price) return Reason::not_traded;
  if (stock(market, good) == 0) return Reason::sold_out;
  const Purse& purse = party.purse;
  if (purse.credits < *offer->price) return Reason::funds;
  if (purse.space() < 1 || (purse.goods.size() >= kMaxKindsOfGoods && purse.count(economy_.goods[good].id) == 0))
    return Reason::full;
  if (purses_[market].credits + *offer->price > kFullTreasury) return Reason::treasury;
  return {};
}

Objection Books::may_sell(const Party& party, std::size_t market, std::size_t good) const {
  const Lot* offer = lot(market, good);
  if (offer == nullptr || !offer->price) return Reason::not_traded;
  if (party.purse.count(economy_.goods[good].id) == 0) return Reason::not_held;
  if (purses_[market].credits < *offer->price) return Reason::treasury;
  if (!fits(market, {good, 1})) return Reason::capacity;
  if (!can_take(party.purse, *offer->price)) return Reason::full;
  return {};
}

Objection Books::may_eat(const Party& party, std::size_t good, Millis now) const {
  if (economy_.goods[good].food <= 0) return Reason::not_food;
  if (party.purse.count(economy_.goods[good].id) == 0) return Reason::not_held;
  if (party.satiety.at(now) >= Satiety::kFull) return Reason::sated;
  return {};
}

Objection Books::may_begin(const Party& party, TaskKind kind, std::size_t job, Millis now) const {
  switch (kind) {
    case TaskKind::work: return may_work(party, job, now);
    case TaskKind::delivery: return may_collect(party, job);
    case TaskKind::repair: return may_repair(party, job, now);
    case TaskKind::shared_meal: break;
  }
  if (party.purse.count(economy_.goods[economy_.socials[job].good].id) < 2) return Reason::not_held;
  return {};
}

Objection Books::may_work(const Party& party, std::size_t job, Millis now) const {
  const Work& work = economy_.works[job];
  if (work.milestone && !has_reached(economy_, party.deeds, economy_.milestones[*work.milestone]))
    return Reason::qualification;
  if (party.satiety.at(now) < work.effort) return Reason::satiety;
  if (crew(TaskKind::work, job) >= work.capacity) return Reason::crew;
  if (std::ranges::any_of(work.inputs, [&](Amount input) { return stock(work.market, input.good) < input.count; }))
    return Reason::input;
  if (purses_[work.market].credits < work.pay) return Reason::treasury;
  if (work.output && !fits(work.market, net_output(work))) return Reason::capacity;
  return {};
}

Objection Books::may_collect(const Party& party, std::size_t job) const {
  const Delivery& run = economy_.deliveries[job];
  if (crew(TaskKind::delivery, job) >= run.capacity) return Reason::crew;
  if (stock(run.from_market, run.cargo.good) < run.cargo.count) return Reason::sold_out;
  if (party.purse.space() < run.cargo.count) return Reason::full;
  if (purses_[run.to_market].credits < run.pay + run.cargo.count * run.price) return Reason::treasury;
  if (!fits(run.to_market, run.cargo)) return Reason::capacity;
  return {};
}

Objection Books::may_repair(const Party& party, std::size_t job, Millis now) const {
  const Repair& repair = economy_.repairs[job];
  if (party.satiety.at(now) < repair.effort) return Reason::satiety;
  if (party.purse.space() < repair.input.count) return Reason::full;
  if (stock(repair.market, repair.input.good) < repair.input.count) return Reason::input;
  if (purses_[repair.market].credits < repair.pay) return Reason::treasury;
  return {};
}

void Books::trade(Party& party, std::size_t market, std::size_t good, int bought) {
  const std::int64_t cost = bought * *lot(market, good)->price;
  must_transfer(std::array{Posting{&party.purse, -cost, goods({good, bought})},
                           Posting{&purses_[market], cost, goods({good, -bought})}});
}

void Books::eat(Party& party, std::size_t good, Millis now) const {
  must_transfer(std::array{Posting{&party.purse, 0, goods({good, -1})}});
  party.satiety.add(economy_.goods[good].food, now);
}

Purse* Books::find_purse(const std::string& market_id) {
  const auto market = index_of(economy_.markets, market_id);
  return market ? &purses_[*market] : nullptr;
}

void Books::begin(Party& party, Task task) {
  const Escrow& escrow = task.escrow = terms_of(economy_, task.kind, task.job);
  Purse* supplier = escrow.supplier.empty() ? &party.purse : find_purse(escrow.supplier);
  Purse* payer = find_purse(escrow.payer);
  std::vector<Posting> postings{{supplier, payer == supplier ? -escrow.credits : 0, negated(escrow.goods)}};
  if (payer != nullptr && payer != supplier) postings.push_back({payer, -escrow.credits});
  must_transfer(postings);
  resume(party, std::move(task));
}

void Books::resume(Party& party, Task task) {
  tally(task, 1);
  party.task = std::move(task);
}

void Books::tally(const Task& task, int sign) {
  crews_[static_cast<std::size_t>(task.kind)][task.job] += sign;
  const auto hold = [&](std::size_t market, Amount amount) { reserved_[market][amount.good] += sign * amount.count; };
  if (task.kind == TaskKind::work) {
    const Work& work = economy_.works[task.job];
    for (const Amount input : work.inputs) hold(work.market, input);
    if (work.output) hold(work.market, net_output(work));
  } else if (task.kind == TaskKind::delivery) {
    const Delivery& run = economy_.deliveries[task.job];
    hold(run.from_market, run.cargo);
    hold(run.to_market, run.cargo);
  } else if (task.kind == TaskKind::repair) {
    hold(economy_.repairs[task.job].market, economy_.repairs[task.job].input);
    sign > 0 ? void(claimed_.insert(task.target)) : void(claimed_.erase(task.target));
  }
}

// A task holds its shelf space, but an edit may since have changed its output or the lot's limit.
bool Books::has_shelf_for(std::size_t market, Amount amount) const {
  return stock(market, amount.good) + amount.count <= lot(market, amount.good)->limit;
}

bool Books::pay_out(Party& party, Millis now) {
  const Task& task = *party.task;
  std::vector<Posting> postings{{&party.purse, task.escrow.credits}};
  double appetite = 0;
  switch (task.kind) {
    case TaskKind::work: {
      const Work& work = economy_.works[task.job];
      if (work.output && !has_shelf_for(work.market, *work.output)) return false;
      if (work.output) postings.push_back({&purses_[work.market], 0, goods(*work.output)});
      appetite = work.effort;
      break;
    }
    case TaskKind::delivery: {
      const Delivery& run = economy_.deliveries[task.job];
      if (!has_shelf_for(run.to_market, run.cargo)) return false;
      postings[0].credits = run.pay;
      postings.push_back({&purses_[run.from_market], task.escrow.credits - run.pay});
      postings.push_back({&purses_[run.to_market], 0, task.escrow.goods});
      break;
    }
    case TaskKind::repair: appetite = economy_.repairs[task.job].effort; break;
    case TaskKind::shared_meal: appetite = -economy_.goods[economy_.socials[task.job].good].food; break;
  }
  if (!transfer(postings)) return false;
  party.satiety.add(-appetite, now);
  return true;
}

bool Books::complete(Party& party, Millis now) {
  if (!pay_out(party, now)) {
    cancel(party);
    return false;
  }
  ++party.deeds.tasks[id_of(economy_, party.task->kind, party.task->job)];
  tally(*party.task, -1);
  party.task.reset();
  return true;
}

void Books::cancel(Party& party) {
  refund(party.task->escrow, party.purse);
  tally(*party.task, -1);
  party.task.reset();
}

void Books::refund(const Escrow& escrow, Purse& own) {
  if (Purse* payer = find_purse(escrow.payer)) give_back(*payer, escrow.credits, {});
  if (Purse* supplier = escrow.supplier.empty() ? &own : find_purse(escrow.supplier))
    give_back(*supplier, 0, escrow.goods);
}

}  // namespace world_npc::dream
