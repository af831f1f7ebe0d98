#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "hosting/host.h"
#include "model/client.h"
#include "service/wire/reply.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/stand_in_model.h"
#include "tests/support/towns.h"

namespace world_npc {

// The hamlet with `count` more NPCs, npc_0 and so on, who live at the well.
[[nodiscard]] Edits crowd(int count, Edits more = {});

// A town with the real model client and state file, and a model server whose slots take their time on a fake clock.
class ModelRig {
 public:
  struct Server {
    std::size_t slots = 4;  // It queues further calls, and drops one whose client has left.
    std::function<std::int64_t(const std::string& purpose)> takes_ms = [](const std::string&) { return 0; };
    int tokens = 1500;  // The bill for each call.
  };
  struct Call {
    std::size_t index = 0;
    std::string purpose;
    std::size_t message = 0;
    std::int64_t ends_at = kNever;
  };
  struct Message {
    std::string user_id;
    std::int64_t sent_at = 0;
    std::int64_t took_ms = -1;
    std::string outcome;  // "model", a fallbackReason or an error's code.
  };

  // The clock starts at this time in the town's zone.
  ModelRig(const Edits& edits, std::string_view start, Server server, config::Settings settings = {});

  void restart();
  void run_for(std::int64_t ms, std::int64_t step_ms);
  // In steps of an hour, to the next time that the town's clock shows this hour.
  void run_to_hour(int hour);
  Json call(std::string_view method, const std::string& path, const std::string& body = "{}");
  // Does not wait for the reply.
  void say(const std::string& user_id, const std::string& npc_id);

  [[nodiscard]] std::int64_t now() const { return now_; }
  [[nodiscard]] std::int64_t model_plans() { return call("GET", "/status")["plans"]["model"].integer(); }

  std::deque<Message> messages;
  std::map<std::string, int> answered;  // Calls, by purpose.
  int abandoned = 0;
  std::map<std::int64_t, std::int64_t> billed;  // By UTC day.

 private:
  // The real ones, with a count of what is under way. Not a base: other threads call it while a subclass is being made.
  struct Counted final : storage::Store, Workers {
    void submit(Task task, Done done, storage::Access access) override;
    [[nodiscard]] storage::Health health() const override { return store->health(); }
    void post(std::function<void()> work) override;

    std::atomic<int> tasks_begun = 0;
    std::atomic<int> tasks_done = 0;
    ThreadPool threads{2};
    std::unique_ptr<storage::Store> store;
  };

  [[nodiscard]] model::Client& client() const { return dynamic_cast<model::Client&>(*host_->model()); }
  void dispatch(std::string_view method, const std::string& path, const std::string& body, wire::Respond respond);
  void wait_until_quiet();
  void take_calls();
  void settle();
  [[nodiscard]] ModelAnswer answer(const ModelCall& call);

  Server server_;
  std::mutex mutex_;
  std::vector<Call> arrived_;
  std::size_t calls_before_restart_ = 0;
  std::deque<Call> open_;
  StandInModel model_{[this](const ModelCall& call) { return answer(call); }};
  ScratchFolder folder_;
  std::atomic<std::int64_t> now_ = 0;
  Counted disk_;
  hosting::Setup setup_;
  std::unique_ptr<hosting::Host> host_;
};

}  // namespace world_npc
