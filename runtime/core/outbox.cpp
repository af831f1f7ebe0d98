#include "runtime/core/outbox.h"

#include <algorithm>
#include <cassert>

#include "memory/retention.h"

namespace world_npc::runtime {
namespace {

constexpr std::size_t kMaxPendingCallbacks = 10'000;

bool holds_money(const Record& record) {
  return record.kind == executor::kind::kAccount || record.kind == executor::kind::kTask;
}

}  // namespace

Refusal Outbox::storage_failed() const { return storage::refusal_for(setup_.store->health()); }

Answer<> Outbox::may_write() const {
  if (failing_) return fail(storage_failed());
  if (callbacks_.pending() > kMaxPendingCallbacks) return refuse(refused::kOverloaded, "storage is too far behind");
  return {};
}

void Outbox::read(Task task, Done done) const {
  setup_.store->submit(std::move(task), callbacks_.expect(std::move(done)), storage::Access::read);
}

void Outbox::publish(std::vector<executor::Event>& events) {
  assert(std::ranges::is_sorted(events, {}, &executor::Event::seq) && events.front().seq > published_seq_);
  published_seq_ = events.back().seq;
  world_.note_let_out(events, setup_.encode);
  if (setup_.sink) {
    (void)surroundings_.take_whereabouts(published_seq_);
    return setup_.sink(events);
  }
  PublishedEvents published;
  published.reserve(events.size());
  for (executor::Event& event : events) {
    auto whereabouts = surroundings_.take_whereabouts(event.seq);
    published.push_back(std::make_shared<const Published>(std::move(event), setup_.encode, std::move(whereabouts)));
  }
  discard(feed_.append(published));
  if (listener) listener(published);
}

void Outbox::discard(std::vector<std::shared_ptr<const void>> litter) const {
  if (litter.empty()) return;
  // However often the work is copied, it is the worker that frees this.
  setup_.workers->post([shared = std::make_shared<decltype(litter)>(std::move(litter))] { shared->clear(); });
}

void Outbox::collect() {
  world_.take_output(output_);
  surroundings_.follow(output_.events);
  discard(std::move(output_.litter));
  std::ranges::move(output_.encounter_jobs, std::back_inserter(encounter_jobs_));
}

Outbox::Kept Outbox::kept_events() const {
  Kept kept;
  for (const executor::Event& event : output_.events) {
    const executor::EventPolicy policy = executor::policy_of(event);
    if (!policy.is_kept) continue;
    if (!kept) kept = std::make_shared<Kept::element_type>();
    kept->push_back({event.seq, std::string(policy.owner), event.town->graph.map(event.map).id, setup_.encode(event)});
  }
  return kept;
}

Outbox::Batch& Outbox::hold(Kept kept) {
  output_.retired_towns.push_back(world_->town());
  return held_.emplace_back(Batch{std::move(output_.events), std::move(output_.retired_towns), std::move(kept)});
}

// If a write that is still waiting fails, what has been done with its credits and goods since is taken back with it.
void Outbox::tie_to_waiting_writes() {
  const auto waiting = std::ranges::find(held_.rbegin(), held_.rend(), State::waiting, &Batch::state);
  if (waiting == held_.rend()) return;
  std::ranges::copy_if(output_.undo, std::back_inserter(waiting->undo), executor::is_in_the_ledger);
}

void Outbox::flush() {
  collect();
  if (!output_.undo.empty()) tie_to_waiting_writes();
  const Kept kept = kept_events();
  if (!output_.writes.empty() || kept) store(std::move(output_.writes), kept, {}, {}, storage::Access::write);
  if (!output_.events.empty()) held_.empty() ? publish(output_.events) : void(hold(kept));
  if (after_update_.empty() || world_->is_updating()) return;
  for (auto& then : std::exchange(after_update_, {})) after_events(std::move(then));
}

void Outbox::commit(Task also, Done done, std::optional<storage::Receipt> receipt, storage::Access access) {
  collect();
  const std::uint64_t number = released_ + held_.size();
  const Kept kept = kept_events();
  if (receipt) {
    if (kept || std::ranges::any_of(output_.writes, holds_money))
      receipt->kept_until_utc_ms = time_.utc_ms() + memory::kKeptMs;
    also = [also = std::move(also), receipt = std::move(*receipt),
            now = time_.expiry_utc_ms()](storage::Tables& tables) {
      if (also) also(tables);
      tables.put_receipt(receipt, memory::kMaxOtherReceipts, now);
    };
  }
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

void Outbox::after_update(std::function<void()> then) {
  after_update_.push_back(std::move(then));
  flush();
}

void Outbox::write(Task task, Done done) { store({}, {}, std::move(task), std::move(done), storage::Access::write); }

void Outbox::store(std::vector<Record> records, const Kept& kept, Task also, Done done, storage::Access access) {
  const auto shared = std::make_shared<const std::vector<Record>>(std::move(records));
  const auto task = [shared, events = kept ? *kept : Kept::element_type(), now = kept ? time_.utc_ms() : 0,
                     since = kept ? time_.expiry_utc_ms() - memory::kKeptMs : 0, first = std::exchange(first_, {}),
                     also = std::move(also)](storage::Tables& tables) {
    if (first) first(tables);
    for (const Record& record : *shared) tables.put_record(record);
    for (const storage::KeptEvent& event : events) tables.put_event(event, now, since);
    if (also) also(tables);
  };
  const auto settle = [this, shared, kept, access, done = std::move(done)](bool stored) {
    assert(writes_under_way_ > 0);
    --writes_under_way_;
    if (!stored) {
      for (const Record& record : *shared) missed_.emplace(record.kind, record.key);
    }
    if (!stored || access == storage::Access::probe) failing_ = !stored;
    if (done) done(stored);
    if (kept && stored) feed_.note_kept();
    // Those that `done` has not taken back have been let out, and so must yet be stored.
    if (kept && !stored) std::ranges::copy(*kept, std::back_inserter(missed_events_));
  };
  ++writes_under_way_;
  setup_.store->submit(task, callbacks_.expect(settle), access);
}

// After one failure the store refuses every later write, so all that wait are lost together.
void Outbox::take_back_waiting() {
  assert(failing_);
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
  if (!undo.records.empty()) world_.apply(undo);
}

void Outbox::release() {
  if (std::exchange(releasing_, true)) return;  // An answer's callback may commit in its turn.
  while (!held_.empty() && held_.front().state != State::waiting) {
    Batch batch = std::move(held_.front());
    held_.pop_front();
    ++released_;
    if (!batch.events.empty()) publish(batch.events);
    if (batch.done) batch.done(batch.state == State::stored);
  }
  releasing_ = false;
}

void Outbox::probe() {
  // A write still on its way was made on top of the failure, and must fail with it.
  if (!failing_ || writes_under_way_ > 0) return;
  std::vector<Record> records;
  for (const auto& [kind, key] : std::exchange(missed_, {})) {
    const Record* record = world_->record(kind, key);
    records.push_back(record != nullptr ? *record : Record{kind, key});
  }
  const auto kept = std::make_shared<Kept::element_type>(std::exchange(missed_events_, {}));
  store(std::move(records), kept, {}, {}, storage::Access::probe);
}

}  // namespace world_npc::runtime
