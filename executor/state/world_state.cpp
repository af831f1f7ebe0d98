#include "executor/state/world_state.h"
#include "executor/state/checkpoint.h"

#include <cassert>

namespace world_npc::executor {
namespace {

// How many numbers are stored as used before they are. Each start skips them.
constexpr std::uint64_t kSeqReserve = std::uint64_t{1} << 22;

}  // namespace

Calendar calendar_of(const Town& town, WorldTime now, std::optional<CalendarTime> game_reading, bool paused) {
  if (!town.clock) return Calendar(town.zone);
  const CalendarTime reading = game_reading.value_or(town.clock->start.value_or(Calendar(town.zone).reading(now)));
  return Calendar(town.zone, GameClock{town.clock->day_length_minutes, now, reading, paused});
}

WorldState::WorldState(Start& start, const SavedClock& saved)
    : time_scale(start.time_scale),
      is_frozen(saved.frozen),
      lasting_{start.options, saved.seq_ceiling + start.skipped_seq, {}, {std::move(start.stored), lasting_.output}} {
  const Calendar calendar = start.game_reading ? calendar_of(*start.town, start.now, start.game_reading, false)
                                               : calendar_of(*start.town, start.now, saved.game_reading, saved.paused);
  build_from_records(start.town, calendar, start.now, start.is_correction ? Rebuild::as_correction : Rebuild::as_jump);
}

Pace WorldState::pace() const { return pace_of(calendar()); }

Pace WorldState::pace_of(const Calendar& calendar) const {
  const GameClock clock = calendar.game_clock().value_or(GameClock{});
  return {is_frozen ? 0 : time_scale, clock.day_length_minutes, clock.paused, is_frozen};
}

void WorldState::take_up_records(const std::shared_ptr<const Town>& town, const SavedClock& clock) {
  // A save from another world has ids that were drawn from that one's sequence.
  if (clock.seq_ceiling > seq_ceiling_) lasting_.seq = clock.seq_ceiling;
  const Calendar calendar = calendar_of(*town, clock.now, clock.game_reading, clock.paused);
  build_from_records(town, calendar, clock.now, Rebuild::as_correction);
}

void WorldState::build_from_records(const std::shared_ptr<const Town>& town, const Calendar& calendar, WorldTime now,
                                    Rebuild how) {
  Json checkpoint = lasting_.records.read(kind::kCheckpoint, kWorldKey);
  lasting_.records.save({std::string(kind::kCheckpoint), std::string(kWorldKey)}, false);
  if (!is_of_this_moment(checkpoint, now, calendar)) checkpoint = {};
  auto next = std::make_unique<Systems>(town, std::make_shared<Tables>(town, lasting_.options), lasting_, calendar, now,
                                        checkpoint.exists() ? Rebuild::resuming : how);
  next->take_up(systems_.get(), checkpoint, pace_of(calendar));
  switch_to(std::move(next));
}

void WorldState::rebuild(std::shared_ptr<const Town> town, const Calendar& calendar, WorldTime now, Rebuild how,
                         std::optional<MapId> starts_over) {
  assert(how != Rebuild::carrying_on || now == this->now());
  if (how == Rebuild::carrying_on) systems_->update.finish();
  systems_->programs.save();
  if (starts_over) {
    systems_->scenes.forget(*starts_over);
    systems_->crowds.forget(*starts_over);
  }
  auto ready = std::exchange(groundwork, nullptr);
  if (!ready || ready->before != this->town() || ready->tables->town != town)
    ready = std::make_shared<Groundwork>(this->town(), town, lasting_.options);
  auto next = std::make_unique<Systems>(std::move(town), ready->tables, lasting_, calendar, now, how);
  how == Rebuild::carrying_on ? next->carry_over(*systems_, ready->diff, pace_of(calendar))
                              : next->jump_from(*systems_, ready->diff, pace_of(calendar));
  next->scenes.announce_changes(systems_->scenes, ready->diff, starts_over);
  switch_to(std::move(next));
}

void WorldState::skip_to(const Calendar& calendar) {
  if (!systems_->context.is_a_city()) return rebuild(town(), calendar, now(), Rebuild::as_jump);
  systems_->programs.save();
  systems_->context.timers.cancel_the_towns();
  auto next = std::make_unique<Systems>(town(), systems_->tables, lasting_, calendar, now(), Rebuild::as_jump);
  const TownDiff diff(*town(), *town());
  next->skip_from(*systems_, diff, pace_of(calendar));
  next->scenes.announce_changes(systems_->scenes, diff, std::nullopt);
  switch_to(std::move(next));
}

void WorldState::switch_to(std::unique_ptr<Systems> next) {
  if (systems_) lasting_.output.retired_towns.push_back(town());
  if (systems_ && systems_->context.is_a_city()) lasting_.output.litter.emplace_back(std::move(systems_));
  systems_ = std::move(next);
  systems_->programs.save();
  save_clock();
}

bool WorldState::needs_more_seq() const { return lasting_.seq + kSeqReserve / 2 > seq_ceiling_; }

void WorldState::save_clock(bool as_undo) {
  if (needs_more_seq()) seq_ceiling_ = lasting_.seq + kSeqReserve;
  SavedClock clock{now(), seq_ceiling_, std::nullopt, pace().paused, is_frozen};
  if (calendar().game_clock()) clock.game_reading = calendar().reading(now());
  Record record = clock.to_record();
  if (as_undo) lasting_.output.undo.push_back(record);
  lasting_.records.save(std::move(record), false);
}

void WorldState::take_output(Output& output) {
  if (!lasting_.output.writes.empty() || needs_more_seq()) save_clock();
  output.clear();
  std::swap(output, lasting_.output);
}

}  // namespace world_npc::executor
