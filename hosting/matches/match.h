#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/refusal.h"
#include "director/rules.h"
#include "hosting/matches/recent_answers.h"

namespace world_npc::matches {

// A director or a wave schedule, with the JSON that it takes and gives. For one thread at a time.
// Each write_... adds members to an object that is open.
class Match {
 public:
  virtual ~Match() = default;

  // A refused tick changes nothing.
  [[nodiscard]] virtual Answer<std::string> tick(const Json& body) = 0;

  // Its line in a list; the rest of its state; and what only the answer to its PUT holds.
  virtual void write_summary(JsonWriter& out) const = 0;
  virtual void write_details(JsonWriter& out) const = 0;
  virtual void write_opening(JsonWriter& /*out*/) const {}
  virtual void write_history(JsonWriter& /*out*/) const {}

  // What never changes, as the body of a PUT that would make it again.
  virtual void write_setup(JsonWriter& out) const = 0;
  // What ticks change. restore() also takes what write_history() adds to it.
  virtual void write_progress(JsonWriter& out) const = 0;
  // With `after_crash`, later ticks may have been answered and lost.
  virtual void restore(const Json& progress, bool after_crash) = 0;

  RecentAnswers answers;
  std::vector<std::string> warnings;  // About the PUT that made it.
};

// Each reads the body of a PUT. `replaced` is the director of the same name, if there is one.
[[nodiscard]] Answer<std::unique_ptr<Match>> make_director(const Json& body, const director::Rules& defaults,
                                                           const Match* replaced);
[[nodiscard]] Answer<std::unique_ptr<Match>> make_waves(const Json& body, const director::WaveRules& defaults);

}  // namespace world_npc::matches
