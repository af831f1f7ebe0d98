#pragma once

#include <optional>
#include <string>

#include "model/forecast.h"
#include "model/request.h"
#include "model/stats.h"

namespace world_npc::model {

// A language model behind a queue and a budget. Every method is safe from any thread, and none waits.
class Model {
 public:
  virtual ~Model() = default;

  // `on_done` is called exactly once, on the client's thread, with no lock held. It may submit, unless it was told
  // `cancelled`. By then `stats` and `accepts_work` reflect the outcome.
  virtual Ticket submit(Request request, OnDone on_done) = 0;
  // Does nothing to a request that has ended.
  virtual void cancel(Ticket ticket) = 0;
  // Cancels this resident's requests from one world. What they spent today still counts.
  virtual void forget_resident(std::string resident, std::string world) = 0;

  // False while the queue is full or the client is paused. When a probe is due it is true for one submission, then
  // false until that request has shown whether the server is back.
  [[nodiscard]] virtual bool accepts_work() const = 0;
  // Tokens that background work may still reserve today; nullopt without a daily limit.
  [[nodiscard]] virtual std::optional<std::int64_t> background_left() const = 0;
  [[nodiscard]] virtual Stats stats() const = 0;
  [[nodiscard]] virtual Forecast forecast() const = 0;
};

}  // namespace world_npc::model
