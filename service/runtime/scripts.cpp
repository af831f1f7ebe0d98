#include "service/runtime/scripts.h"

#include <fmt/format.h>

namespace world_npc::runtime {

using wire::Reply;

Answer<> Scripts::Throttle::pass(const std::string& user_id, std::int64_t now_ms) {
  while (const auto idle = active_.take_expired(now_ms)) passed_ms_.erase(*idle);
  std::vector<std::int64_t>& times = passed_ms_[user_id];
  std::erase_if(times, [&](std::int64_t ms) { return ms <= now_ms - kWindowMs; });
  if (times.size() == kEachSecond)
    return fail(
        Refusal{refused::kThrottled, fmt::format("over {} a second", kEachSecond), times.front() + kWindowMs - now_ms});
  times.push_back(now_ms);
  active_.touch(user_id, now_ms);
  return {};
}

void Scripts::press(executor::Press command, wire::Respond respond) {
  const Receipts::Key key{command.user_id, "talk", command.request_id};
  receipts_.once(key, std::move(respond), [this, key, command = std::move(command)](const wire::Respond& answer) {
    if (const auto ran = run_press(command, key, answer); !ran) answer(Reply::refused(ran.error()));
  });
}

void Scripts::choose(executor::Choose command, wire::Respond respond) {
  const Receipts::Key key{command.user_id, "pick", command.request_id};
  receipts_.once(key, std::move(respond), [this, key, command = std::move(command)](const wire::Respond& answer) {
    if (const auto ran = run_pick(command, key, answer); !ran) answer(Reply::refused(ran.error()));
  });
}

Answer<> Scripts::run_press(const executor::Press& command, const Receipts::Key& key, const wire::Respond& respond) {
  const auto npc = engine_.world().gate(command.npc_id, command.user_id);
  if (!npc) return fail(npc.error());
  if (!engine_.world().town()->npc(*npc).script) {
    respond(Reply::empty());
    return {};
  }
  const bool is_throttled = engine_.settings().interact_cooldown_ms > 0;
  return (is_throttled ? presses_.pass(command.user_id, engine_.real_ms()) : Answer<>())
      .and_then([&] { return engine_.may_write(); })
      .and_then([&] { return engine_.apply(command); })
      .map([&](const std::optional<executor::Event>& line) {
        commit(key, line ? Reply::json(wire::to_json(*line)) : Reply::empty(), respond);
      });
}

Answer<> Scripts::run_pick(const executor::Choose& command, const Receipts::Key& key, const wire::Respond& respond) {
  // Ending a conversation changes nothing that is stored, so it works while storage does not.
  const bool only_ends = command.choice <= executor::Choose::kPass && !engine_.may_write();
  return picks_.pass(command.user_id, engine_.real_ms())
      .and_then([&] { return only_ends ? Answer<>() : engine_.may_write(); })
      .and_then([&] { return engine_.apply(command); })
      .map([&](const executor::Event& record) {
        Reply reply = Reply::json(wire::to_json(record));
        if (!only_ends) return commit(key, std::move(reply), respond);
        engine_.outbox().after_events([respond, reply = std::move(reply)] { respond(reply); });
      });
}

// If the store fails, the `do` is taken back, and a conversation cannot go on from a node that it never entered.
void Scripts::commit(const Receipts::Key& key, Reply reply, wire::Respond respond) {
  receipts_.commit(key, std::move(reply), [this, user_id = key.owner, respond = std::move(respond)](Reply answer) {
    if (answer.refusal) engine_.apply(executor::EndDialog{user_id, executor::Closing::interrupted});
    respond(std::move(answer));
  });
}

}  // namespace world_npc::runtime
