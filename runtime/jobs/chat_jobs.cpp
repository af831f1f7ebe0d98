#include "runtime/jobs/chat_jobs.h"
#include "runtime/jobs/open_chat.h"

#include <algorithm>

#include <fmt/format.h>

namespace world_npc::runtime {

void ChatJobs::submit(ChatMessage message, Receipts::Key receipt, Respond respond) {
  if (open_count_ >= kMaxOpen) return respond(refuse(refused::kOverloaded, "too many messages are waiting"));
  auto& of_resident = open_[message.pair.user_id];
  if (of_resident.size() >= kMaxOpenForEachResident && !message.pair.user_id.empty()) {
    return respond(refuse(refused::kThrottled, "too many of this resident's messages are waiting"));
  }
  const auto chat = of_resident.emplace_back(std::make_shared<Chat>());
  ++open_count_;
  chat->receipt = std::move(receipt);
  chat->message = std::move(message);
  chat->respond = std::move(respond);
  const auto answer = [this, chat](const Answer<Answered>& answered) {
    std::exchange(chat->respond, {})(answered);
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
  if (chat.cancelled)
    turn_away(chat,
              {refused::kConflict, "the resident's memory was erased, or a save was loaded, before the reply came"});
  return chat.cancelled;
}

Answer<> ChatJobs::admit_the_games(Chat& chat) const {
  const auto [npc_id, user_id] = chat.message.pair;
  const auto npc = core_.world->find_npc(npc_id);
  if (!npc) return fail(npc.error());
  if (!core_.world->view(*npc).present) return refuse(refused::kConflict, in_quotes(npc_id) + " is away");
  chat.is_private = !user_id.empty() && chat.message.is_private.value_or(core_.world->town()->private_speech);
  chat.prompt = {.brief = core_.world->chat_brief(*npc, user_id),
                 .message = chat.message.text,
                 .sent_at = core_.world->now(),
                 .is_direction = true,
                 .has_listener = !user_id.empty()};
  return core_.outbox.may_write();
}

// Most NPCs have none, and need not have their regard worked out.
bool ChatJobs::may_tell_a_secret(const Pair& pair) const {
  const Town& town = *core_.world->town();
  const auto npc = town.npc_ids.find(pair.npc_id);
  return npc && !town.npc(*npc).mind().secrets.empty() &&
         !core_.world->regard(pair.npc_id, pair.user_id).secrets.empty();
}

Answer<> ChatJobs::admit(Chat& chat) {
  if (chat.message.kind != ChatMessage::Kind::message) return admit_the_games(chat);
  const Pair& pair = chat.message.pair;
  if (const auto passed = core_.world->gate(pair.npc_id, pair.user_id); !passed) return fail(passed.error());
  if (const std::int64_t wait_ms = throttle_.left_ms(pair.user_id, core_.time.real_ms()); wait_ms > 0) {
    return fail(Refusal{refused::kThrottled, fmt::format("wait {} ms before the next message", wait_ms), wait_ms});
  }
  if (auto allowed = core_.outbox.may_write(); !allowed) return allowed;

  const Town& town = *core_.world->town();
  executor::BeginChat command{pair.npc_id, pair.user_id};
  chat.is_private = chat.message.is_private.value_or(town.private_speech || !chat.message.facts.empty());
  chat.is_private = chat.is_private || (core_.model.is_available() && may_tell_a_secret(pair));
  // A topic shapes plans and encounters, which everyone sees.
  for (const TopicId topic : town.topics.mentioned_in(chat.is_private ? std::string_view() : chat.message.text))
    command.topic_ids.push_back(town.topics[topic].id);
  if (core_.setup.moderator != nullptr) chat.unjudged_topic_ids.swap(command.topic_ids);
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
  if (!core_.model.is_available() || chat.message.kind == ChatMessage::Kind::line) return true;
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

void ChatJobs::end(const Pair& pair) {
  silences_.remove(key_of(pair));
  core_.world.apply(executor::EndChat{pair.npc_id, pair.user_id});
}

std::vector<model::Message> ChatJobs::last_prompt(std::string_view npc_id) const {
  const auto found = last_prompts_.find(npc_id);
  return found == last_prompts_.end() ? std::vector<model::Message>() : *found->second;
}

void ChatJobs::cancel(const std::string& user_id, std::string_view npc_id) {
  if (user_id == kConsoleVisitor) last_prompts_.clear();
  acquaintances_.forget(user_id);
  const auto of_resident = open_.find(user_id);
  if (of_resident == open_.end()) return;
  for (const Shared& chat : of_resident->second) {
    if (npc_id.empty() || chat->message.pair.npc_id == npc_id) chat->cancelled = true;
  }
}

void ChatJobs::cancel_all() {
  acquaintances_ = {};
  for (const auto& entry : open_) cancel(entry.first, "");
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
