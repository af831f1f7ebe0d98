#include "hosting/root_matches.h"

#include "hosting/matches/matches.h"

namespace world_npc::hosting {
namespace {

const std::string kState(storage::postgres::Cluster::kMatchesState);

}  // namespace

struct RootMatches::Open {
  std::unique_ptr<storage::Store> own_store;
  std::unique_ptr<matches::Matches> matches;
};

Result<std::unique_ptr<RootMatches>> RootMatches::open(const matches::Options& options, storage::Store* store,
                                                       Fleet* fleet) {
  std::unique_ptr<RootMatches> root(new RootMatches(options, fleet));
  if (fleet != nullptr) return root;
  return matches::Matches::open(options, store).map([&](auto opened) {
    root->open_ = std::make_shared<Open>(Open{nullptr, std::move(opened)});
    return std::move(root);
  });
}

std::shared_ptr<RootMatches::Open> RootMatches::current() {
  const std::scoped_lock lock(mutex_);
  if (open_ && open_->own_store && open_->own_store->health().is_lost) open_ = nullptr;
  return open_;
}

Answer<std::shared_ptr<matches::Matches>> RootMatches::use() {
  const auto lend = [](const std::shared_ptr<Open>& open) {
    return std::shared_ptr<matches::Matches>(open, open->matches.get());
  };
  if (const auto open = current()) return lend(open);
  const std::scoped_lock one_at_a_time(claiming_);
  if (const auto open = current()) return lend(open);
  auto store = fleet_->claim(kState);
  if (!store) return fail(store.error());
  auto opened = matches::Matches::open(options_, store->get());
  if (!opened) return refuse(refused::kStorageFailed, opened.error());
  const std::scoped_lock lock(mutex_);
  return lend(open_ = std::make_shared<Open>(Open{std::move(*store), std::move(*opened)}));
}

std::optional<Node> RootMatches::owner_elsewhere(bool trusts_cache) {
  // No world's id holds a line break.
  return current() ? std::nullopt : fleet_->place_of("\n", [] { return kState; }, trusts_cache);
}

void RootMatches::save() {
  const auto open = current();
  if (!open) return;
  if (open->own_store && open->own_store->health().failing) open->own_store->submit({}, {}, storage::Access::probe);
  open->matches->save();
}

void RootMatches::hand_over() {
  std::shared_ptr<Open> going;
  const std::scoped_lock lock(claiming_, mutex_);
  going.swap(open_);
}

}  // namespace world_npc::hosting
