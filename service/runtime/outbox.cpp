#include "service/runtime/outbox.h"

#include <algorithm>

#include "executor/event_policy.h"
#include "service/wire/events.h"

namespace world_npc::runtime {

void Outbox::collect() {
  world_.take_output(output_);
  std::ranges::move(output_.encounter_jobs, std::back_inserter(encounter_jobs_));
}

Outbox::Kept Outbox::kept_events() const {
  Kept kept;
  for (const executor::Event& event : output_.events) {
    const executor::EventPolicy policy = executor::policy_of(event);
    if (!policy.is_kept) continue;
    if (!kept) kept = std::make_shared<Kept::element_type>();
    kept->push_back({event.seq, std::string(policy.owner), event.town->graph.map(event.map).id, wire::to_json(event)});
  }
  return kept;
}

Outbox::Batch& Outbox::hold(Kept kept) {
  output_.retired_towns.push_back(world_.town());
  return held_.emplace_back(Batch{std::move(output_.events), std::move(output_.retired_towns), std::move(kept)});
}

// If a write that is still waiting fails, what has been done with its credits and goods since is taken back with it.
void Outbox::tie_to_waiting_writes() {
  const auto waiting = std::ranges::find(held_.rbegin(), held_.rend(), State::waiting, &Batch::state);
  if (waiting == held_.rend()) return;
  std::ranges::copy_if(output_.undo, std::back_inserter(waiting->undo), executor::World::falls_with_earlier_writes);
}

void Outbox::flush() {
  collect();
  if (!output_.undo.empty()) tie_to_waiting_writes();
  const Kept kept = kept_events();
  if (!output_.writes.empty() || kept) store(std::move(output_.writes), kept, {}, {}, memory::Access::write);
  if (output_.events.empty()) return;
  if (held_.empty()) {
    ways_.publish(output_.events);
  } else {
    hold(kept);
  }
}

void Outbox::commit(Task also, Done done, memory::Access access) {
  collect();
  const std::uint64_t number = released_ + held_.size();
  const Kept kept = kept_events();
  Batch& batch = hold(kept);
  batch.undo = std::move(output_.undo);
  batch.done = std::move(done);
  batch.state = State::waiting;
  const auto settle = [this, number](bool stored) {
    if (stored && number >= released_) held_[number - released_].state = State::stored;
    if (!stored && number >= released_) take_back_waiting();
    release();
  };
  store(std::move(output_.writes), kept, std::move(also), settle, access);
}

void Outbox::after_events(std::function<void()> then) {
  flush();
  held_.push_back({.done = [then = std::move(then)](bool /*stored*/) { then(); }});
  release();
}

void Outbox::write(Task task, Done done) { store({}, {}, std::move(task), std::move(done), memory::Access::write); }

void Outbox::store(std::vector<Record> records, const Kept& kept, Task also, Done done, memory::Access access) {
  const auto shared = std::make_shared<const std::vector<Record>>(std::move(records));
  const auto task = [shared, events = kept ? *kept : Kept::element_type(), now = kept ? ways_.utc_ms() : 0,
                     also = std::move(also)](memory::Tables& tables) {
    for (const Record& record : *shared) tables.put_record(record);
    for (const memory::KeptEvent& event : events) tables.put_event(event, now);
    if (also) also(tables);
  };
  const auto settle = [this, shared, kept, access, done = std::move(done)](bool stored) {
    --writes_under_way_;
    if (!stored) {
      for (const Record& record : *shared) missed_.emplace(record.kind, record.key);
    }
    if (!stored || access == memory::Access::probe) failing_ = !stored;
    if (done) done(stored);
    if (kept && stored) ways_.kept();
    // Those that `done` has not taken back have been let out, and so must yet be stored.
    if (kept && !stored) std::ranges::copy(*kept, std::back_inserter(missed_events_));
  };
  ++writes_under_way_;
  ways_.submit(task, settle, access);
}

// After one failure the store refuses every later write, so all that wait are lost together.
void Outbox::take_back_waiting() {
  executor::Undo undo;
  for (Batch& batch : std::ranges::subrange(std::ranges::find(held_, State::waiting, &Batch::state), held_.end())) {
    // A timer's batch is not waiting, but what it did to the ledger is tied to one that is.
    const bool was_waiting = batch.state == State::waiting;
    if (was_waiting) batch.state = State::failed;
    std::ranges::move(batch.undo, std::back_inserter(undo.records));
    if (batch.kept) batch.kept->clear();
    std::erase_if(batch.events, [&](const executor::Event& event) {
      const executor::EventPolicy policy = executor::policy_of(event);
      return policy.is_taken_back && (was_waiting || policy.is_kept);
    });
  }
  if (!undo.records.empty()) ways_.undo(undo);
}

void Outbox::release() {
  if (std::exchange(releasing_, true)) return;  // An answer's callback may commit in its turn.
  while (!held_.empty() && held_.front().state != State::waiting) {
    Batch batch = std::move(held_.front());
    held_.pop_front();
    ++released_;
    if (!batch.events.empty()) ways_.publish(batch.events);
    if (batch.done) batch.done(batch.state == State::stored);
  }
  releasing_ = false;
}

void Outbox::probe() {
  // A write still on its way was made on top of the failure, and must fail with it.
  if (!failing_ || writes_under_way_ > 0) return;
  std::vector<Record> records;
  for (const auto& [kind, key] : std::exchange(missed_, {})) {
    const Record* record = world_.journal().find(kind, key);
    records.push_back(record != nullptr ? *record : Record{kind, key});
  }
  const auto kept = std::make_shared<Kept::element_type>(std::exchange(missed_events_, {}));
  store(std::move(records), kept, {}, {}, memory::Access::probe);
}

}  // namespace world_npc::runtime
