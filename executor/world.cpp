#include "executor/world.h"

#include <utility>

#include <fmt/format.h>

#include "executor/lookahead.h"
#include "executor/parts.h"
#include "executor/saved_clock.h"

namespace world_npc::executor {
namespace {

// Each start skips at least this far ahead, which leaves room below 2^53 for a million of them.
constexpr std::uint64_t kSeqReserve = std::uint64_t{1} << 32;

Calendar calendar_of(const Town& town, WorldTime now, std::optional<CalendarTime> game_reading, bool paused) {
  if (!town.clock) return Calendar(town.zone);
  const CalendarTime reading = game_reading.value_or(town.clock->start.value_or(Calendar(town.zone).reading(now)));
  return Calendar(town.zone, GameClock{town.clock->day_length_minutes, now, reading, paused});
}

auto no_game_clock() {
  return refuse(refused::kConflict, "the world has no game clock: its calendar is the wall clock");
}

}  // namespace

World::World(Start start) : World(start, SavedClock::find_in(start.stored).value_or(SavedClock{})) {}

World::World(Start& start, const SavedClock& saved)
    : options_(start.options),
      time_scale_(start.time_scale),
      journal_(std::move(start.stored), saved.seq_ceiling + start.skipped_seq) {
  const Calendar calendar = start.game_reading ? calendar_of(*start.town, start.now, start.game_reading, false)
                                               : calendar_of(*start.town, start.now, saved.game_reading, saved.paused);
  rebuild(start.town, calendar, start.now, start.is_correction ? Rebuild::as_correction : Rebuild::as_jump);
}

World::~World() = default;

void World::rebuild(std::shared_ptr<const Town> town, const Calendar& calendar, WorldTime now, Rebuild how,
                    std::optional<MapId> starts_over) {
  if (parts_) parts_->programs.save();
  if (starts_over) parts_->scenes.forget(*starts_over);
  auto next =
      std::make_unique<Parts>(std::move(town), options_, journal_, calendar, now, how == Rebuild::as_correction);
  how == Rebuild::carrying_on ? next->succeed(*parts_) : next->populate(parts_.get(), time_scale_);
  if (parts_) next->scenes.announce_changes(parts_->scenes, Edit(*this->town(), next->stage.town), starts_over);
  if (parts_) journal_.output.retired_towns.push_back(parts_->stage.shared_town);
  parts_ = std::move(next);
  apply(SaveClock{});
}

void World::fire() {
  Parts& p = *parts_;
  const Timers::Due timer = p.stage.timers.pop();
  if (timer.alarm == Alarm::action) lookahead(p);
  ++timers_fired_;
  if (timer.at > now()) p.stage.move_to(timer.at);
  switch (timer.alarm) {
    case Alarm::notices: return p.notices.expire();
    case Alarm::sweep: return p.sweep.step();
    case Alarm::scenes: return p.scenes.wake();
    case Alarm::dialogs: return p.dialogs.lapse();
    case Alarm::action: return p.days.action_ended(timer.npc);
    case Alarm::revision: return p.requests.want_revision(timer.npc);
    case Alarm::encounter: return p.encounters.offer(timer.npc);
    case Alarm::program: return p.programs.wake(timer.npc);
  }
}

bool World::advance(WorldTime until, std::size_t max_steps) {
  Parts& p = *parts_;
  const auto jobs = [&] {
    return journal_.output.encounter_jobs.size() + (p.sweep.under_way() ? 0 : p.requests.queued());
  };
  const std::size_t jobs_before = jobs();
  for (std::size_t step = 0; next_due() <= until; ++step) {
    if (step == max_steps) return false;
    fire();
    if (jobs() > jobs_before) return false;
  }
  if (until > now()) p.stage.move_to(until);
  return true;
}

WorldTime World::next_due() { return parts_->stage.timers.next_at(); }

void World::take_output(Output& output) {
  if (!journal_.output.writes.empty() || seq() + kSeqReserve / 2 > seq_ceiling_) save_clock(false);
  output.clear();
  std::swap(output, journal_.output);
}

void World::apply(const SaveClock& /*command*/) {
  parts_->programs.save();
  save_clock(false);
}

// Just before a skip or a pause, the clock as it stands is made that change's way back.
void World::save_clock(bool as_undo) {
  if (seq() + kSeqReserve / 2 > seq_ceiling_) seq_ceiling_ = seq() + kSeqReserve;
  SavedClock clock{now(), seq_ceiling_, std::nullopt, pace().paused};
  if (calendar().game_clock()) clock.game_reading = calendar().reading(now());
  Record record = clock.to_record();
  if (as_undo) journal_.output.undo.push_back(record);
  journal_.save(std::move(record), false);
}

void World::apply(const Jump& command) {
  rebuild(town(), calendar_of(*town(), command.to.instant, command.to.reading, pace().paused), command.to.instant,
          command.is_correction ? Rebuild::as_correction : Rebuild::as_jump);
}

Answer<> World::apply(const SkipTo& command) {
  if (!calendar().game_clock()) return no_game_clock();
  if (command.to < parts_->stage.time())
    return refuse(refused::kConflict, "the clock skips forward only, and that time has passed");
  save_clock(true);
  rebuild(town(), calendar_of(*town(), now(), command.to, pace().paused), now(), Rebuild::as_jump);
  return {};
}

Answer<> World::apply(const SetPaused& command) {
  if (!calendar().game_clock()) return no_game_clock();
  if (command.paused == pace().paused) return {};
  save_clock(true);
  Parts& p = *parts_;
  p.stage.set_calendar(calendar_of(*town(), now(), p.stage.time(), command.paused));
  p.notices.expire();
  p.sweep.set_timer();
  p.scenes.review();
  p.for_each_present([&](NpcId npc) {
    p.days.keep_up_to_date(npc);
    p.days.review(npc);
  });
  p.announce_maps(time_scale_);
  apply(SaveClock{});
  return {};
}

void World::apply(const SetTimeScale& command) {
  if (std::exchange(time_scale_, command.scale) != command.scale) parts_->announce_maps(time_scale_);
}

Answer<std::string> World::apply(const PostNotice& command) {
  return parts_->notices.post(command.notice).map([&](const Notice& notice) {
    parts_->sweep.notices_changed(&notice);
    return notice.id;
  });
}

Answer<> World::apply(const LiftNotice& command) {
  return parts_->notices.lift(command.id).map([&] { parts_->sweep.notices_changed(); });
}

Answer<ErrandSent> World::apply(const SendOnErrand& command) {
  return find_npc(command.npc_id).and_then([&](NpcId npc) {
    auto sent = parts_->days.send_on_errand(npc, command);
    parts_->dialogs.close_unheld(npc);
    return sent;
  });
}

Answer<> World::apply(const CancelErrand& command) {
  return find_npc(command.npc_id).and_then([&](NpcId npc) { return parts_->days.cancel_errand(npc, command.errand); });
}

Answer<> World::apply(const SetNpcPresence& command) {
  return find_npc(command.npc_id).and_then([&](NpcId npc) {
    return parts_->days.set_presence(npc, command).map([&] { parts_->dialogs.close_unheld(npc); });
  });
}

Answer<> World::apply(const Reload& command) {
  const Town& edited = *command.town;
  if (edited.id != town()->id) {
    return refuse(refused::kConflict, fmt::format("the files now hold the world {}, and this is {}",
                                                  in_quotes(edited.id), in_quotes(town()->id)));
  }
  parts_->scenes.before_edit();
  const auto day_length = [](const Town& t) { return t.clock ? t.clock->day_length_minutes : 0; };
  if (edited.zone == town()->zone && day_length(edited) == day_length(*town())) {
    rebuild(command.town, Calendar(calendar()), now(), Rebuild::carrying_on);
  } else {
    const auto reading = town()->clock ? std::optional(parts_->stage.time()) : std::nullopt;
    rebuild(command.town, calendar_of(edited, now(), reading, pace().paused), now(), Rebuild::as_jump);
  }
  return {};
}

void World::apply(const Undo& command) {
  for (auto record = command.records.rbegin(); record != command.records.rend(); ++record) {
    if (record->kind != SavedClock::kKind) journal_.save(*record);
  }
  if (const auto clock = SavedClock::find_in(command.records); clock && clock->game_reading) {
    return rebuild(town(), calendar_of(*town(), now(), clock->game_reading, clock->paused), now(), Rebuild::as_jump);
  }
  rebuild(town(), Calendar(calendar()), now(), Rebuild::carrying_on);
}

Answer<> World::apply(const PlaceResident& command) { return parts_->talks.place(command); }
void World::apply(const RemoveResident& command) { parts_->talks.remove(command.user_id); }
void World::apply(const LoadResident& command) { parts_->belongings.load(command); }

void World::apply(const UnloadResidents& command) {
  for (const std::string& user_id : command.user_ids) parts_->belongings.unload(user_id);
}

Answer<ChatBrief> World::apply(const BeginChat& command) { return parts_->talks.begin_chat(command); }

void World::apply(const EndChat& command) {
  if (const auto npc = find_npc(command.npc_id)) parts_->days.release({command.user_id, *npc, HoldKind::chat});
}

Answer<Event> World::apply(const Speak& command) {
  return find_npc(command.npc_id).map([&](NpcId npc) {
    const Motion::Body& body = parts_->motion.body(npc);
    const Resident* asker = resident(command.speech.user_id);
    const MapId npc_map = body.present ? body.map : town()->location(town()->npc(npc).home).map;
    const MapId map = asker != nullptr ? asker->map : npc_map;
    // If the two parted while the model thought, the reply follows the resident, and no stranger overhears it.
    Speech speech = command.speech;
    if (asker != nullptr) speech.public_id = asker->public_id;
    speech.is_private |= !body.present || body.map != map;
    parts_->stage.emit(map, Spoke{npc, std::make_shared<const Speech>(std::move(speech))});
    return journal_.output.events.back();
  });
}

Answer<std::optional<Event>> World::apply(const Press& command) { return parts_->talks.press(command); }
Answer<Event> World::apply(const Choose& command) { return parts_->dialogs.choose(command); }
void World::apply(const EndDialog& command) { parts_->dialogs.close(command.user_id, command.reason); }
Answer<Account> World::apply(const AdjustAccount& command) { return parts_->belongings.adjust(command); }

void World::apply(const EraseBelongings& command) {
  parts_->dialogs.close(command.user_id, Closing::interrupted);
  parts_->scenes.forget_resident(command.user_id);
  parts_->belongings.erase(command.user_id);
}

Answer<dream::Driven> World::apply(const Drive& command) { return parts_->scenes.drive(command); }
Answer<> World::apply(const Trade& command) { return parts_->scenes.trade(command); }
Answer<std::optional<Point>> World::apply(const Respawn& command) { return parts_->scenes.respawn(command); }

Answer<> World::apply(const StartOver& command) {
  return parts_->scenes.find(command.map_id).map([&](MapId map) {
    rebuild(town(), Calendar(calendar()), now(), Rebuild::carrying_on, map);
  });
}

std::optional<PlanJob> World::apply(const TakePlanJob& /*command*/) {
  return parts_->sweep.under_way() ? std::nullopt : parts_->requests.take();
}

void World::apply(const PlanAnswered& command) {
  if (const auto npc = find_npc(command.npc_id)) parts_->days.plan_answered(*npc, command);
}

void World::apply(const PlanFailed& command) {
  if (const auto npc = find_npc(command.npc_id)) parts_->requests.failed(*npc, command);
}

void World::apply(const RetryPlans& command) { parts_->requests.retry(command.count); }
void World::apply(const EncounterWritten& command) { parts_->encounters.written(command); }

const std::shared_ptr<const Town>& World::town() const { return parts_->stage.shared_town; }
WorldTime World::now() const { return parts_->stage.now(); }
const Calendar& World::calendar() const { return parts_->stage.calendar(); }
Pace World::pace() const { return parts_->pace(time_scale_); }

Answer<NpcId> World::find_npc(std::string_view id) const { return look_up(town()->npc_ids, id, "NPC"); }
Answer<MapId> World::find_map(std::string_view id) const { return look_up(town()->graph.map_ids(), id, "map"); }
View World::view(NpcId npc) const { return parts_->motion.view(npc); }
std::string_view World::fallback_reason(NpcId npc) const { return parts_->requests.fallback_reason(npc); }
Event World::snapshot(MapId map) const { return {seq(), now(), town().get(), map, parts_->snapshot(map, time_scale_)}; }
const Resident* World::resident(std::string_view user_id) const { return parts_->residents.find(user_id); }
Answer<NpcId> World::gate(std::string_view npc_id, std::string_view user_id) const {
  return parts_->talks.gate(npc_id, user_id);
}
Holdings World::holdings(const std::string& user_id) const {
  Holdings held = parts_->belongings.all(user_id);
  parts_->scenes.report(user_id, held);
  return held;
}
std::vector<std::string> World::residents_with_tasks() const {
  std::vector<std::string> user_ids;
  for (const auto& [key, record] : journal_.all(task_kind())) user_ids.push_back(record.owner);
  return user_ids;
}

// A task's key is its map's id, a line break and its owner. Only a few maps have any.
bool World::has_task(std::string_view user_id) const {
  const Journal::Records& tasks = journal_.all(task_kind());
  for (auto task = tasks.begin(); task != tasks.end();) {
    const std::string map_id = task->first.substr(0, task->first.find('\n'));
    if (tasks.contains(fmt::format("{}\n{}", map_id, user_id))) return true;
    task = tasks.lower_bound(map_id + "\v");
  }
  return false;
}

std::string_view World::task_kind() { return SceneRecords::kTask; }
std::array<std::string_view, 2> World::kinds_that_start_over() { return {Belongings::kDeeds, Belongings::kFamiliar}; }

Record World::after_start_over(Record record, const Town& town, MapId map) {
  return Belongings::without_map(std::move(record), town, map);
}

SceneView World::scene(MapId map) const { return parts_->scenes.view(map); }
EconomyView World::economy(MapId map) const { return parts_->scenes.economy(map); }
bool World::falls_with_earlier_writes(const Record& record) { return SceneRecords::is_in_the_ledger(record); }
bool World::runs_programs() const { return !parts_->programs.empty(); }
std::vector<Notice> World::notices() const { return parts_->notices.all(); }

std::vector<PastEncounter> World::encounters() const {
  return {parts_->encounters.latest().rbegin(), parts_->encounters.latest().rend()};
}

Census World::census() const {
  const Parts& p = *parts_;
  return {p.residents.count(),
          p.schedules.count(Source::model),
          p.schedules.count(Source::fallback),
          p.requests.queued(),
          p.requests.asked(),
          p.requests.put_by(),
          p.encounters.pending(),
          p.sweep.under_way(),
          p.schedules.count(Source::program),
          p.requests.first_plans_wanted()};
}

}  // namespace world_npc::executor
