#include "hosting/host.h"

#include <fmt/format.h>
#include "base/log.h"
#include "base/unique_number.h"
#include "hosting/matches/matches.h"
#include "hosting/spending.h"
#include "memory/index_cache.h"
#include "model/client.h"
#include "runtime/jobs/budget_log.h"
#include "storage/sqlite/store.h"

namespace world_npc::hosting {
namespace {

constexpr std::int64_t kChoresEveryMs = 500;
constexpr std::int64_t kRoundsBetweenSlowChores = 20;

std::size_t storage_thread_count(const Setup& setup) {
  if (setup.town) return 1;
  return setup.settings.database_url.empty() ? 4 : static_cast<std::size_t>(setup.settings.database_connections);
}

}  // namespace

model::Options model_options(const config::Settings& settings) {
  return {.url = settings.planner_url,
          .api_key = settings.planner_api_key,
          .model = settings.planner_model,
          .dialogue_model = settings.dialogue_model,
          .timeout_ms = settings.model_timeout_ms,
          .dialogue_timeout_ms = settings.dialogue_timeout_ms,
          .concurrency = static_cast<int>(settings.model_concurrency),
          .context_tokens = static_cast<int>(settings.model_context_tokens),
          .extra_body = settings.model_extra_body,
          .extra_headers = settings.model_extra_headers,
          .budget = {settings.daily_token_budget, settings.dialogue_budget_share, settings.resident_daily_tokens},
          .on_limit_reached = runtime::log_limit_reached};
}

Result<std::unique_ptr<Host>> Host::open(Setup setup) {
  std::unique_ptr<Host> host(new Host(std::move(setup)));
  return host->open_store()
      .and_then([&] { return host->connect_model(); })
      .and_then([&] { return host->connect_moderator(); })
      .and_then([&] { return host->open_worlds(); })
      .and_then([&] { return host->open_matches(); })
      .map([&] { return std::move(host); });
}

Host::Host(Setup setup)
    : setup_(std::move(setup)),
      match_options_(new matches::Options{.director = settings().director,
                                          .waves = settings().waves,
                                          .max_matches = static_cast<std::size_t>(settings().max_matches),
                                          .idle_ms = settings().match_idle_ms,
                                          .utc_ms = clock().utc_ms}),
      storage_threads_(storage_thread_count(setup_)) {}

Host::~Host() {
  chore_threads_.reset();
  matches_.reset();
  worlds_.reset();
  only_world_.reset();
}

Result<void> Host::open_store() {
  if (setup_.store != nullptr) return {};
  if (!setup_.town && !settings().database_url.empty()) {
    return Fleet::join(settings(), clock(), storage_threads_, unique_number()).map([&](auto joined) {
      fleet_ = std::move(joined);
      store_ = fleet_->cluster().open_shared();
      setup_.store = store_.get();
    });
  }
  const std::string_view id = setup_.town ? setup_.town->id : Registry::kStateId;
  return storage::sqlite::open_store(setup_.state_file, id, storage_threads_).map([&](auto opened) {
    store_ = std::move(opened);
    setup_.store = store_.get();
  });
}

Result<void> Host::connect_model() {
  if (setup_.model != nullptr || !settings().has_model()) return {};
  model::Options options = model_options(settings());
  options.clock = clock();
  if (const auto read = keep_spending_in(store(), fleet_ ? &spent_elsewhere_ : nullptr, options); !read)
    return fail(fmt::format("cannot read what has been spent from {}: {}", store_name(), read.error()));
  auto client = model::Client::create(std::move(options));
  if (!client) return fail("the model's settings are wrong: " + client.error());
  model_ = std::move(*client);
  setup_.model = model_.get();
  return {};
}

Result<void> Host::connect_moderator() {
  if (settings().moderation_url.empty()) return {};
  auto connected = model::connect_moderator(settings().moderation_url, settings().moderation_api_key, clock());
  if (!connected) return fail("the moderation settings are wrong: " + connected.error());
  moderator_ = std::move(*connected);
  return {};
}

Result<void> Host::open_worlds() {
  runtime::Setup setup{.town = std::move(setup_.town),
                       .settings = settings(),
                       .is_production = settings().is_production(),
                       .state_name = store_name(),
                       .is_offline = setup_.is_offline,
                       .sink = setup_.sink,
                       .clock = clock(),
                       .store = setup_.store,
                       .workers = setup_.workers != nullptr ? setup_.workers : &workers_,
                       .model = setup_.model,
                       .moderator = moderator_.get(),
                       .model_concurrency = settings().model_concurrency,
                       .budget = model_options(settings()).budget,
                       .encode = setup_.encode,
                       .indexes = std::make_shared<memory::IndexCache>()};
  if (setup.town)
    return HostedWorld::open(std::move(setup), nullptr, *match_options_).map([&](auto opened) {
      only_world_ = std::move(opened);
    });
  return Worlds::open({settings(), std::move(setup), *match_options_, storage_threads_, clock_threads_, fleet()})
      .map([&](auto opened) { worlds_ = std::move(opened); });
}

Result<void> Host::open_matches() {
  return RootMatches::open(*match_options_, is_persistent() ? setup_.store : nullptr, fleet()).map([&](auto opened) {
    matches_ = std::move(opened);
  });
}

void Host::start() {
  if (only_world_) only_world_->start(clock_threads_);
  ThreadPool& threads = chore_threads_.emplace(worlds_ ? 4 : 1);
  threads.post([this, &threads] { do_chores(threads); });
  if (fleet_) threads.post([this, &threads] { follow_the_fleet(threads, 0); });
}

void Host::hand_over() {
  if (!fleet_) return;
  fleet_->stop_taking_worlds();
  matches_->hand_over();
  worlds_->hand_over();
}

void Host::stop() {
  is_stopping_ = true;
  worlds_ ? worlds_->stop() : world().stop();
}

bool Host::is_ready() const {
  return !is_stopping_ && (!fleet_ || (fleet_->takes_worlds() && !store().health().failing));
}

void Host::follow_the_fleet(ThreadPool& threads, std::int64_t round) {
  const bool is_slow_round = round % kRoundsBetweenSlowChores == 0;
  if (model() != nullptr)
    read_spending_elsewhere(store(), clock().utc_ms() / kMsPerDay, is_slow_round, spent_elsewhere_);
  worlds_->follow_the_fleet();
  // That of a node that has crashed, once its lease has run out.
  if (is_slow_round) worlds_->clear_all_litter();
  threads.post_after(kChoresEveryMs, [this, &threads, round] { follow_the_fleet(threads, round + 1); });
}

void Host::do_chores(ThreadPool& threads) {
  matches_->save();
  std::int64_t wait_ms = kChoresEveryMs;
  if (worlds_) {
    worlds_->do_chores(threads);
    wait_ms = std::clamp<std::int64_t>(settings().world_idle_ms / 4, 5, kChoresEveryMs);
    // With one world, its runtime sees to these.
    const storage::Health health = store().health();
    if (std::exchange(logged_failing_, health.failing) != health.failing && health.failing)
      log::error(fmt::format("cannot write {}: {}", store_name(), health.last_error));
    health.failing ? store().submit({}, {}, storage::Access::probe) : store().patrol();
  }
  threads.post_after(wait_ms, [this, &threads] { do_chores(threads); });
}

Answer<config::LoadedWorld> Host::reload(HostedWorld& world) {
  if (worlds_) return worlds_->reload(world.runtime().setup().world_id);
  const std::scoped_lock one_at_a_time(reloading_);
  config::LoadedWorld loaded = config::load_world(settings().world, !settings().record.empty());
  if (!loaded.town) return loaded;
  return world.runtime().reload(loaded.town).map([&](const Diagnostics& warnings) {
    loaded.problems.insert(loaded.problems.end(), warnings.begin(), warnings.end());
    return std::move(loaded);
  });
}

}  // namespace world_npc::hosting
