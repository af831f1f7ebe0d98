#pragma once

#include <map>

#include "memory/summaries.h"
#include "runtime/core/core.h"
#include "runtime/core/expiring.h"

namespace world_npc::runtime {

// What the model's budget knows a resident by. It outlives an erase, so it is not their id.
[[nodiscard]] std::string budget_key(std::string_view user_id);

// A pair as one piece of text. Neither id can hold a line break.
[[nodiscard]] inline std::string key_of(const Pair& pair) { return pair.npc_id + "\n" + pair.user_id; }
[[nodiscard]] inline Pair pair_of(const std::string& key) {
  return {key.substr(0, key.find('\n')), key.substr(key.find('\n') + 1)};
}

// Folds a pair's old turns into its summary, in the background. A failure changes nothing.
class SummaryJobs {
 public:
  explicit SummaryJobs(Core& core) : core_(core) {}

  // Does nothing unless enough turns have piled up.
  void consider(const Pair& pair);
  // Drops the work under way on this resident's turns.
  void cancel(const std::string& user_id);
  void cancel_all();

 private:
  static constexpr std::size_t kMaxUnderWay = 64;
  static constexpr std::int64_t kRestAfterFailureMs = 60'000;

  void ask(const Pair& pair, const std::shared_ptr<const memory::SummaryWork>& work);

  Core& core_;
  std::map<Pair, bool> under_way_;  // Whether each has been cancelled.
  Expiring resting_{kRestAfterFailureMs};
};

}  // namespace world_npc::runtime
