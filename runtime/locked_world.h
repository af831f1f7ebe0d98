#pragma once

#include "runtime/jobs/chat_jobs.h"
#include "runtime/jobs/encounter_jobs.h"
#include "runtime/jobs/plan_jobs.h"
#include "runtime/residents/dialog_calls.h"
#include "runtime/residents/presences.h"
#include "runtime/saves.h"

namespace world_npc::runtime {

// All of a running world that needs its lock. The only ways to it are Runtime::lock() and its own callbacks.
struct LockedWorld : Core {
  static constexpr std::size_t kTradesEachSecond = 20;  // For each resident.

  // A change that is answered once it is stored.
  struct Write {
    // The records of the key's owner are at hand. Gives the text of the answer.
    std::function<Answer<std::string>(LockedWorld&)> apply;
    Outbox::Task also;
    bool updates_the_town = false;  // Then the answer also waits until every NPC of a city has been reached.
  };

  // Makes it once for each requestId.
  void write_once(const Receipts::Key& key, Write write, Respond respond);
  // Forgets a resident's talk everywhere, or a part of it. If `is_whole`, all else that is held on them goes too.
  void erase(const storage::Forgetting& talk, bool is_whole, Receipts::Key key, Respond respond);

  DayShare share{*this};
  PlanJobs plans{*this, share};
  EncounterJobs encounters{*this, share};
  Receipts receipts{*this};
  ResidentCache residents{*this};
  Snapshots snapshots{*this};
  Presences presences{*this, residents, snapshots};
  SummaryJobs summaries{*this};
  ChatJobs chats{*this, receipts, summaries};
  DialogCalls dialogs{*this, receipts};
  Edits edits{*this, receipts, presences};
  Saves saves{*this, receipts, residents, summaries, chats, edits};
  Throttle trades{kTradesEachSecond};
};

}  // namespace world_npc::runtime
