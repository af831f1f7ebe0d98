#pragma once

#include <deque>

#include "base/json.h"
#include "base/json_writer.h"
#include "director/director.h"

// What a director's ticks change, as JSON. Private to matches/.
namespace world_npc::matches {

// Both add members to an object that is open. The state is for storage, and includes the counters.
void write_counters(JsonWriter& out, const director::State& state);
void write_state(JsonWriter& out, const director::State& state);
[[nodiscard]] director::State read_state(const Json& written);

// A director's recent past, for plotting: one sample a second of its time, and one at each change of phase.
class History {
 public:
  static constexpr std::size_t kMaxSamples = 600;

  void record(const director::Director& director);
  // As an array.
  void write(JsonWriter& out) const;
  void restore(const Json& written);

 private:
  struct Sample {
    double time = 0;
    double stress = 0;
    director::Phase phase = director::Phase::build_up;
    std::int32_t target = 0;
    std::int32_t enemies = 0;
  };

  std::deque<Sample> samples_;
};

[[nodiscard]] inline std::string_view name_of(director::Phase phase) {
  return director::kPhaseNames.at(static_cast<std::size_t>(phase));
}

}  // namespace world_npc::matches
