#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dialogue/chat.h"
#include "runtime/core/receipts.h"
#include "runtime/jobs/acquaintances.h"
#include "runtime/jobs/summary_jobs.h"

namespace world_npc::runtime {

struct ChatMessage {
  enum class Kind : std::uint8_t {
    message,    // The resident's.
    direction,  // The game's, by which the model has the NPC speak first. These two may be for no resident.
    line,       // The game's, which the NPC says as it is.
  };

  Pair pair;
  std::string text;
  std::string request_id;
  std::optional<bool>
      is_private;  // By default, as the world says, or private if there are facts. A secret makes it private.
  std::string facts;
  // If set, is called once the message has passed the gate, with an id to know the reply by.
  std::function<void(const std::string& request_id)> on_admitted;
  // If set, takes each provisional piece of the reply, from any thread.
  std::function<void(std::string_view delta)> on_delta;
  Kind kind = Kind::message;
};

// Carries a resident's message through the gate, their memory and the model to a stored reply. A message that passes
// the gate always gets a line, unless it cannot be stored or is erased. A pair's messages are answered in the order in
// which they came, except that one whose turn would come too late gets a stock line at once.
class ChatJobs {
 public:
  static constexpr std::int64_t kSilenceMs = 20'000;
  static constexpr std::size_t kMaxOpenForEachResident = 16;
  static constexpr std::size_t kMaxOpen = 4096;
  static constexpr std::string_view kConsoleVisitor = "console-visitor";

  ChatJobs(Core& core, Receipts& receipts, SummaryJobs& summaries)
      : core_(core), receipts_(receipts), summaries_(summaries), throttle_(core.setup.settings.interact_cooldown_ms) {}

  void submit(ChatMessage message, Receipts::Key receipt, Respond respond);
  // Lets the NPC go without waiting for the silence.
  void end(const Pair& pair);
  // No message that this resident has sent so far to this NPC, or else to any, will be stored or answered.
  void cancel(const std::string& user_id, std::string_view npc_id);
  void cancel_all();
  // What the model was last sent for the console's visitor. Only development keeps it.
  [[nodiscard]] std::vector<model::Message> last_prompt(std::string_view npc_id) const;

  void expire();
  [[nodiscard]] std::int64_t next_expiry_ms() const { return silences_.next_ms(); }
  [[nodiscard]] std::size_t open() const { return open_count_; }

 private:
  struct Chat;
  using Shared = std::shared_ptr<Chat>;

  static void turn_away(Chat& chat, const Refusal& refusal);
  static bool stop_if_cancelled(Chat& chat);
  Answer<> admit(Chat& chat);
  Answer<> admit_the_games(Chat& chat) const;
  [[nodiscard]] bool may_tell_a_secret(const Pair& pair) const;
  void begin(const Shared& chat);
  [[nodiscard]] bool turn_comes_in_time(const Chat& chat) const;
  void answer_if_next(const Shared& chat);

  // In chat_reply.cpp, in the order in which they run.
  void answer(const Shared& chat, bool in_time);
  void recall(const Shared& chat, bool in_time);
  void go_on_with(const Shared& chat, Session session, bool in_time);
  void choose_knowledge(const Shared& chat);
  void ask(const Shared& chat);
  void take_reply(const Shared& chat, const dialogue::Utterance& reply, bool is_incomplete,
                  const dialogue::ActMenu& menu);
  void refuse_act(const Shared& chat, std::string why);
  void say_stock_line(const Shared& chat, std::string_view reason);
  void say(const Shared& chat, executor::Speak command);
  void store(const Shared& chat, const executor::Event& spoke);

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
  Acquaintances acquaintances_;
  std::unordered_map<std::uint64_t, std::uint32_t> stock_lines_said_;  // By a hash of the pair.
  StringMap<std::shared_ptr<const std::vector<model::Message>>> last_prompts_;
};

}  // namespace world_npc::runtime
