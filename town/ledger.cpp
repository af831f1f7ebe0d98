#include "town/ledger.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/diagnostic.h"

namespace world_npc {
namespace {

// Beyond the limit, any amount is refused alike, so clamping loses nothing and keeps sums from overflowing.
std::int64_t bounded(std::int64_t amount) { return std::clamp(amount, -2 * kMaxAmount, 2 * kMaxAmount); }

Answer<Account> after(const Posting& posting) {
  Account account = *posting.account;
  for (const auto& [good, change] : posting.goods) {
    const std::int64_t held = account.count(good);
    if (held + bounded(change) < 0)
      return refuse(refused::kStock, fmt::format("the account has only {} of {}", held, in_quotes(good)));
    account.goods[good] = held + bounded(change);
  }
  std::erase_if(account.goods, [](const auto& entry) { return entry.second == 0; });
  account.credits += bounded(posting.credits);
  if (account.credits < 0)
    return refuse(refused::kFunds, fmt::format("the account has only {} credits", posting.account->credits));
  if (account.credits > std::max(kMaxAmount, posting.account->credits))
    return refuse(refused::kFull, fmt::format("an account holds {} credits at most", kMaxAmount));
  if (account.goods.size() > std::max(kMaxKindsOfGoods, posting.account->goods.size()))
    return refuse(refused::kFull, fmt::format("an account holds {} kinds of goods at most", kMaxKindsOfGoods));
  if (account.space() < std::min<std::int64_t>(0, posting.account->space()))
    return refuse(refused::kFull, fmt::format("the bag holds {} goods at most", account.capacity));
  return account;
}

}  // namespace

std::int64_t Account::count(std::string_view good) const {
  const auto found = goods.find(good);
  return found == goods.end() ? 0 : found->second;
}

std::int64_t Account::space() const {
  std::int64_t left = capacity;
  for (const auto& entry : goods) left -= entry.second;
  return left;
}

Answer<> transfer(std::span<const Posting> postings) {
  std::vector<Account> results;
  for (const Posting& posting : postings) {
    auto result = after(posting);
    if (!result) return fail(result.error());
    results.push_back(std::move(*result));
  }
  for (std::size_t i = 0; i < postings.size(); ++i) *postings[i].account = std::move(results[i]);
  return {};
}

void give_back(Account& account, std::int64_t credits, const Goods& goods) {
  account.credits += credits;
  for (const auto& [good, count] : goods) account.goods[good] += count;
}

}  // namespace world_npc
