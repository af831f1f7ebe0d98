#pragma once

#include <functional>
#include <string>
#include <vector>

#include "service/api/route.h"
#include "service/runtime/receipts.h"

// What the routes that change something share. Private to api/.
namespace world_npc::api {

// From the call's `requestId`. `owner` is the resident that it is for, if any. `scope` is stored, and so never changes.
[[nodiscard]] Answer<runtime::Receipts::Key> receipt_key(const Call& call, std::string owner, std::string scope);

// Takes a Turn, and runs `work` inside one once the world has these residents' records. `work` either refuses, or sees
// to it that the call is answered.
Answer<> with_residents(runtime::Runtime& runtime, const Call& call, std::vector<std::string> user_ids,
                        std::function<Answer<>()> work);

struct Write {
  std::string owner;
  std::string scope;
  std::function<Answer<wire::Reply>()> apply;  // Runs inside a Turn, with the owner's records at hand.
  runtime::Receipts::Keeping keeping = runtime::Receipts::Keeping::for_now;
  runtime::Outbox::Task also;
};

// Takes a Turn. Makes the change once for each `requestId`, and answers when it is stored.
Answer<> write_once(runtime::Runtime& runtime, const Call& call, Write write);

}  // namespace world_npc::api
