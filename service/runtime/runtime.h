#pragma once

#include <memory>
#include <thread>

#include "service/runtime/chat_jobs.h"
#include "service/runtime/encounter_jobs.h"
#include "service/runtime/engine.h"
#include "service/runtime/feed.h"
#include "service/runtime/plan_jobs.h"
#include "service/runtime/presences.h"
#include "service/runtime/scripts.h"

namespace world_npc::matches {
class Matches;
}

namespace world_npc::runtime {

// One running world with its jobs: what `serve` and `simulate` share. Members other than `feed` and `matches`
// need a Turn.
class Runtime {
 public:
  static constexpr std::size_t kTradesEachSecond = 20;  // For each resident.

  [[nodiscard]] static Result<std::unique_ptr<Runtime>> open(Setup setup);
  ~Runtime();

  // Starts the thread that keeps time.
  void start();
  // Ends every wait: messages under way get stock lines, and event streams close.
  void stop();

  // Takes its own Turn.
  [[nodiscard]] std::shared_ptr<const Town> town();

  // Forgets a resident's talk everywhere. With `belongings`, their account, flags, familiarity and record go too.
  void erase(const std::string& user_id, bool belongings, wire::Respond respond);

 private:
  struct Audience;
  Runtime(std::unique_ptr<Audience> audience, std::unique_ptr<Engine> opened);

  std::unique_ptr<Audience> audience_;
  std::unique_ptr<Engine> engine_;
  std::thread timekeeper_;

 public:
  // Also hears every event, in order, under the lock. Set it inside a Turn.
  std::function<void(const PublishedEvents&)>& listener;
  Feed& feed;
  std::shared_ptr<matches::Matches> matches;
  Engine& engine = *engine_;
  std::mutex reloading;  // Held while the world's files are read, which is done outside a Turn.
  DayShare share{engine};
  PlanJobs plans{engine, share};
  EncounterJobs encounters{engine, share};
  Receipts receipts{engine};
  ResidentCache residents{engine};
  Snapshots snapshots{engine, feed};
  Presences presences{engine, residents, snapshots};
  SummaryJobs summaries{engine};
  ChatJobs chats{engine, receipts, summaries};
  Scripts scripts{engine, receipts};
  Throttle trades{kTradesEachSecond};
};

}  // namespace world_npc::runtime
