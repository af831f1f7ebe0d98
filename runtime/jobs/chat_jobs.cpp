#include "runtime/jobs/chat_jobs.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "dialogue/chat.h"
#include "dialogue/stock.h"
#include "memory/retention.h"

namespace world_npc::runtime {

model::Request chat_request(const std::shared_ptr<const ChatPrompt>& prompt, const dialogue::ReplyRules& rules) {
  const auto messages = [prompt](int limit) {
    return dialogue::chat_messages(prompt->brief, prompt->session, prompt->message, prompt->facts, prompt->sent_at,
                                   limit);
  };
  const auto check = [rules](const model::Completion& reply) {
    return model::fault_of(dialogue::read_reply(reply.text, rules, reply.cut || reply.incomplete));
  };
  return {.purpose = model::Purpose::dialogue,
          .build_messages = messages,
          .schema = dialogue::reply_schema(rules.emotions, true),
          .plain_schema = dialogue::reply_schema(rules.emotions, false),
          .allows_text = true,
          .max_output_tokens = dialogue::chat_output_tokens(rules.max_characters),
          .temperature = 0.4,
          .check = check};
}

struct ChatJobs::Chat {
  ChatMessage message;
  Receipts::Key receipt;
  Respond finish;  // Answers the caller, and any who repeated the request.
  std::atomic<bool> cancelled = false;
  bool awaits_its_turn = false;  // It has passed the gate.
  bool is_private = false;
  std::int64_t came_at_ms = 0;  // On the steady clock, as is the next.
  std::optional<std::int64_t> asked_at_ms;
  ChatPrompt prompt;  // The model's thread reads it, so it no longer changes once the model is asked.
};

void ChatJobs::submit(ChatMessage message, Receipts::Key receipt, Respond respond) {
  if (open_count_ >= kMaxOpen) return respond(refuse(refused::kOverloaded, "too many messages are waiting"));
  auto& of_resident = open_[message.pair.user_id];
  if (of_resident.size() >= kMaxOpenForEachResident) {
    return respond(refuse(refused::kThrottled, "too many of this resident's messages are waiting"));
  }
  const auto chat = of_resident.emplace_back(std::make_shared<Chat>());
  ++open_count_;
  chat->receipt = std::move(receipt);
  chat->message = std::move(message);
  const auto answer = [this, chat, respond = std::move(respond)](const Answer<Answered>& answered) {
    respond(answered);
    close(chat);
  };
  receipts_.once(chat->receipt, answer, [this, chat](Respond finish) {
    chat->finish = std::move(finish);
    begin(chat);
  });
}

void ChatJobs::close(const Shared& chat) {
  const auto of_resident = open_.find(chat->message.pair.user_id);
  std::erase(of_resident->second, chat);
  --open_count_;
  const Shared next = first_open(chat->message.pair);
  if (of_resident->second.empty()) open_.erase(of_resident);
  if (next) answer_if_next(next);
}

ChatJobs::Shared ChatJobs::first_open(const Pair& pair) const {
  const auto of_resident = open_.find(pair.user_id);
  if (of_resident == open_.end()) return nullptr;
  const auto first =
      std::ranges::find(of_resident->second, pair, [](const Shared& chat) { return chat->message.pair; });
  return first == of_resident->second.end() ? nullptr : *first;
}

void ChatJobs::turn_away(Chat& chat, const Refusal& refusal) { std::exchange(chat.finish, {})(fail(refusal)); }

bool ChatJobs::stop_if_cancelled(Chat& chat) {
  if (chat.cancelled) turn_away(chat, {refused::kConflict, "the resident's memory was erased before the reply came"});
  return chat.cancelled;
}

Answer<> ChatJobs::admit(Chat& chat) {
  const Pair& pair = chat.message.pair;
  if (const auto passed = core_.world->gate(pair.npc_id, pair.user_id); !passed) return fail(passed.error());
  if (const std::int64_t wait_ms = throttle_.left_ms(pair.user_id, core_.time.real_ms()); wait_ms > 0) {
    return fail(Refusal{refused::kThrottled, fmt::format("wait {} ms before the next message", wait_ms), wait_ms});
  }
  if (auto allowed = core_.outbox.may_write(); !allowed) return allowed;

  const Town& town = *core_.world->town();
  executor::BeginChat command{pair.npc_id, pair.user_id};
  chat.is_private = chat.message.is_private.value_or(town.private_speech || !chat.message.facts.empty());
  // A topic shapes plans and encounters, which everyone sees.
  for (const TopicId topic : town.topics.mentioned_in(chat.is_private ? std::string_view() : chat.message.text))
    command.topic_ids.push_back(town.topics[topic].id);
  return core_.world.apply(command).map([&](ChatBrief brief) {
    chat.prompt = {std::move(brief), {}, chat.message.text, chat.message.facts, core_.world->now()};
    throttle_.touch(pair.user_id, core_.time.real_ms());
    silences_.touch(key_of(pair), core_.time.real_ms());
  });
}

void ChatJobs::begin(const Shared& chat) {
  if (stop_if_cancelled(*chat)) return;
  if (const auto admitted = admit(*chat); !admitted) return turn_away(*chat, admitted.error());
  ChatMessage& message = chat->message;
  if (message.on_admitted) {
    if (message.request_id.empty()) message.request_id = fmt::format("request_{}_{}", core_.first_cursor, ++unnamed_);
    message.on_admitted(message.request_id);
  }
  chat->came_at_ms = core_.time.steady_ms();
  if (!turn_comes_in_time(*chat)) return answer(chat, false);
  chat->awaits_its_turn = true;
  answer_if_next(chat);
}

bool ChatJobs::turn_comes_in_time(const Chat& chat) const {
  if (!core_.model.is_available()) return true;
  std::int64_t ahead = 0;
  std::int64_t first_age_ms = 0;
  for (const Shared& other : open_.at(chat.message.pair.user_id)) {
    if (other->message.pair != chat.message.pair || !(other->awaits_its_turn || other->asked_at_ms)) continue;
    ++ahead;
    if (other->asked_at_ms) first_age_ms = chat.came_at_ms - *other->asked_at_ms;
  }
  return ahead == 0 || core_.model->forecast().has_time_behind(ahead, first_age_ms);
}

// The prompt needs the exchange before it, which is stored by the time that that one closes.
void ChatJobs::answer_if_next(const Shared& chat) {
  if (first_open(chat->message.pair) != chat || !std::exchange(chat->awaits_its_turn, false)) return;
  chat->asked_at_ms = core_.time.steady_ms();
  answer(chat, true);
}

void ChatJobs::answer(const Shared& chat, bool in_time) {
  const auto remembered = [this, chat, in_time](std::optional<Session> session) {
    if (stop_if_cancelled(*chat)) return;
    if (!session) return turn_away(*chat, core_.outbox.storage_failed());
    chat->prompt.session = std::move(*session);
    if (!in_time) return say_stock_line(chat, name(model::FailureKind::overloaded));
    if (core_.model.is_available()) return ask(chat);
    say_stock_line(chat, core_.setup.model != nullptr ? "cancelled" : "no_model");
  };
  const ChatPrompt& prompt = chat->prompt;
  const Pair& pair = chat->message.pair;
  const auto done = core_.callbacks.expect(remembered);
  in_time&& core_.model.is_available()
      ? core_.recall.session(pair, prompt.message, chat->is_private, prompt.brief.language, done)
      : core_.recall.have_met(pair, done);
}

void ChatJobs::ask(const Shared& chat) {
  const ChatPrompt& prompt = chat->prompt;
  const dialogue::ReplyRules rules = dialogue::chat_rules(
      prompt.brief, prompt.session, prompt.message, static_cast<std::size_t>(core_.setup.settings.reply_characters));
  model::Request request = chat_request({chat, &prompt}, rules);
  request.resident = budget_key(chat->message.pair.user_id);
  request.waited_ms = core_.time.steady_ms() - chat->came_at_ms;
  const bool streams = chat->message.on_delta != nullptr;
  const auto stream = std::make_shared<dialogue::ReplyStream>(rules);
  const auto show = [chat](const std::string& delta) {
    if (!delta.empty() && !chat->cancelled) chat->message.on_delta(delta);
  };
  if (streams) {
    request.on_delta = [stream, show](std::string_view /*piece*/, std::string_view so_far) {
      show(stream->next(so_far));
      return !stream->shown().empty();
    };
  }
  core_.model.ask(std::move(request), [=, this](const model::Outcome& outcome) {
    if (stop_if_cancelled(*chat)) return;
    if (!outcome.reply) return say_stock_line(chat, name(outcome.reply.error().kind));
    const model::Completion& reply = *outcome.reply;
    auto read = dialogue::read_reply(reply.text, rules, reply.cut || reply.incomplete);
    if (!read) return say_stock_line(chat, name(model::FailureKind::bad_reply));
    if (streams) show(stream->catch_up(read->say));
    say(chat, {.text = std::move(read->say),
               .source = Source::model,
               .incomplete = reply.incomplete,
               .emotion = std::move(read->emotion),
               .gesture = std::move(read->gesture)});
  });
}

void ChatJobs::say_stock_line(const Shared& chat, std::string_view reason) {
  core_.model.count_fallback(model::Purpose::dialogue, reason);
  const std::uint64_t seed = stable_hash(key_of(chat->message.pair)) % 1024 + stock_lines_++;
  say(chat, {.text = dialogue::stock_reply(chat->prompt.brief, chat->prompt.session.have_met, seed),
             .fallback_reason = std::string(reason)});
}

void ChatJobs::say(const Shared& chat, executor::Speech speech) {
  const ChatMessage& message = chat->message;
  speech.user_id = message.pair.user_id;
  speech.request_id = message.request_id;
  speech.is_private = chat->is_private;
  const auto spoke = core_.outbox.may_write().and_then(
      [&] { return core_.world.apply(executor::Speak{message.pair.npc_id, speech}); });
  if (!spoke) return turn_away(*chat, spoke.error());

  // Quoted in later prompts, a message that a filter refused would have those refused too.
  const bool was_refused = speech.fallback_reason == name(model::FailureKind::refused);
  const std::vector<Turn> turns{{.role = TurnRole::user,
                                 .text = message.text,
                                 .at = chat->prompt.sent_at,
                                 .said = chat->prompt.brief.time,
                                 .is_private = chat->is_private,
                                 .withheld = was_refused},
                                {.role = TurnRole::assistant,
                                 .text = speech.text,
                                 .at = spoke->at,
                                 .said = chat->prompt.brief.time,
                                 .is_private = chat->is_private,
                                 .withheld = speech.source != Source::model}};
  // The silence counts from the reply, unless the talk has been ended meanwhile.
  if (const std::string key = key_of(message.pair); silences_.left_ms(key, core_.time.real_ms()) > 0)
    silences_.touch(key, core_.time.real_ms());
  const auto stored = [this, chat, was_refused,
                       finish = std::exchange(chat->finish, {})](const Answer<Answered>& answer) {
    if (was_refused) core_.recall.forget(chat->message.pair.user_id);
    if (answer && !chat->cancelled) summaries_.consider(chat->message.pair);
    finish(answer);
  };
  const memory::TurnLimits limits{core_.setup.settings.turns_per_pair, core_.setup.settings.stored_turns};
  const auto add_turns = [pair = message.pair, turns, limits](storage::Tables& tables) {
    // Any message that was in the prompt may be the one that the filter refused.
    if (turns[0].withheld) tables.withhold_unanswered(pair, turns[0].is_private, memory::Recall::kRecentTurns);
    memory::add_turns(tables, pair, turns, limits);
  };
  receipts_.commit(chat->receipt, {core_.setup.encode(*spoke), spoke->seq}, stored, add_turns);
}

void ChatJobs::end(const Pair& pair) {
  silences_.remove(key_of(pair));
  core_.world.apply(executor::EndChat{pair.npc_id, pair.user_id});
}

void ChatJobs::cancel(const std::string& user_id) {
  const auto of_resident = open_.find(user_id);
  if (of_resident == open_.end()) return;
  for (const Shared& chat : of_resident->second) chat->cancelled = true;
}

void ChatJobs::expire() {
  const std::int64_t now = core_.time.real_ms();
  throttle_.drop_expired(now);
  while (const auto key = silences_.take_expired(now)) {
    const Pair pair = pair_of(*key);
    const bool npc_is_thinking = first_open(pair) != nullptr;
    npc_is_thinking ? silences_.touch(*key, now) : end(pair);
  }
}

}  // namespace world_npc::runtime
