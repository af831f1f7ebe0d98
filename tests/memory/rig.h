#pragma once

#include "memory/index_cache.h"
#include "memory/recall.h"
#include "memory/retention.h"
#include "memory/summaries.h"
#include "tests/storage/rig.h"

namespace world_npc::memory {

using storage::exchange;
using storage::texts;

struct Limits {
  std::int64_t turns_per_pair = 2000;
  std::int64_t stored_turns = 1'000'000;
  std::shared_ptr<IndexCache> indexes;
};

// Memory inside one of a store's tasks, where every step runs at once.
class Memory : storage::Store, Workers {
 public:
  Memory(storage::Tables& in, const Limits& limits)
      : tables(in), limits_(limits), recall_(*this, *this, limits.indexes) {}

  void add_turns(const Pair& pair, const std::vector<Turn>& turns) const {
    memory::add_turns(tables, pair, turns, {limits_.turns_per_pair, limits_.stored_turns});
  }
  bool have_met(const Pair& pair) {
    recall_.have_met(pair, keep_);
    return found_.have_met;
  }
  Session session(const Pair& pair, const std::string& message, bool private_reply) {
    recall_.session(pair, message, private_reply, {}, keep_);
    return found_;
  }
  std::vector<Turn> recall(const Pair& pair, const std::string& query, std::size_t limit,
                           const Language& language = {}) {
    recall_.search(pair, query, limit, language, keep_);
    return found_.recalled;
  }
  void forget(const std::string& user_id) { recall_.forget(user_id); }
  [[nodiscard]] std::optional<SummaryWork> summary_work(const Pair& pair) const {
    return memory::summary_work(read_unsummarized(tables, pair));
  }
  void put_summary(const SummaryWork& work, std::string_view summary) const {
    memory::put_summary(tables, work, summary);
  }

  storage::Tables& tables;

 private:
  void submit(Task task, Done done, storage::Access /*access*/) override {
    task(tables);
    done(true);
  }
  [[nodiscard]] storage::Health health() const override { return {}; }
  void post(std::function<void()> work) override { work(); }

  Limits limits_;
  Recall recall_;
  Session found_;
  Recall::Done keep_ = [this](const std::optional<Session>& session) { found_ = session.value(); };
};

struct Rig : storage::Rig {
  explicit Rig(Limits chosen = {}) : limits(std::move(chosen)) {}

  void write(const std::function<void(Memory&)>& task, storage::Access access = storage::Access::write) const {
    const auto in_memory = [&](storage::Tables& tables) {
      Memory memory(tables, limits);
      task(memory);
    };
    storage::Rig::write(in_memory, access);
  }

  Limits limits;
};

}  // namespace world_npc::memory
