#include "service/runtime/chat_jobs.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "dialogue/chat.h"
#include "dialogue/clean.h"
#include "dialogue/stock.h"

namespace world_npc::runtime {
namespace {

using wire::Reply;

// A short reply may fairly come twice; a long one word for word means that the model is stuck.
constexpr std::size_t kShortestStuckReply = 60;

// The reply that this one must not repeat. A resident who asks the same thing again may be told the same.
std::string_view reply_to_avoid(const Session& session, std::string_view message) {
  const std::string_view last = dialogue::last_reply(session);
  const auto asked_before = [&](const Turn& turn) { return turn.role == TurnRole::user && turn.text == message; };
  return last.size() < kShortestStuckReply || std::ranges::any_of(session.recent, asked_before) ? "" : last;
}

}  // namespace

// The model's thread reads the message, the brief and the session, which no longer change once it is asked.
struct ChatJobs::Chat {
  ChatMessage message;
  Receipts::Key receipt;
  wire::Respond to_caller;  // Empty once the caller has been answered.
  wire::Respond finish;     // Answers the caller, and any who repeated the request.
  std::atomic<bool> cancelled = false;
  bool is_private = false;
  WorldTime sent_at = 0;
  ChatBrief brief;
  Session session;
};

void ChatJobs::submit(ChatMessage message, wire::Respond respond) {
  if (open_count_ >= kMaxOpen) return respond(Reply::refused(refused::kOverloaded, "too many messages are waiting"));
  auto& of_resident = open_[message.pair.user_id];
  if (of_resident.size() >= kMaxOpenForEachResident) {
    return respond(Reply::refused(refused::kThrottled, "too many of this resident's messages are waiting"));
  }
  const auto chat = of_resident.emplace_back(std::make_shared<Chat>());
  ++open_count_;
  chat->receipt = {message.pair.user_id, "talk", message.request_id};
  chat->message = std::move(message);
  chat->to_caller = std::move(respond);
  const auto answer = [this, chat](const Reply& reply) {
    const bool is_late_receipt = !chat->message.wait && !reply.refusal;
    if (chat->to_caller) chat->to_caller(is_late_receipt ? Reply::accepted(chat->message.request_id) : reply);
    if (!chat->to_caller && reply.refusal && chat->message.progress) {
      chat->message.progress(wire::interaction_error_json(*reply.refusal, chat->message.request_id));
    }
    close(chat);
  };
  receipts_.once(chat->receipt, answer, [this, chat](wire::Respond finish) {
    chat->finish = std::move(finish);
    begin(chat);
  });
}

void ChatJobs::close(const Shared& chat) {
  const auto of_resident = open_.find(chat->message.pair.user_id);
  std::erase(of_resident->second, chat);
  if (of_resident->second.empty()) open_.erase(of_resident);
  --open_count_;
}

void ChatJobs::turn_away(Chat& chat, const Refusal& refusal) {
  std::exchange(chat.finish, {})(Reply::refused(refusal));
}

bool ChatJobs::stop_if_cancelled(Chat& chat) {
  if (chat.cancelled) turn_away(chat, {refused::kConflict, "the resident's memory was erased before the reply came"});
  return chat.cancelled;
}

Answer<> ChatJobs::admit(Chat& chat) {
  const Pair& pair = chat.message.pair;
  if (const auto passed = engine_.world().gate(pair.npc_id, pair.user_id); !passed) return fail(passed.error());
  if (const std::int64_t wait_ms = throttle_.left_ms(pair.user_id, engine_.real_ms()); wait_ms > 0) {
    return fail(Refusal{refused::kThrottled, fmt::format("wait {} ms before the next message", wait_ms), wait_ms});
  }
  if (auto allowed = engine_.may_write(); !allowed) return allowed;

  const Town& town = *engine_.world().town();
  executor::BeginChat command{pair.npc_id, pair.user_id};
  for (const TopicId topic : town.topics.mentioned_in(chat.message.text))
    command.topic_ids.push_back(town.topics[topic].id);
  return engine_.apply(command).map([&](ChatBrief brief) {
    chat.brief = std::move(brief);
    chat.is_private = chat.message.is_private.value_or(town.private_speech);
    chat.sent_at = engine_.world().now();
    throttle_.touch(pair.user_id, engine_.real_ms());
    silences_.touch(key_of(pair), engine_.real_ms());
  });
}

void ChatJobs::begin(const Shared& chat) {
  if (stop_if_cancelled(*chat)) return;
  if (const auto admitted = admit(*chat); !admitted) return turn_away(*chat, admitted.error());
  ChatMessage& message = chat->message;
  if (!message.wait) {
    // The caller needs some id to know the reply by.
    if (message.request_id.empty())
      message.request_id = fmt::format("request_{}_{}", engine_.first_cursor(), ++unnamed_);
    std::exchange(chat->to_caller, {})(Reply::accepted(message.request_id));
  }
  const auto remember = [chat, for_model = engine_.model() != nullptr](memory::Tables& tables) {
    const Pair& pair = chat->message.pair;
    chat->session =
        for_model ? tables.session(pair, chat->message.text, chat->is_private) : Session{tables.have_met(pair)};
  };
  engine_.read(remember, [this, chat](bool ok) {
    if (stop_if_cancelled(*chat)) return;
    if (!ok) return turn_away(*chat, engine_.storage_failed());
    if (engine_.model() != nullptr) return ask(chat);
    say_stock_line(chat, engine_.settings().has_model() ? "cancelled" : "no_model");
  });
}

void ChatJobs::ask(const Shared& chat) {
  const dialogue::ReplyRules rules{chat->brief.town->npc(chat->brief.speaker.npc).name, chat->brief.resident_name,
                                   static_cast<std::size_t>(engine_.settings().reply_characters)};
  const std::string_view avoid = reply_to_avoid(chat->session, chat->message.text);
  model::Request request{
      .purpose = model::Purpose::dialogue,
      .max_output_tokens = std::max(dialogue::kChatOutputTokens, static_cast<int>(rules.max_characters * 2 / 5)),
      .temperature = 0.4,
      .resident = budget_key(chat->message.pair.user_id)};
  request.build_messages = [chat](int limit) {
    return dialogue::chat_messages(chat->brief, chat->session, chat->message.text, chat->message.facts, chat->sent_at,
                                   limit);
  };
  request.check = [chat, rules, avoid](const model::Reply& reply) -> std::optional<std::string> {
    const std::string text = dialogue::clean_reply(reply.text, rules, reply.cut || reply.incomplete);
    if (text.empty()) return "Answer with only the words that you say aloud.";
    if (dialogue::repeats(text, avoid)) return "You have just said that. Answer what was asked, in new words.";
    return std::nullopt;
  };
  const auto cleaner = std::make_shared<dialogue::StreamCleaner>(rules, avoid);
  if (chat->message.progress && chat->message.wait) {
    request.on_delta = [chat, cleaner](std::string_view /*piece*/, std::string_view so_far) {
      const std::string delta = cleaner->next(so_far);
      const ChatMessage& message = chat->message;
      if (!delta.empty() && !chat->cancelled)
        message.progress(wire::speaking_json(message.pair.npc_id, delta, message.request_id));
      return !cleaner->shown().empty();
    };
  }
  engine_.ask_model(std::move(request), [this, chat, rules](const model::Outcome& outcome) {
    if (stop_if_cancelled(*chat)) return;
    if (!outcome.reply) return say_stock_line(chat, name(outcome.reply.error().kind));
    const model::Reply& reply = *outcome.reply;
    std::string text = dialogue::clean_reply(reply.text, rules, reply.cut || reply.incomplete);
    if (text.empty()) return say_stock_line(chat, name(model::FailureKind::bad_reply));
    say(chat, {.text = std::move(text), .source = Source::model, .incomplete = reply.incomplete});
  });
}

void ChatJobs::say_stock_line(const Shared& chat, std::string_view reason) {
  engine_.count_fallback(model::Purpose::dialogue, reason);
  const std::uint64_t seed = stable_hash(key_of(chat->message.pair)) % 1024 + stock_lines_++;
  say(chat, {.text = dialogue::stock_reply(chat->brief, chat->session.have_met, seed),
             .fallback_reason = std::string(reason)});
}

void ChatJobs::say(const Shared& chat, executor::Speech speech) {
  const ChatMessage& message = chat->message;
  speech.user_id = message.pair.user_id;
  speech.request_id = message.request_id;
  speech.is_private = chat->is_private;
  const auto spoke =
      engine_.may_write().and_then([&] { return engine_.apply(executor::Speak{message.pair.npc_id, speech}); });
  if (!spoke) return turn_away(*chat, spoke.error());

  const std::vector<Turn> turns{{.role = TurnRole::user,
                                 .text = message.text,
                                 .at = chat->sent_at,
                                 .said = chat->brief.time,
                                 .is_private = chat->is_private},
                                {.role = TurnRole::assistant,
                                 .text = speech.text,
                                 .at = spoke->at,
                                 .said = chat->brief.time,
                                 .is_private = chat->is_private,
                                 .stock = speech.source != Source::model}};
  // The silence counts from the reply, unless the talk has been ended meanwhile.
  if (const std::string key = key_of(message.pair); silences_.left_ms(key, engine_.real_ms()) > 0)
    silences_.touch(key, engine_.real_ms());
  const auto stored = [this, chat, finish = std::exchange(chat->finish, {})](const Reply& reply) {
    if (!reply.refusal && !chat->cancelled) summaries_.consider(chat->message.pair);
    finish(reply);
  };
  receipts_.commit(chat->receipt, Reply::json(wire::to_json(*spoke)), stored,
                   [pair = message.pair, turns](memory::Tables& tables) { tables.add_turns(pair, turns); });
}

void ChatJobs::end(const Pair& pair) {
  silences_.remove(key_of(pair));
  engine_.apply(executor::EndChat{pair.npc_id, pair.user_id});
}

void ChatJobs::cancel(const std::string& user_id) {
  const auto of_resident = open_.find(user_id);
  if (of_resident == open_.end()) return;
  for (const Shared& chat : of_resident->second) chat->cancelled = true;
}

void ChatJobs::expire() {
  const std::int64_t now = engine_.real_ms();
  throttle_.drop_expired(now);
  while (const auto key = silences_.take_expired(now)) {
    const Pair pair = pair_of(*key);
    const auto open = open_.find(pair.user_id);
    const auto is_theirs = [&](const Shared& chat) { return chat->message.pair == pair; };
    const bool npc_is_thinking = open != open_.end() && std::ranges::any_of(open->second, is_theirs);
    npc_is_thinking ? silences_.touch(*key, now) : end(pair);
  }
}

}  // namespace world_npc::runtime
