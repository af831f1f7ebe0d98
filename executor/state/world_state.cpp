#include "executor/state/world_state.h"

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
      lasting_{start.options, saved.seq_ceiling + start.skipped_seq, {}, {std::move(start.stored), lasting_.output}} {
  const Calendar calendar = start.game_reading ? calendar_of(*start.town, start.now, start.game_reading, false)
                                               : calendar_of(*start.town, start.now, saved.game_reading, saved.paused);
  rebuild(start.town, calendar, start.now, start.is_correction ? Rebuild::as_correction : Rebuild::as_jump);
}

void WorldState::rebuild(std::shared_ptr<const Town> town, const Calendar& calendar, WorldTime now, Rebuild how,
                         std::optional<MapId> starts_over) {
  assert(how != Rebuild::carrying_on || now == this->now());
  if (systems_) systems_->programs.save();
  if (starts_over) systems_->scenes.forget(*starts_over);
  auto next = std::make_unique<Systems>(std::move(town), lasting_, calendar, now, how);
  how == Rebuild::carrying_on ? next->carry_over(*systems_) : next->populate(systems_.get(), time_scale);
  if (systems_) {
    next->scenes.announce_changes(systems_->scenes, TownDiff(*this->town(), next->context.town), starts_over);
    lasting_.output.retired_towns.push_back(this->town());
  }
  systems_ = std::move(next);
  systems_->programs.save();
  save_clock();
}

bool WorldState::needs_more_seq() const { return lasting_.seq + kSeqReserve / 2 > seq_ceiling_; }

void WorldState::save_clock(bool as_undo) {
  if (needs_more_seq()) seq_ceiling_ = lasting_.seq + kSeqReserve;
  SavedClock clock{now(), seq_ceiling_, std::nullopt, pace().paused};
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
