#pragma once

#include <map>
#include <string>

#include "model/model.h"
#include "runtime/core/callbacks.h"
#include "runtime/core/setup.h"

namespace world_npc::runtime {

// One world's use of the model that its process shares. `->` reaches the model, if is_available().
class ModelCalls {
 public:
  using Fallbacks = std::map<std::pair<model::Purpose, std::string>, std::int64_t>;

  ModelCalls(const Setup& setup, Callbacks& callbacks) : setup_(setup), model_(setup.model), callbacks_(callbacks) {}

  // Not with no model, nor once stopping.
  [[nodiscard]] bool is_available() const { return model_ != nullptr; }
  model::Model* operator->() const { return model_; }

  // `done` is called under the world's lock.
  void ask(model::Request request, model::OnDone done) {
    if (setup_.is_one_of_many()) request.payer = {setup_.world_id, setup_.daily_token_cap, setup_.counts->all};
    const auto answered = [this, number = ++asked_, done = std::move(done)](model::Outcome outcome) {
      tickets_.erase(number);
      done(std::move(outcome));
    };
    tickets_[asked_] = model_->submit(std::move(request), callbacks_.expect(answered));
  }

  // Each call under way ends as `cancelled`.
  void stop() {
    for (const auto& entry : std::exchange(tickets_, {})) model_->cancel(entry.second);
    model_ = nullptr;
  }

  void count_fallback(model::Purpose purpose, std::string_view reason) { ++fallbacks_[{purpose, std::string(reason)}]; }
  [[nodiscard]] const Fallbacks& fallbacks() const { return fallbacks_; }

 private:
  const Setup& setup_;
  model::Model* model_;
  Callbacks& callbacks_;
  std::uint64_t asked_ = 0;
  std::map<std::uint64_t, model::Ticket> tickets_;
  Fallbacks fallbacks_;
};

}  // namespace world_npc::runtime
