#pragma once

#include <functional>
#include <string>

#include "service/api/handlers.h"

// What the routes that change something share. Private to api/.
namespace world_npc::api {

// From the call's `requestId`. `owner` is the resident that it is for, if any. `scope` is stored, and so never changes.
[[nodiscard]] Answer<runtime::Receipts::Key> receipt_key(const Call& call, std::string owner, std::string scope);

// Passes the answer to a write on to the caller.
[[nodiscard]] runtime::Respond responder(const Call& call);
[[nodiscard]] Reply reply_to(const Answer<runtime::Answered>& answer);
// The same, for an answer that is an event.
[[nodiscard]] Reply reply_with_event(const Answer<runtime::Answered>& answer);

// Runs `work` under the lock, once the world has this resident's records. `work` either refuses, or sees to it that the
// call is answered.
Answer<> with_resident(Runtime& runtime, const Call& call, const std::string& user_id,
                       std::function<Answer<>(LockedWorld&)> work);

// What `read` shows may still be on its way to the store. So this waits for that, and reads again if it failed.
void respond_once_stored(LockedWorld& locked, const wire::Respond& respond, const std::function<Reply()>& read);

using Show = std::function<Answer<std::string>(const executor::World&)>;
// Answers with what is stored. An empty `user_id` needs no resident's records.
Answer<> show_stored(Runtime& runtime, const Call& call, const std::string& user_id, const Show& show);

// Makes the change once for each `requestId`, and answers when it is stored.
Answer<> write_once(Runtime& runtime, const Call& call, std::string owner, std::string scope, LockedWorld::Write write);

// The same for one command. `to_json` turns what the command gives into the answer's body.
template <class Command, class ToJson>
Answer<> steer(Runtime& runtime, const Call& call, std::string scope, Command command, const ToJson& to_json,
               bool updates_the_town = false) {
  const auto apply = [command = std::move(command), to_json](LockedWorld& locked) {
    return locked.world.apply(command).map(to_json);
  };
  return write_once(runtime, call, "", std::move(scope), {.apply = apply, .updates_the_town = updates_the_town});
}

inline std::string no_body() { return {}; }

}  // namespace world_npc::api
