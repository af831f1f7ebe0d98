#include "dream/commerce/party.h"

namespace world_npc::dream {

const std::string& id_of(const Economy& economy, TaskKind kind, std::size_t job) {
  switch (kind) {
    case TaskKind::work: return economy.works[job].id;
    case TaskKind::delivery: return economy.deliveries[job].id;
    case TaskKind::repair: return economy.repairs[job].id;
    case TaskKind::shared_meal: break;
  }
  return economy.socials[job].id;
}

std::size_t count_jobs(const Economy& economy, TaskKind kind) {
  return std::array{economy.works.size(), economy.deliveries.size(), economy.repairs.size(),
                    economy.socials.size()}[static_cast<std::size_t>(kind)];
}

std::optional<std::size_t> find_job(const Economy& economy, TaskKind kind, std::string_view id) {
  for (std::size_t job = 0; job < count_jobs(economy, kind); ++job) {
    if (id_of(economy, kind, job) == id) return job;
  }
  return std::nullopt;
}

bool has_reached(const Economy& economy, const Deeds& deeds, const Milestone& milestone) {
  const auto done = deeds.tasks.find(id_of(economy, milestone.kind, milestone.task));
  return done != deeds.tasks.end() && done->second >= milestone.count;
}

std::vector<std::string> milestones_reached(const Economy& economy, const Deeds& deeds) {
  std::vector<std::string> ids;
  for (const Milestone& milestone : economy.milestones) {
    if (has_reached(economy, deeds, milestone)) ids.push_back(milestone.id);
  }
  return ids;
}

Escrow terms_of(const Economy& economy, TaskKind kind, std::size_t job) {
  const auto goods = [&](std::span<const Amount> amounts) {
    Goods counts;
    for (const Amount amount : amounts) counts[economy.goods[amount.good].id] += amount.count;
    return counts;
  };
  const auto market = [&](std::size_t which) { return economy.markets[which].id; };
  switch (kind) {
    case TaskKind::work: {
      const Work& work = economy.works[job];
      return {work.pay, goods(work.inputs), market(work.market), market(work.market)};
    }
    case TaskKind::delivery: {
      const Delivery& run = economy.deliveries[job];
      return {run.pay + run.cargo.count * run.price, goods({&run.cargo, 1}), market(run.to_market),
              market(run.from_market)};
    }
    case TaskKind::repair: {
      const Repair& repair = economy.repairs[job];
      return {repair.pay, goods({&repair.input, 1}), market(repair.market), market(repair.market)};
    }
    case TaskKind::shared_meal: break;
  }
  return {.goods = {{economy.goods[economy.socials[job].good].id, 2}}};
}

bool is_open(const Hours& hours, std::int64_t ms_since_midnight) {
  const bool has_opened = ms_since_midnight >= time_of_day(hours.open);
  const bool has_closed = ms_since_midnight >= time_of_day(hours.close);
  return hours.open < hours.close ? has_opened && !has_closed : has_opened || !has_closed;
}

}  // namespace world_npc::dream
