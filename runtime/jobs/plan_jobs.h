#pragma once

#include <memory>
#include <string>

#include "runtime/core/core.h"
#include "runtime/jobs/day_share.h"

namespace world_npc::runtime {

// The request that asks a model for a day.
[[nodiscard]] model::Request plan_request(const std::shared_ptr<const PlanBrief>& brief);

// Takes plan jobs from the world as the model has room, and brings back the answers.
class PlanJobs {
 public:
  PlanJobs(Core& core, DayShare& share) : core_(core), share_(share) {}

  void pump();
  // Whether pump() stopped only to keep the lock short.
  [[nodiscard]] bool has_more() const { return has_more_; }

 private:
  void probe_if_due();
  void ask(executor::PlanJob job);
  void give_up(const executor::PlanJob& job, const model::Failure& failure);

  Core& core_;
  DayShare& share_;
  std::int64_t in_flight_ = 0;
  std::int64_t usual_tokens_ = 2000;
  bool has_more_ = false;
  std::int64_t next_probe_ms_ = 0;
  std::optional<std::int64_t> left_when_over_budget_;
  std::string last_cause_;
};

}  // namespace world_npc::runtime
