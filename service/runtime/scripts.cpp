#include "service/runtime/scripts.h"

#include <fmt/format.h>

namespace world_npc::runtime {

using wire::Reply;

void Scripts::press(executor::Press command, const Receipts::Key& key, wire::Respond respond) {
  // A fast clock leaves a reader as long, unless that would be most of a night.
  constexpr double kMostScale = 30;
  command.patience_ms = std::llround(kPatienceMs * std::clamp(engine_.world().pace().time_scale, 1.0, kMostScale));
  receipts_.once(key, std::move(respond), [this, key, command = std::move(command)](const wire::Respond& answer) {
    if (const auto ran = run_press(command, key, answer); !ran) answer(Reply::refused(ran.error()));
  });
}

void Scripts::choose(executor::Choose command, const Receipts::Key& key, wire::Respond respond) {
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
  const Account before = engine_.world().holdings(command.user_id).account;
  const bool is_throttled = engine_.settings().interact_cooldown_ms > 0;
  return (is_throttled ? presses_.pass(command.user_id, engine_.real_ms()) : Answer<>())
      .and_then([&] { return engine_.may_write(); })
      .and_then([&] { return engine_.apply(command); })
      .map([&](const std::optional<executor::Event>& line) {
        commit(key, before, line ? Reply::json(wire::to_json(*line)) : Reply::empty(), respond);
      });
}

Answer<> Scripts::run_pick(const executor::Choose& command, const Receipts::Key& key, const wire::Respond& respond) {
  // Ending a conversation changes nothing that is stored, so it works while storage does not.
  const bool only_ends = command.choice <= executor::Choose::kPass && !engine_.may_write();
  const Account before = engine_.world().holdings(command.user_id).account;
  return picks_.pass(command.user_id, engine_.real_ms())
      .and_then([&] { return only_ends ? Answer<>() : engine_.may_write(); })
      .and_then([&] { return engine_.apply(command); })
      .map([&](const executor::Event& record) {
        Reply reply = Reply::json(wire::to_json(record));
        if (!only_ends) return commit(key, before, std::move(reply), respond);
        engine_.outbox().after_events([respond, reply = std::move(reply)] { respond(reply); });
      });
}

// If the store fails, the `do` is taken back, and a conversation cannot go on from a node that it never entered.
void Scripts::commit(const Receipts::Key& key, const Account& before, Reply reply, wire::Respond respond) {
  const Account after = engine_.world().holdings(key.owner).account;
  const bool has_paid = after.credits != before.credits || after.goods != before.goods;
  const auto answer = [this, user_id = key.owner, respond = std::move(respond)](Reply stored) {
    if (stored.refusal) engine_.apply(executor::EndDialog{user_id, executor::Closing::interrupted});
    respond(std::move(stored));
  };
  receipts_.commit(key, std::move(reply), answer,
                   has_paid ? Receipts::Keeping::for_a_month : Receipts::Keeping::for_now);
}

}  // namespace world_npc::runtime
