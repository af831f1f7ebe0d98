#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "base/refusal.h"

namespace world_npc {

inline constexpr std::int64_t kMaxAmount = 1'000'000'000'000;  // Of credits or goods, held or moved.
inline constexpr std::size_t kMaxKindsOfGoods = 256;

// Counts by id.
using Goods = std::map<std::string, std::int64_t, std::less<>>;

// What a resident, an NPC or a market holds.
struct Account {
  std::int64_t credits = 0;
  std::int64_t capacity = 1000;  // For goods of all kinds together.
  double satiety = 100;
  Goods goods;  // Each count is above 0.

  [[nodiscard]] std::int64_t count(std::string_view good) const;
  // How many more goods fit. Below 0 if the capacity was lowered after they were gained.
  [[nodiscard]] std::int64_t space() const;

  friend bool operator==(const Account&, const Account&) = default;
};

// What one account gains, or loses where a number is negative.
struct Posting {
  Account* account = nullptr;
  std::int64_t credits = 0;
  Goods goods;
};

// Named as in Dream's commerce.
namespace refused {
inline constexpr Refusal::Code kStock{"stock"};
inline constexpr Refusal::Code kFunds{"funds"};
inline constexpr Refusal::Code kFull{"full"};
}  // namespace refused

// Makes every posting, or none. Each names another account. They need not add up to nothing: a dialog's shop and a
// backend stand outside the ledger.
Answer<> transfer(std::span<const Posting> postings);

// Returns what was taken from an account into escrow. It cannot fail: the account may be left over its limits.
void give_back(Account& account, std::int64_t credits, const Goods& goods);

}  // namespace world_npc
