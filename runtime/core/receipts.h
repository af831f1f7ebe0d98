#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/core/core.h"

namespace world_npc::runtime {

// The answer to a write, as the service worded it and as a repeat gets it.
struct Answered {
  std::string text;       // Empty if there is nothing to say.
  std::uint64_t seq = 0;  // If it is an event that has just been let out.
};
// Called exactly once, under the world's lock.
using Respond = std::function<void(const Answer<Answered>&)>;

// Makes a repeated `requestId` get the first answer, across restarts too, and refuses one that is used for another
// call. Refusals are not kept.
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

  explicit Receipts(Core& core) : core_(core) {}

  // Runs `work` unless this request has been answered or is being. `work` ends in commit() or a refusal.
  void once(const Key& key, Respond respond, std::function<void(Respond)> work);
  // Answers once the world's changes, `also` and the answer itself are stored, all or none.
  // An erase's receipt is kept for a month, as is that of whatever paid or raised a kept event.
  void commit(const Key& key, Answered answer, Respond respond, Outbox::Task also = {},
              storage::Access access = storage::Access::write);

 private:
  void answer_all(const Key& key, const Answer<Answered>& answer);

  Core& core_;
  std::map<Key, std::vector<Respond>> under_way_;
};

// What a call gets in place of being carried out, given the receipts for its `requestId`.
[[nodiscard]] std::optional<Answer<Answered>> earlier_answer(const Receipts::Key& key,
                                                             const std::vector<storage::Receipt>& receipts);

}  // namespace world_npc::runtime
