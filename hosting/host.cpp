#include "hosting/host.h"

#include "hosting/matches/matches.h"
#include "model/client.h"
#include "runtime/jobs/budget_log.h"
#include "storage/sqlite/store.h"

namespace world_npc::hosting {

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
      .and_then([&] { return host->open_world(); })
      .and_then([&] { return host->open_matches(); })
      .map([&] { return std::move(host); });
}

Host::Host(Setup setup) : setup_(std::move(setup)) {}

Host::~Host() {
  matches_.reset();
  if (world_) world_->close();
}

Result<void> Host::open_store() {
  if (setup_.store != nullptr) return {};
  return storage::sqlite::open_store(setup_.state_file, setup_.town->id, storage_threads_).map([&](auto opened) {
    store_ = std::move(opened);
    setup_.store = store_.get();
  });
}

Result<void> Host::connect_model() {
  if (setup_.model != nullptr || !settings().has_model()) return {};
  model::Options options = model_options(settings());
  options.clock = clock();
  const auto read_spending = [&](storage::Tables& tables) {
    options.spent.clear();
    for (const auto& [day, key, tokens] : tables.all_spending()) options.spent.push_back({day, key, tokens});
  };
  if (const auto read = setup_.store->run(read_spending, storage::Access::read); !read)
    return fail("cannot read what has been spent from " + setup_.state_file + ": " + read.error());
  options.persist = [store = setup_.store](std::vector<model::SpendRecord> records, std::function<void(bool)> done) {
    const auto task = [records = std::move(records)](storage::Tables& tables) {
      for (const auto& [day, key, tokens] : records) tables.put_spending({day, key, tokens});
    };
    store->submit(task, std::move(done), storage::Access::write);
  };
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

Result<void> Host::open_world() {
  return runtime::Runtime::open({.town = std::move(setup_.town),
                                 .settings = settings(),
                                 .is_production = settings().is_production(),
                                 .state_name = setup_.state_file,
                                 .is_offline = setup_.is_offline,
                                 .sink = setup_.sink,
                                 .clock = clock(),
                                 .store = setup_.store,
                                 .workers = setup_.workers != nullptr ? setup_.workers : &workers_,
                                 .model = setup_.model,
                                 .moderator = moderator_.get(),
                                 .model_concurrency = settings().model_concurrency,
                                 .budget = model_options(settings()).budget,
                                 .encode = setup_.encode})
      .map([&](auto opened) { world_ = std::move(opened); });
}

Result<void> Host::open_matches() {
  const matches::Options options{.director = settings().director,
                                 .waves = settings().waves,
                                 .max_matches = static_cast<std::size_t>(settings().max_matches),
                                 .idle_ms = settings().match_idle_ms,
                                 .utc_ms = clock().utc_ms};
  return matches::Matches::open(options, is_persistent() ? setup_.store : nullptr).map([&](auto opened) {
    matches_ = std::move(opened);
  });
}

void Host::start() {
  world_->start([this](std::int64_t wait_ms) {
    clock_thread_.post_after(wait_ms, [this, tick = ++latest_tick_] {
      if (tick == latest_tick_) world_->tick();
    });
  });
}

}  // namespace world_npc::hosting
