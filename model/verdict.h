#pragma once

#include "model/endpoint.h"
#include "model/job.h"

namespace world_npc::model {

enum class Remedy {
  none,
  retry,      // The same again, after a back-off.
  amended,    // At once, with the job's new amendments.
  widened,    // At once, with a higher output limit, even if text has been shown.
  downgraded  // At once, in the new dialect.
};

struct Verdict {
  Result<Completion, Failure> reply;  // What the job ends with unless the remedy is tried.
  Remedy remedy = Remedy::none;
};

// Passes newly streamed text to the request's on_delta.
void relay_stream(Job& job);

// Reads the job's attempt, which has ended or timed out. What it teaches goes into `dialect` and the job's amendments.
[[nodiscard]] Verdict judge(Job& job, Dialect& dialect, const Endpoint& endpoint);

}  // namespace world_npc::model
