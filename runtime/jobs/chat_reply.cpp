// How a message whose turn has come gets its reply.
#include "base/random.h"
#include "dialogue/stock.h"
#include "memory/retention.h"
#include "runtime/jobs/chat_request.h"
#include "runtime/jobs/open_chat.h"

namespace world_npc::runtime {
namespace {

using Kind = ChatMessage::Kind;

constexpr std::string_view kModerated = "moderated";

constexpr std::size_t kMostPairsCounted = 100'000;

// Leaves out what a reply of this kind may not be made from.
Regard fit_for(Regard regard, const ChatMessage& message, bool is_private) {
  if (message.kind != Kind::message) regard.offers.clear();
  if (is_private) return regard;
  regard.secrets.clear();
  std::erase_if(regard.promises, [](const Regard::Promise& promise) { return promise.is_private; });
  std::erase_if(regard.notes, [](const Note& note) { return note.is_private; });
  return regard;
}

}  // namespace

void ChatJobs::answer(const Shared& chat, bool in_time) {
  if (stop_if_cancelled(*chat)) return;
  const ChatMessage& message = chat->message;
  if (message.kind == Kind::line) return say(chat, {.speech = {.text = message.text, .source = Source::game}});
  if (message.kind == Kind::direction) return recall(chat, in_time);
  // Even one that gets a stock line is stored, and would be quoted in later prompts.
  core_.moderate(message.text, [this, chat, in_time](bool is_clean) {
    chat->is_flagged = !is_clean;
    if (stop_if_cancelled(*chat)) return;
    if (is_clean && !chat->unjudged_topic_ids.empty())
      core_.world.apply(executor::RaiseTopics{chat->message.pair.npc_id, chat->unjudged_topic_ids});
    recall(chat, in_time);
  });
}

void ChatJobs::recall(const Shared& chat, bool in_time) {
  const Pair& pair = chat->message.pair;
  const bool gets_a_stock_line = !in_time || chat->is_flagged || !core_.model.is_available();
  if (gets_a_stock_line && acquaintances_.have_met(pair)) return go_on_with(chat, {.have_met = true}, in_time);
  const auto done = core_.callbacks.expect([this, chat, in_time](std::optional<Session> session) {
    if (stop_if_cancelled(*chat)) return;
    session ? go_on_with(chat, std::move(*session), in_time) : turn_away(*chat, core_.outbox.storage_failed());
  });
  if (gets_a_stock_line) return core_.recall.have_met(pair, done);
  // An earlier reply may have earned them a secret since this message came.
  chat->is_private = chat->is_private || may_tell_a_secret(pair);
  core_.recall.session(pair, chat->prompt.message, chat->is_private, chat->prompt.brief.language, done);
}

void ChatJobs::go_on_with(const Shared& chat, Session session, bool in_time) {
  chat->prompt.session = std::move(session);
  if (chat->is_flagged) return say_stock_line(chat, kModerated);
  if (!in_time) return say_stock_line(chat, name(model::FailureKind::overloaded));
  core_.setup.model != nullptr ? choose_knowledge(chat) : say_stock_line(chat, "no_model");
}

void ChatJobs::choose_knowledge(const Shared& chat) {
  const auto chosen = [this, chat](dialogue::Knowledge knowledge) {
    chat->prompt.knowledge = std::move(knowledge);
    ask(chat);
  };
  core_.setup.workers->post([chat, done = core_.callbacks.expect(chosen)] {
    done(dialogue::choose_knowledge(chat->prompt.brief, chat->prompt.session, chat->prompt.message));
  });
}

void ChatJobs::ask(const Shared& chat) {
  if (stop_if_cancelled(*chat)) return;
  if (!core_.model.is_available()) return say_stock_line(chat, name(model::FailureKind::cancelled));
  const Pair& pair = chat->message.pair;
  chat->prompt.brief.regard = fit_for(core_.world->regard(pair.npc_id, pair.user_id), chat->message, chat->is_private);
  const auto prompt = std::make_shared<const dialogue::ChatPrompt>(chat->prompt);
  const dialogue::ReplyRules rules =
      dialogue::chat_rules(*prompt, static_cast<std::size_t>(core_.setup.settings.reply_characters));
  model::Request request = chat_request(prompt, rules);
  if (!pair.user_id.empty()) request.resident = budget_key(pair.user_id);
  request.waited_ms = core_.time.steady_ms() - chat->came_at_ms;

  const auto sent = pair.user_id == kConsoleVisitor && !core_.setup.is_production
                        ? std::make_shared<std::vector<model::Message>>()
                        : nullptr;
  if (sent) request.build_messages = [sent, build = request.build_messages](int limit) { return *sent = build(limit); };
  const auto stream = std::make_shared<dialogue::ReplyStream>(rules);
  if (chat->message.on_delta && core_.setup.moderator == nullptr && chat->shown.empty()) {
    request.on_delta = [stream, chat](std::string_view /*piece*/, std::string_view so_far) {
      if (const std::string delta = stream->next(so_far); !delta.empty() && !chat->cancelled)
        chat->message.on_delta(delta);
      return !stream->shown().empty();
    };
  }
  core_.model.ask(std::move(request), [=, this](const model::Outcome& outcome) {
    if (stop_if_cancelled(*chat)) return;
    if (sent) last_prompts_[chat->message.pair.npc_id] = sent;
    chat->shown += stream->shown();
    if (!outcome.reply) return say_stock_line(chat, name(outcome.reply.error().kind));
    const model::Completion& reply = *outcome.reply;
    const auto read = dialogue::read_reply(reply.text, rules, reply.cut || reply.incomplete);
    if (!read) return say_stock_line(chat, name(model::FailureKind::bad_reply));
    const std::string shown = read->gesture.empty() ? read->say : read->gesture + "\n" + read->say;
    core_.moderate(shown,
                   [this, chat, read = *read, is_incomplete = reply.incomplete, menu = rules.acts](bool is_clean) {
                     if (stop_if_cancelled(*chat)) return;
                     is_clean ? take_reply(chat, read, is_incomplete, menu) : say_stock_line(chat, kModerated);
                   });
  });
}

void ChatJobs::take_reply(const Shared& chat, const dialogue::Utterance& reply, bool is_incomplete,
                          const dialogue::ActMenu& menu) {
  executor::Speak command{.speech = {.text = reply.say,
                                     .source = Source::model,
                                     .incomplete = is_incomplete,
                                     .emotion = reply.emotion,
                                     .gesture = reply.gesture},
                          .warmth = chat->message.kind == Kind::message ? reply.warmth : 0};
  if (dialogue::is_an_act(reply.act)) {
    auto call = dialogue::read_act(reply.act, menu);
    if (!call) return refuse_act(chat, call.error());
    command.act = std::move(*call);
  }
  say(chat, std::move(command));
}

void ChatJobs::refuse_act(const Shared& chat, std::string why) {
  const bool is_the_first = std::exchange(chat->prompt.refusal, std::move(why)).empty();
  is_the_first ? ask(chat) : say_stock_line(chat, "act_refused");
}

void ChatJobs::say_stock_line(const Shared& chat, std::string_view reason) {
  core_.model.count_fallback(model::Purpose::dialogue, reason);
  const std::uint64_t pair = stable_hash(key_of(chat->message.pair));
  if (stock_lines_said_.size() >= kMostPairsCounted) stock_lines_said_.clear();
  say(chat, {.speech = {.text = dialogue::stock_reply(chat->prompt.brief, chat->prompt.session.have_met, pair % 1024,
                                                      stock_lines_said_[pair]++),
                        .fallback_reason = std::string(reason)}});
}

void ChatJobs::say(const Shared& chat, executor::Speak command) {
  const ChatMessage& message = chat->message;
  command.npc_id = message.pair.npc_id;
  command.speech.user_id = message.pair.user_id;
  command.speech.request_id = message.request_id;
  command.speech.is_private = chat->is_private;
  if (const auto allowed = core_.outbox.may_write(); !allowed) return turn_away(*chat, allowed.error());
  const auto spoke = core_.world.apply(command);
  if (!spoke)
    return spoke.error().code == refused::kConflict ? refuse_act(chat, spoke.error().message)
                                                    : turn_away(*chat, spoke.error());
  const std::string& text = command.speech.text;
  if (message.on_delta && command.speech.source == Source::model && text.size() > chat->shown.size() &&
      text.starts_with(chat->shown))
    message.on_delta(std::string_view(text).substr(chat->shown.size()));
  // The silence counts from the reply, unless the talk has been ended meanwhile.
  if (const std::string key = key_of(message.pair); silences_.left_ms(key, core_.time.real_ms()) > 0)
    silences_.touch(key, core_.time.real_ms());
  store(chat, *spoke);
}

void ChatJobs::store(const Shared& chat, const executor::Event& spoke) {
  const ChatMessage& message = chat->message;
  const executor::Speech& speech = *std::get<executor::Spoke>(spoke.what).speech;
  // Quoted in later prompts, a message that the server's filter refused would have those refused too.
  const bool was_refused = speech.fallback_reason == name(model::FailureKind::refused);
  std::vector<Turn> turns;
  turns.reserve(2);
  const auto add = [&](TurnRole role, const std::string& text, WorldTime at, bool is_withheld) {
    turns.push_back({.role = role,
                     .text = text,
                     .at = at,
                     .said = chat->prompt.brief.time,
                     .is_private = chat->is_private,
                     .withheld = is_withheld});
  };
  if (message.kind == Kind::message)
    add(TurnRole::user, message.text, chat->prompt.sent_at, was_refused || chat->is_flagged);
  if (!message.pair.user_id.empty()) add(TurnRole::assistant, speech.text, spoke.at, speech.source == Source::fallback);

  auto stored = [this, chat, was_refused](const Answer<Answered>& answer) {
    const Pair& pair = chat->message.pair;
    if (was_refused && !pair.user_id.empty()) core_.recall.forget(pair.user_id);
    if (answer && !chat->cancelled) {
      if (!pair.user_id.empty()) acquaintances_.add(pair);
      summaries_.consider(pair);
    }
    std::exchange(chat->finish, {})(answer);
  };
  const memory::TurnLimits limits{core_.setup.settings.turns_per_pair, core_.setup.settings.stored_turns};
  auto add_turns = [pair = message.pair, turns = std::move(turns), limits, was_refused,
                    is_private = chat->is_private](storage::Tables& tables) {
    // Any message that was in the prompt may be the one that the filter refused.
    if (was_refused) tables.withhold_unanswered(pair, is_private, memory::Recall::kRecentTurns);
    memory::add_turns(tables, pair, turns, limits);
  };
  receipts_.commit(chat->receipt, {core_.setup.encode(spoke), spoke.seq}, std::move(stored), std::move(add_turns));
}

}  // namespace world_npc::runtime
