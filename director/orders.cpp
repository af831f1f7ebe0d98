#include "director/orders.h"

#include <algorithm>

namespace world_npc::director {
namespace {

std::int64_t settle(std::vector<Orders::Pending>& pending, std::vector<OrderId> ids) {
  std::ranges::sort(ids);
  const auto is_settled = [&](const Orders::Pending& order) { return std::ranges::binary_search(ids, order.id); };
  return static_cast<std::int64_t>(std::erase_if(pending, is_settled));
}

}  // namespace

OrderId Orders::issue(double now) {
  pending.push_back({next, now});
  return next++;
}

void Orders::confirm(std::span<const Enemy> enemies) {
  std::vector<std::uint64_t> own;
  own.reserve(enemies.size());
  std::vector<OrderId> carried;
  for (const Enemy& enemy : enemies) {
    if (owns(enemy)) own.push_back(enemy.key);
    if (!pending.empty() && enemy.order >= pending.front().id) carried.push_back(enemy.order);
  }
  std::ranges::sort(own);
  own_enemies = std::move(own);
  settle(pending, std::move(carried));
}

std::int64_t Orders::refuse(std::span<const OrderId> ids) { return settle(pending, {ids.begin(), ids.end()}); }

std::int64_t Orders::expire(double now) {
  // A hundred ticks of 0.1 add up to a little under 10.
  const auto is_overdue = [&](const Pending& order) { return now - order.ordered_at >= kPatienceSeconds - 1e-9; };
  return static_cast<std::int64_t>(std::erase_if(pending, is_overdue));
}

bool Orders::owns(const Enemy& enemy) const {
  return (enemy.order >= first && enemy.order < next) || std::ranges::binary_search(own_enemies, enemy.key);
}

}  // namespace world_npc::director
