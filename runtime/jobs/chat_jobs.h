#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dialogue/reply.h"
#include "runtime/core/receipts.h"
#include "runtime/jobs/summary_jobs.h"

namespace world_npc::runtime {

struct ChatMessage {
  Pair pair;
  std::string text;
  std::string request_id;
  std::optional<bool> is_private;  // By default, as the world says, or private if there are facts.
  std::string facts;
  // If set, is called once the message has passed the gate, with an id to know the reply by.
  std::function<void(const std::string& request_id)> on_admitted;
  // If set, takes each provisional piece of the reply, from any thread.
  std::function<void(std::string_view delta)> on_delta;
};

// What one reply's prompt is made from.
struct ChatPrompt {
  ChatBrief brief;
  Session session;
  std::string message;
  std::string facts;
  WorldTime sent_at = 0;
};

// The request that asks a model for an NPC's line.
[[nodiscard]] model::Request chat_request(const std::shared_ptr<const ChatPrompt>& prompt,
                                          const dialogue::ReplyRules& rules);

// Carries a resident's message through the gate, their memory and the model to a stored reply. A message that passes
// the gate always gets a line, unless it cannot be stored or is erased. A pair's messages are answered in the order in
// which they came, except that one whose turn would come too late gets a stock line at once.
class ChatJobs {
 public:
  static constexpr std::int64_t kSilenceMs = 20'000;
  static constexpr std::size_t kMaxOpenForEachResident = 16;
  static constexpr std::size_t kMaxOpen = 4096;

  ChatJobs(Core& core, Receipts& receipts, SummaryJobs& summaries)
      : core_(core), receipts_(receipts), summaries_(summaries), throttle_(core.setup.settings.interact_cooldown_ms) {}

  void submit(ChatMessage message, Receipts::Key receipt, Respond respond);
  // Lets the NPC go without waiting for the silence.
  void end(const Pair& pair);
  // No message that this resident has sent so far will be stored or answered.
  void cancel(const std::string& user_id);

  void expire();
  [[nodiscard]] std::int64_t next_expiry_ms() const { return silences_.next_ms(); }
  [[nodiscard]] std::size_t open() const { return open_count_; }

 private:
  struct Chat;
  using Shared = std::shared_ptr<Chat>;

  static void turn_away(Chat& chat, const Refusal& refusal);
  static bool stop_if_cancelled(Chat& chat);
  Answer<> admit(Chat& chat);
  void begin(const Shared& chat);
  [[nodiscard]] bool turn_comes_in_time(const Chat& chat) const;
  void answer_if_next(const Shared& chat);
  void answer(const Shared& chat, bool in_time);
  void ask(const Shared& chat);
  void say_stock_line(const Shared& chat, std::string_view reason);
  void say(const Shared& chat, executor::Speech speech);
  void close(const Shared& chat);
  [[nodiscard]] Shared first_open(const Pair& pair) const;

  Core& core_;
  Receipts& receipts_;
  SummaryJobs& summaries_;
  Expiring throttle_;
  Expiring silences_{kSilenceMs};
  StringMap<std::vector<Shared>> open_;
  std::size_t open_count_ = 0;
  std::uint64_t unnamed_ = 0;
  std::uint64_t stock_lines_ = 0;
};

}  // namespace world_npc::runtime
