#include <chrono>
#include <set>

#include <fmt/format.h>

#include "executor/saved_clock.h"
#include "service/matches/records.h"
#include "service/runtime/budget_log.h"
#include "service/runtime/engine.h"

// Starting: what time it is, what was stored, and how to reach the model.
namespace world_npc::runtime {
namespace {

constexpr std::int64_t kMaxStateAheadMs = 3'600'000;
// A run on a full disk cannot store that it has used its numbers. So each start also skips more of them than any run
// can have used since the last one that could.
constexpr std::int64_t kMostSeqEachMs = 500;
constexpr std::int64_t kLongestSkipMs = 3650 * kMsPerDay;
// Revising this many days costs about a thirtieth of the default background budget.
constexpr std::uint64_t kSmallAudience = 20;

template <class Clock>
std::int64_t read_ms() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

Result<executor::Start> choose_start(const Setup& setup, std::vector<Record> stored) {
  const config::Settings& settings = setup.settings;
  const WorldTime saved = executor::SavedClock::find_in(stored).value_or(executor::SavedClock{}).now;
  executor::Start start{.town = setup.town,
                        .options = {.seed = static_cast<std::uint64_t>(settings.seed),
                                    .has_model = settings.has_model(),
                                    .replan_cooldown_ms = settings.replan_cooldown_ms,
                                    .social_enabled = settings.social_enabled,
                                    .social_cooldown_ms = settings.social_cooldown_ms,
                                    .small_audience = kSmallAudience},
                        .stored = std::move(stored),
                        .now = setup.clock.utc_ms(),
                        .time_scale = settings.time_scale};
  if (!settings.start_time.empty()) {
    const auto moment = setup.town->zone.parse(settings.start_time);
    if (!moment) return fail("WORLD_NPC_START_TIME is wrong: " + moment.error());
    start.now = moment->instant;
    start.game_reading = moment->reading;
    return start;
  }
  if (settings.is_production() && saved > start.now + kMaxStateAheadMs) {
    return fail(fmt::format(
        "{} is {:.1f} hours ahead of this machine's clock. Mend the clock; or, if the file ran under a time scale, "
        "serve it once in development with --start-time set to the present",
        setup.state_file, static_cast<double>(saved - start.now) / 3.6e6));
  }
  start.is_correction = settings.is_production();
  if (!start.is_correction) start.now = std::max(start.now, saved);
  return start;
}

}  // namespace

model::Clock real_clock() { return {read_ms<std::chrono::steady_clock>, read_ms<std::chrono::system_clock>}; }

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
          .on_limit_reached = log_limit_reached};
}

Result<void> Engine::connect_model(const std::vector<memory::Spending>& spent) {
  model::Options options = model_options(settings());
  options.clock = setup_.clock;
  for (const auto& [day, key, tokens] : spent) options.spent.push_back({day, key, tokens});
  options.persist = [this](std::vector<model::SpendRecord> records, std::function<void(bool)> done) {
    const auto task = [records = std::move(records)](memory::Tables& tables) {
      for (const auto& [day, key, tokens] : records) tables.put_spending({day, key, tokens});
    };
    const Turn turn(*this);
    outbox_.write(task, std::move(done));
  };
  auto client = model::Client::create(std::move(options));
  if (!client) return fail("the model's settings are wrong: " + client.error());
  model_ = std::move(*client);
  return {};
}

Result<std::unique_ptr<Engine>> Engine::open(Setup setup, Outbox::Publish publish) {
  if (!setup.clock.steady_ms) setup.clock = real_clock();
  auto store = memory::Store::open(
      setup.state_file, setup.town->id,
      {.turns_per_pair = setup.settings.turns_per_pair, .stored_turns = setup.settings.stored_turns});
  if (!store) return fail(store.error());
  std::vector<Record> records;
  std::vector<memory::Spending> spent;
  std::int64_t opened_utc_ms = 0;
  const auto load = [&](memory::Tables& tables) {
    records = tables.records_of("");
    std::set<std::string> with_tasks;
    for (const Record& task : tables.records_of_kind(executor::World::task_kind())) with_tasks.insert(task.owner);
    for (const std::string& user_id : with_tasks)
      std::ranges::move(tables.records_of(user_id), std::back_inserter(records));
    opened_utc_ms = tables.opened_utc_ms();
    spent = tables.all_spending();
  };
  if (const auto loaded = (*store)->run(load, memory::Access::read); !loaded) {
    const bool is_damaged = !(*store)->damage().empty();
    return fail(
        fmt::format("the state file {} {}", setup.state_file,
                    is_damaged ? memory::describe_damage(loaded.error()) : "cannot be read: " + loaded.error()));
  }
  const std::int64_t utc_ms = setup.clock.utc_ms();
  const auto skipped_seq = static_cast<std::uint64_t>(
      opened_utc_ms == 0 ? 0 : std::clamp<std::int64_t>(utc_ms - opened_utc_ms, 0, kLongestSkipMs) * kMostSeqEachMs);
  const std::uint64_t first_cursor =
      executor::SavedClock::find_in(records).value_or(executor::SavedClock{}).seq_ceiling + skipped_seq;
  auto start = choose_start(setup, std::move(records));
  if (!start) return fail(start.error());
  start->skipped_seq = skipped_seq;
  auto recorder = setup.settings.record.empty() ? nullptr : recording::Recorder::open(setup.settings.record, *start);
  if (!recorder) return fail(recorder.error());
  auto world = std::make_unique<executor::World>(std::move(*start));

  // This run's numbers must be reserved on disk before the first of them is seen.
  const Record clock = *world->journal().find(executor::SavedClock::kKind, executor::SavedClock::kKey);
  const auto reserve = [&](memory::Tables& tables) {
    tables.put_record(clock);
    tables.set_opened(utc_ms);
  };
  // If that fails, the town is served as it is whenever the disk does.
  if (const auto saved = (*store)->run(reserve, memory::Access::write); !saved && opened_utc_ms == 0)
    return fail(fmt::format("cannot write {}: {}", setup.state_file, saved.error()));

  std::unique_ptr<Engine> engine(
      new Engine(std::move(setup), std::move(*store), std::move(world), std::move(*recorder), std::move(publish)));
  engine->first_cursor_ = first_cursor;
  if (!engine->settings().has_model()) return engine;
  return engine->connect_model(spent).map([&] { return std::move(engine); });
}

}  // namespace world_npc::runtime
