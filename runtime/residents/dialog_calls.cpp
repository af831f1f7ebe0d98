#include "runtime/residents/dialog_calls.h"

#include <fmt/format.h>

namespace world_npc::runtime {

void DialogCalls::press(executor::Press command, const Receipts::Key& key, Respond respond) {
  // A fast clock leaves a reader as long, unless that would be most of a night.
  constexpr double kMostScale = 30;
  command.patience_ms = std::llround(kPatienceMs * std::clamp(core_.world->pace().time_scale, 1.0, kMostScale));
  receipts_.once(key, std::move(respond), [this, key, command = std::move(command)](const Respond& answer) {
    if (const auto ran = run_press(command, key, answer); !ran) answer(fail(ran.error()));
  });
}

void DialogCalls::choose(executor::Choose command, const Receipts::Key& key, Respond respond) {
  receipts_.once(key, std::move(respond), [this, key, command = std::move(command)](const Respond& answer) {
    if (const auto ran = run_pick(command, key, answer); !ran) answer(fail(ran.error()));
  });
}

Answer<> DialogCalls::run_press(const executor::Press& command, const Receipts::Key& key, const Respond& respond) {
  const auto npc = core_.world->gate(command.npc_id, command.user_id);
  if (!npc) return fail(npc.error());
  if (!core_.world->town()->npc(*npc).authored) {
    respond(Answered{});
    return {};
  }
  const bool is_throttled = core_.setup.settings.interact_cooldown_ms > 0;
  return (is_throttled ? presses_.pass(command.user_id, core_.time.real_ms()) : Answer<>())
      .and_then([&] { return core_.outbox.may_write(); })
      .and_then([&] { return core_.world.apply(command); })
      .map([&](const std::optional<executor::Event>& line) { commit(key, line, respond); });
}

Answer<> DialogCalls::run_pick(const executor::Choose& command, const Receipts::Key& key, const Respond& respond) {
  // Ending a conversation changes nothing that is stored, so it works while storage does not.
  const bool only_ends = command.choice <= executor::Choose::kPass && !core_.outbox.may_write();
  return picks_.pass(command.user_id, core_.time.real_ms())
      .and_then([&] { return only_ends ? Answer<>() : core_.outbox.may_write(); })
      .and_then([&] { return core_.world.apply(command); })
      .map([&](const executor::Event& record) {
        if (!only_ends) return commit(key, record, respond);
        core_.outbox.after_events(
            [respond, answer = Answered{core_.setup.encode(record), record.seq}] { respond(answer); });
      });
}

// If the store fails, the `do` is taken back, and a conversation cannot go on from a node that it never entered.
void DialogCalls::commit(const Receipts::Key& key, const std::optional<executor::Event>& line, Respond respond) {
  const auto answer = [this, user_id = key.owner, respond = std::move(respond)](const Answer<Answered>& stored) {
    if (!stored) core_.world.apply(executor::EndDialog{user_id, executor::Closing::interrupted});
    respond(stored);
  };
  receipts_.commit(key, line ? Answered{core_.setup.encode(*line), line->seq} : Answered{}, answer);
}

}  // namespace world_npc::runtime
