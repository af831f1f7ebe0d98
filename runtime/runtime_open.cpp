// Starting: what time it is, and what was stored.

#include <set>

#include <fmt/format.h>

#include "runtime/edits.h"
#include "runtime/runtime.h"

namespace world_npc::runtime {
namespace {

constexpr std::int64_t kMaxStateAheadMs = 3'600'000;
// A run on a full disk cannot store that it has used its numbers. So each start also skips more of them than any run
// can have used since the last one that could.
constexpr std::int64_t kMostSeqEachMs = 500;
constexpr std::int64_t kLongestSkipMs = 3650 * kMsPerDay;
constexpr std::int64_t kFirstHeartbeatMs = 5000;  // So that a wake writes only once.
// Revising this many days costs about a thirtieth of the default background budget.
constexpr std::uint64_t kSmallAudience = 20;

Result<executor::Start> choose_start(const Setup& setup, std::vector<Record> stored) {
  const config::WorldSettings& settings = setup.settings;
  const auto clock = executor::SavedClock::find_in(stored);
  const WorldTime saved = clock.value_or(executor::SavedClock{}).now;
  executor::Start start{.town = with_stored_edits(setup.town, stored).town,
                        .options = {.seed = static_cast<std::uint64_t>(settings.seed),
                                    .has_model = setup.model != nullptr,
                                    .replan_cooldown_ms = settings.replan_cooldown_ms,
                                    .social_enabled = settings.social_enabled,
                                    .social_cooldown_ms = settings.social_cooldown_ms,
                                    .small_audience = kSmallAudience,
                                    .world_id = setup.world_id,
                                    .largest_town = settings.largest_town},
                        .stored = std::move(stored),
                        .now = setup.clock.utc_ms(),
                        .time_scale = settings.time_scale};
  const bool keeps_own_time = setup.town->clock || settings.time_scale != 1 || !settings.start_time.empty();
  const bool stood_still = setup.is_one_of_many() && keeps_own_time;
  if (clock && (stood_still || (clock->frozen && settings.start_time.empty()))) {
    start.now = saved;
    return start;
  }
  if (!settings.start_time.empty()) {
    const auto moment = setup.town->zone.parse(settings.start_time);
    if (!moment) return fail("WORLD_NPC_START_TIME is wrong: " + moment.error());
    start.now = moment->instant;
    start.game_reading = moment->reading;
    return start;
  }
  if (setup.is_production && saved > start.now + kMaxStateAheadMs) {
    return fail(fmt::format(
        "{} is {:.1f} hours ahead of this machine's clock. Mend the clock; or, if the file ran under a time scale, "
        "serve it once in development with --start-time set to the present",
        setup.state_name, static_cast<double>(saved - start.now) / 3.6e6));
  }
  start.is_correction = setup.is_production;
  if (!start.is_correction) start.now = std::max(start.now, saved);
  return start;
}

// The world's own records, and those of each resident whom it needs.
std::vector<Record> records_to_start_with(storage::Tables& tables) {
  std::vector<Record> records = tables.records_of("");
  std::set<std::string> needed;
  for (const std::string_view kind : executor::kKindsThatKeepLoaded) {
    for (const Record& record : tables.records_of_kind(kind)) needed.insert(record.owner);
  }
  needed.erase("");
  for (const std::string_view kind : executor::kKindsAlwaysLoaded) {
    std::ranges::copy_if(tables.records_of_kind(kind), std::back_inserter(records),
                         [&](const Record& record) { return !record.owner.empty() && !needed.contains(record.owner); });
  }
  for (const std::string& user_id : needed) std::ranges::move(tables.records_of(user_id), std::back_inserter(records));
  return records;
}

}  // namespace

Result<std::unique_ptr<Runtime>> Runtime::open(Setup given) {
  std::unique_ptr<Runtime> runtime(new Runtime(std::move(given)));
  const Setup& setup = runtime->setup_;
  std::vector<Record> records;
  std::int64_t opened_utc_ms = 0;
  const auto load = [&](storage::Tables& tables) {
    records = records_to_start_with(tables);
    opened_utc_ms = tables.opened_utc_ms();
  };
  if (const auto loaded = setup.store->run(load, storage::Access::read); !loaded) {
    const std::string damage = setup.store->health().damage;
    return fail(damage.empty() ? fmt::format("the state {} cannot be read: {}", setup.state_name, loaded.error())
                               : damage);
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

  const auto run_locked = [runtime = runtime.get()](const std::function<void()>& work) {
    const Lock lock(*runtime);
    work();
  };
  std::unique_ptr<LockedWorld> locked(new LockedWorld{{setup, runtime->feed_, first_cursor, Callbacks(run_locked),
                                                       RecordedWorld(std::move(*start), std::move(*recorder))}});

  // This run's numbers must be reserved on disk before the first of them is seen.
  const auto reserve = [&](storage::Tables& tables) {
    tables.put_record(*locked->world->record(executor::kind::kClock, executor::kWorldKey));
    tables.set_opened(utc_ms);
  };
  // If that fails, the town is served as it is whenever the disk does. Not in a fleet, whose clocks differ.
  const bool may_go_on = opened_utc_ms != 0 && !setup.is_in_a_fleet;
  if (const auto saved = setup.store->run(reserve, storage::Access::write); !saved && !may_go_on)
    return fail(fmt::format("cannot write {}: {}", setup.state_name, saved.error()));
  runtime->setup_.town = nullptr;  // A reload should be able to free it.
  runtime->feed_.start_after(first_cursor);
  runtime->locked_ = std::move(locked);
  if (setup.is_one_of_many()) runtime->next_heartbeat_ms_ = setup.clock.steady_ms() + kFirstHeartbeatMs;
  return runtime;
}

}  // namespace world_npc::runtime
