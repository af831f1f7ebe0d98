#pragma once

#include <map>
#include <string>
#include <vector>

#include "service/runtime/engine.h"
#include "service/wire/reply.h"

namespace world_npc::runtime {

// Makes a repeated `requestId` get the first answer, across restarts too. Refusals are not kept. Needs a Turn.
class Receipts {
 public:
  struct Key {
    std::string owner;       // The resident whose erase removes it; empty for a backend's own.
    std::string scope;       // Keeps one kind of call's ids apart from another's.
    std::string request_id;  // If empty, every call is carried out.

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  // Owns the receipts for changes to a resident's account. Were they the resident's, erasing their talk would let a
  // backend's retry pay them twice. No user id holds a line break.
  [[nodiscard]] static std::string account_owner(const std::string& user_id) { return "account\n" + user_id; }

  explicit Receipts(Engine& engine) : engine_(engine) {}

  // Runs `work` unless this request has been answered or is being. `work` ends in commit() or a refusal.
  void once(const Key& key, wire::Respond respond, std::function<void(wire::Respond)> work);

  // Answers once the world's changes, `also` and the answer itself are stored, all or none.
  void commit(const Key& key, wire::Reply reply, wire::Respond respond, Outbox::Task also = {});

 private:
  void answer_all(const Key& key, const wire::Reply& reply);

  Engine& engine_;
  std::map<Key, std::vector<wire::Respond>> under_way_;
};

}  // namespace world_npc::runtime
