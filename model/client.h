#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/result.h"
#include "model/model.h"
#include "model/options.h"

namespace world_npc::model {

// Talks to one OpenAI-compatible server from one thread of its own (docs/model-servers.md).
// Every method is safe from any thread, and only `sync` and the destructor wait.
class Client final : public Model {
 public:
  // Opens no connection. The error names the faulty option, and never quotes its value.
  [[nodiscard]] static Result<std::unique_ptr<Client>> create(Options options);
  // Aborts every request; each is told `cancelled` before this returns. Not to be run from a callback.
  ~Client() override;

  Ticket submit(Request request, OnDone on_done) override;
  void cancel(Ticket ticket) override;
  void forget_resident(std::string resident, std::string world) override;
  [[nodiscard]] bool accepts_work() const override;
  [[nodiscard]] std::optional<std::int64_t> background_left() const override;
  [[nodiscard]] Stats stats() const override;
  [[nodiscard]] Forecast forecast() const override;

  // Returns once the client's thread has taken in all earlier calls and read the clock again. Call it after moving
  // an injected clock, which is otherwise read once a second. Not to be called from a callback.
  void sync();

 private:
  class Worker;
  explicit Client(std::unique_ptr<Worker> worker);

  std::unique_ptr<Worker> worker_;
};

}  // namespace world_npc::model
