#pragma once

#include <array>
#include <cstddef>
#include <set>
#include <vector>

#include "dream/commerce/party.h"
#include "dream/commerce/reason.h"

namespace world_npc::dream {

// The markets' purses, and every rule that moves credits or goods. It knows nothing of where anyone stands, or of
// hours. Each may_ gives the first objection in the language's order; the action itself is taken only if there is none.
class Books {
 public:
  explicit Books(const Economy& economy);

  [[nodiscard]] Objection may_buy(const Party& party, std::size_t market, std::size_t good) const;
  [[nodiscard]] Objection may_sell(const Party& party, std::size_t market, std::size_t good) const;
  [[nodiscard]] Objection may_eat(const Party& party, std::size_t good, Millis now) const;
  // Short of a repair's target, and a shared meal's seats and guest.
  [[nodiscard]] Objection may_begin(const Party& party, TaskKind kind, std::size_t job, Millis now) const;

  void buy(Party& party, std::size_t market, std::size_t good) { trade(party, market, good, 1); }
  void sell(Party& party, std::size_t market, std::size_t good) { trade(party, market, good, -1); }
  void eat(Party& party, std::size_t good, Millis now) const;
  // Fills the task's escrow, and gives the party the task.
  void begin(Party& party, Task task);
  // Ends the party's task. If a purse or a shelf no longer has room for its share, it is refunded, and this is false.
  bool complete(Party& party, Millis now);
  void cancel(Party& party);

  // For stored state.
  [[nodiscard]] Purse& purse(std::size_t market) { return purses_[market]; }
  void resume(Party& party, Task task);
  // For an escrow whose task an edit has changed. What a market that has gone put in goes with it.
  void refund(const Escrow& escrow, Purse& own);

  [[nodiscard]] const Purse& purse(std::size_t market) const { return purses_[market]; }
  [[nodiscard]] std::int64_t stock(std::size_t market, std::size_t good) const;
  // With the shelf space that tasks hold for what they bring, or would give back.
  [[nodiscard]] std::int64_t stock_and_reserved(std::size_t market, std::size_t good) const {
    return stock(market, good) + reserved_[market][good];
  }
  [[nodiscard]] int crew(TaskKind kind, std::size_t job) const { return crews_[static_cast<std::size_t>(kind)][job]; }
  [[nodiscard]] bool is_claimed(std::size_t collider) const { return claimed_.contains(collider); }

 private:
  [[nodiscard]] const Lot* lot(std::size_t market, std::size_t good) const;
  [[nodiscard]] bool fits(std::size_t market, Amount more) const;
  [[nodiscard]] bool has_shelf_for(std::size_t market, Amount amount) const;
  [[nodiscard]] Objection may_work(const Party& party, std::size_t job, Millis now) const;
  [[nodiscard]] Objection may_collect(const Party& party, std::size_t job) const;
  [[nodiscard]] Objection may_repair(const Party& party, std::size_t job, Millis now) const;
  [[nodiscard]] bool pay_out(Party& party, Millis now);
  [[nodiscard]] Purse* find_purse(const std::string& market_id);
  [[nodiscard]] Goods goods(Amount amount) const { return {{economy_.goods[amount.good].id, amount.count}}; }
  void trade(Party& party, std::size_t market, std::size_t good, int bought);
  // `sign` is 1 as the task begins, and -1 as it ends.
  void tally(const Task& task, int sign);

  const Economy& economy_;
  std::vector<Purse> purses_;
  std::vector<std::vector<std::int64_t>> reserved_;  // By market and good.
  std::array<std::vector<int>, 4> crews_;            // By kind and job.
  std::set<std::size_t> claimed_;
};

}  // namespace world_npc::dream
