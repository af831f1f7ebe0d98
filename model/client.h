#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/result.h"
#include "model/forecast.h"
#include "model/options.h"
#include "model/request.h"
#include "model/stats.h"

namespace world_npc::model {

// Talks to one OpenAI-compatible server from one thread of its own (docs/model-servers.md).
// Every method is safe from any thread, and only `sync` and the destructor wait.
class Client {
 public:
  // Opens no connection. The error names the faulty option, and never quotes its value.
  [[nodiscard]] static Result<std::unique_ptr<Client>> create(Options options);
  // Aborts every request; each is told `cancelled` before this returns. Not to be run from a callback.
  ~Client();

  // `on_done` is called exactly once, on the client's thread, with no lock held. It may submit, unless it was told
  // `cancelled`. By then `stats` and `accepts_work` reflect the outcome.
  Ticket submit(Request request, OnDone on_done);
  // Does nothing to a request that has ended.
  void cancel(Ticket ticket);
  // Cancels this resident's requests. What they spent today still counts.
  void forget_resident(std::string resident);

  // False while the queue is full or the client is paused. When a probe is due it is true for one submission, then
  // false until that request has shown whether the server is back.
  [[nodiscard]] bool accepts_work() const;
  // Tokens that background work may still reserve today; nullopt without a daily limit.
  [[nodiscard]] std::optional<std::int64_t> background_left() const;
  [[nodiscard]] Stats stats() const;
  [[nodiscard]] Forecast forecast() const;

  // Returns once the client's thread has taken in all earlier calls and read the clock again. Call it after moving
  // an injected clock, which is otherwise read once a second. Not to be called from a callback.
  void sync();

 private:
  class Worker;
  explicit Client(std::unique_ptr<Worker> worker);

  std::unique_ptr<Worker> worker_;
};

}  // namespace world_npc::model
