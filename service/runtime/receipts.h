#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "service/runtime/engine.h"
#include "service/wire/reply.h"

namespace world_npc::runtime {

// Makes a repeated `requestId` get the first answer, across restarts too, and refuses one that is used for another
// call. Refusals are not kept. Needs a Turn.
class Receipts {
 public:
  struct Key {
    std::string owner;             // The resident that the call is for, if any. Each has ids of their own.
    std::string request_id;        // If empty, every call is carried out.
    std::string scope;             // The kind of call.
    std::int64_t fingerprint = 0;  // Of its route, target and body.
    // A resident's ids never conflict with a backend's, or they could use up the id of a fine.
    bool is_from_backend = false;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  enum class Keeping {
    for_now,     // Until many newer answers have come, or its owner's talk is erased.
    for_a_month  // For what moved credits or goods.
  };

  explicit Receipts(Engine& engine) : engine_(engine) {}

  // Runs `work` unless this request has been answered or is being. `work` ends in commit() or a refusal.
  void once(const Key& key, wire::Respond respond, std::function<void(wire::Respond)> work);
  // Answers once the world's changes, `also` and the answer itself are stored, all or none.
  void commit(const Key& key, wire::Reply reply, wire::Respond respond, Keeping keeping = Keeping::for_now,
              Outbox::Task also = {});

 private:
  void answer_all(const Key& key, const wire::Reply& reply);

  Engine& engine_;
  std::map<Key, std::vector<wire::Respond>> under_way_;
};

}  // namespace world_npc::runtime
