#include "runtime/core/receipts.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/diagnostic.h"
#include "memory/retention.h"

namespace world_npc::runtime {
namespace {

std::string sender_of(const Receipts::Key& key) { return key.is_from_backend ? "backend" : "resident"; }

auto conflict(const Receipts::Key& key) {
  return refuse(refused::kConflict, fmt::format("the requestId {} has been used for another route, target or body",
                                                in_quotes(key.request_id)));
}

}  // namespace

std::optional<Answer<Answered>> earlier_answer(const Receipts::Key& key,
                                               const std::vector<storage::Receipt>& receipts) {
  for (const storage::Receipt& receipt : receipts) {
    if (receipt.scope == key.scope && (receipt.fingerprint == key.fingerprint || receipt.sender.empty()))
      return Answered{receipt.answer};
  }
  if (std::ranges::count(receipts, sender_of(key), &storage::Receipt::sender) > 0) return conflict(key);
  return std::nullopt;
}

void Receipts::once(const Key& key, Respond respond, std::function<void(Respond)> work) {
  if (key.request_id.empty()) return work(std::move(respond));
  for (auto open = under_way_.lower_bound({key.owner, key.request_id});
       open != under_way_.end() && open->first.owner == key.owner && open->first.request_id == key.request_id; ++open) {
    if (open->first.fingerprint == key.fingerprint) return open->second.push_back(std::move(respond));
    if (open->first.is_from_backend == key.is_from_backend) return respond(conflict(key));
  }
  under_way_[key].push_back(std::move(respond));

  const auto found = std::make_shared<std::vector<storage::Receipt>>();
  const auto find = [key, found, now = core_.time.expiry_utc_ms()](storage::Tables& tables) {
    *found = tables.find_receipts(key.owner, key.request_id, now);
  };
  core_.outbox.read(find, [this, key, found, work = std::move(work)](bool ok) {
    if (!ok) return answer_all(key, fail(core_.outbox.storage_failed()));
    if (const auto answer = earlier_answer(key, *found)) return answer_all(key, *answer);
    work([this, key](const Answer<Answered>& answer) { answer_all(key, answer); });
  });
}

void Receipts::answer_all(const Key& key, const Answer<Answered>& answer) {
  const auto waiting = under_way_.extract(key);
  for (const Respond& respond : waiting.mapped()) respond(answer);
}

void Receipts::commit(const Key& key, Answered answer, Respond respond, Outbox::Task also, storage::Access access) {
  std::optional<storage::Receipt> receipt;
  if (!key.request_id.empty()) {
    receipt = {key.owner,
               key.request_id,
               key.scope,
               sender_of(key),
               key.fingerprint,
               answer.text,
               access == storage::Access::erase ? core_.time.utc_ms() + memory::kKeptMs : 0};
  }
  core_.time.follow_through();
  auto done = [this, answer = Answer<Answered>(std::move(answer)), respond = std::move(respond)](bool stored) {
    stored ? respond(answer) : respond(fail(core_.outbox.storage_failed()));
  };
  core_.outbox.commit(std::move(also), std::move(done), std::move(receipt), access);
}

}  // namespace world_npc::runtime
