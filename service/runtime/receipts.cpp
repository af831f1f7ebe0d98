#include "service/runtime/receipts.h"

namespace world_npc::runtime {
namespace {

std::string stored_id(const Receipts::Key& key) { return key.scope + "\n" + key.request_id; }

}  // namespace

void Receipts::once(const Key& key, wire::Respond respond, std::function<void(wire::Respond)> work) {
  if (key.request_id.empty()) return work(std::move(respond));
  auto& waiting = under_way_[key];
  waiting.push_back(std::move(respond));
  if (waiting.size() > 1) return;
  const auto first = std::make_shared<std::optional<std::string>>();
  engine_.read([key, first](memory::Tables& tables) { *first = tables.find_receipt(key.owner, stored_id(key)); },
               [this, key, first, work = std::move(work)](bool ok) {
                 if (!ok) return answer_all(key, wire::Reply::refused(engine_.storage_failed()));
                 if (*first)
                   return answer_all(key, (*first)->empty() ? wire::Reply::empty() : wire::Reply::json(**first));
                 work([this, key](const wire::Reply& reply) { answer_all(key, reply); });
               });
}

void Receipts::answer_all(const Key& key, const wire::Reply& reply) {
  const auto waiting = under_way_.extract(key);
  for (const wire::Respond& respond : waiting.mapped()) respond(reply);
}

void Receipts::commit(const Key& key, wire::Reply reply, wire::Respond respond, Outbox::Task also) {
  auto task = [key, body = key.request_id.empty() ? "" : reply.body, also = std::move(also)](memory::Tables& tables) {
    if (also) also(tables);
    if (!key.request_id.empty()) tables.put_receipt(key.owner, stored_id(key), body);
  };
  engine_.follow_through();
  engine_.outbox().commit(std::move(task), [this, reply = std::move(reply), respond = std::move(respond)](bool stored) {
    respond(stored ? reply : wire::Reply::refused(engine_.storage_failed()));
  });
}

}  // namespace world_npc::runtime
