#include "service/runtime/receipts.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/diagnostic.h"

namespace world_npc::runtime {
namespace {

using wire::Reply;

std::string sender_of(const Receipts::Key& key) { return key.is_from_backend ? "backend" : "resident"; }

Reply conflict(const Receipts::Key& key) {
  return Reply::refused(
      refused::kConflict,
      fmt::format("the requestId {} has been used for another route, target or body", in_quotes(key.request_id)));
}

// What the call gets in place of being carried out.
std::optional<Reply> earlier_answer(const Receipts::Key& key, const std::vector<memory::Receipt>& receipts) {
  for (const memory::Receipt& receipt : receipts) {
    if (receipt.scope == key.scope && (receipt.fingerprint == key.fingerprint || receipt.sender.empty()))
      return receipt.answer.empty() ? Reply::empty() : Reply::json(receipt.answer);
  }
  if (std::ranges::count(receipts, sender_of(key), &memory::Receipt::sender) > 0) return conflict(key);
  return std::nullopt;
}

}  // namespace

void Receipts::once(const Key& key, wire::Respond respond, std::function<void(wire::Respond)> work) {
  if (key.request_id.empty()) return work(std::move(respond));
  for (auto open = under_way_.lower_bound({key.owner, key.request_id});
       open != under_way_.end() && open->first.owner == key.owner && open->first.request_id == key.request_id; ++open) {
    if (open->first.fingerprint == key.fingerprint) return open->second.push_back(std::move(respond));
    if (open->first.is_from_backend == key.is_from_backend) return respond(conflict(key));
  }
  under_way_[key].push_back(std::move(respond));

  const auto found = std::make_shared<std::vector<memory::Receipt>>();
  const auto find = [key, found, now = engine_.utc_ms()](memory::Tables& tables) {
    *found = tables.find_receipts(key.owner, key.request_id, now);
  };
  engine_.read(find, [this, key, found, work = std::move(work)](bool ok) {
    if (!ok) return answer_all(key, Reply::refused(engine_.storage_failed()));
    if (const auto answer = earlier_answer(key, *found)) return answer_all(key, *answer);
    work([this, key](const Reply& reply) { answer_all(key, reply); });
  });
}

void Receipts::answer_all(const Key& key, const Reply& reply) {
  const auto waiting = under_way_.extract(key);
  for (const wire::Respond& respond : waiting.mapped()) respond(reply);
}

void Receipts::commit(const Key& key, Reply reply, wire::Respond respond, Keeping keeping, Outbox::Task also) {
  const std::int64_t now = engine_.utc_ms();
  std::optional<memory::Receipt> receipt;
  if (!key.request_id.empty()) {
    receipt = {key.owner,
               key.request_id,
               key.scope,
               sender_of(key),
               key.fingerprint,
               reply.body,
               keeping == Keeping::for_a_month ? now + memory::Tables::kKeptMs : 0};
  }
  auto task = [now, receipt = std::move(receipt), also = std::move(also)](memory::Tables& tables) {
    if (also) also(tables);
    if (receipt) tables.put_receipt(*receipt, now);
  };
  engine_.follow_through();
  engine_.outbox().commit(std::move(task), [this, reply = std::move(reply), respond = std::move(respond)](bool stored) {
    respond(stored ? reply : Reply::refused(engine_.storage_failed()));
  });
}

}  // namespace world_npc::runtime
