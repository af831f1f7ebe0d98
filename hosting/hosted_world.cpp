#include "hosting/hosted_world.h"

#include "hosting/matches/matches.h"

namespace world_npc::hosting {

Result<std::unique_ptr<HostedWorld>> HostedWorld::open(runtime::Setup setup, std::unique_ptr<storage::Store> own_store,
                                                       const matches::Options& match_options) {
  std::unique_ptr<HostedWorld> world(new HostedWorld(match_options));
  if (own_store) setup.store = own_store.get();
  world->own_store_ = std::move(own_store);
  return runtime::Runtime::open(std::move(setup)).map([&](auto opened) {
    world->runtime_ = std::move(opened);
    return std::move(world);
  });
}

HostedWorld::HostedWorld(const matches::Options& match_options) : match_options_(match_options) {}

HostedWorld::~HostedWorld() {
  matches_.reset();
  {
    const std::scoped_lock lock(ticker_->mutex);
    ticker_->runtime = nullptr;
  }
  if (runtime_) runtime_->close();
}

void HostedWorld::start(ThreadPool& clock_threads) {
  ticker_->runtime = runtime_.get();
  runtime_->start([&clock_threads, ticker = ticker_](std::int64_t wait_ms) {
    clock_threads.post_after(wait_ms, [ticker, tick = ++ticker->latest] {
      if (tick != ticker->latest) return;
      const std::scoped_lock lock(ticker->mutex);
      if (ticker->runtime != nullptr) ticker->runtime->tick();
    });
  });
}

Answer<matches::Matches*> HostedWorld::matches() {
  const std::scoped_lock lock(matches_mutex_);
  if (matches_) return matches_.get();
  auto opened = matches::Matches::open(match_options_, own_store_.get());
  if (!opened) return refuse(refused::kStorageFailed, opened.error());
  matches_ = std::move(*opened);
  has_matches_ = true;
  return matches_.get();
}

void HostedWorld::save_matches() {
  if (has_matches_) matches_->save();
}

}  // namespace world_npc::hosting
