#include "executor/saved_clock.h"

#include <algorithm>

#include "base/json.h"
#include "base/json_writer.h"

namespace world_npc::executor {

std::optional<SavedClock> SavedClock::find_in(std::span<const Record> records) {
  const auto record = std::ranges::find(records, kKind, &Record::kind);
  if (record == records.end()) return std::nullopt;
  const Json json = Json::parse(record->value).value_or(Json());
  SavedClock clock{json["now"].integer(), static_cast<std::uint64_t>(json["seqCeiling"].integer())};
  if (json["gameReading"].exists()) clock.game_reading = {json["gameReading"].integer()};
  clock.paused = json["paused"].boolean();
  return clock;
}

Record SavedClock::to_record() const {
  JsonWriter out;
  out.begin_object().field("now", now).field("seqCeiling", seq_ceiling);
  if (game_reading) out.field("gameReading", game_reading->ms).field("paused", paused);
  return {std::string(kKind), std::string(kKey), out.end_object().take()};
}

}  // namespace world_npc::executor
