#pragma once

#include <deque>

#include "runtime/edits.h"
#include "runtime/jobs/chat_jobs.h"

namespace world_npc::runtime {

// The world's named saves. Those calls that change something take turns, and each is stored whole or not at all.
class Saves {
 public:
  static constexpr std::size_t kMaxSaves = 100;
  static constexpr std::int64_t kMaxBytes = 100 << 20;  // Of one.

  // Gives the text of the answer.
  using Word = std::function<std::string(const storage::SaveInfo&)>;

  Saves(Core& core, Receipts& receipts, ResidentCache& residents, SummaryJobs& summaries, ChatJobs& chats, Edits& edits)
      : core_(core), receipts_(receipts), residents_(residents), summaries_(summaries), chats_(chats), edits_(edits) {}

  void save(Receipts::Key key, std::string name, Word word, Respond respond);
  // `file` has been given its name.
  void take_in(Receipts::Key key, std::shared_ptr<storage::Save> file, Word word, Respond respond);
  void load(Receipts::Key key, std::string name, Word word, Respond respond);
  void remove(Receipts::Key key, std::string name, Respond respond);

  // A save that is being read must be read again.
  void note_erase() { ++erases_; }

 private:
  using Work = std::function<void(const Receipts::Key&, const Respond& finish)>;
  struct Load;

  void in_turn(Receipts::Key key, Respond respond, Work work);
  // Calls `then` if the world may have a save of that name, with the size that one taken now would have.
  void with_room_for(const std::string& name, const Respond& finish, std::function<void(std::int64_t bytes)> then);
  void read_to_load(const std::shared_ptr<Load>& load);
  void go_back(const Load& load);

  Core& core_;
  Receipts& receipts_;
  ResidentCache& residents_;
  SummaryJobs& summaries_;
  ChatJobs& chats_;
  Edits& edits_;
  std::deque<std::function<void()>> waiting_;  // The first is under way.
  std::uint64_t erases_ = 0;
};

[[nodiscard]] Refusal no_such_save(std::string_view name);

// Refuses one of another town, or one that the executor could not take.
[[nodiscard]] Answer<> check_save(const storage::Save& save, const Town& town);

}  // namespace world_npc::runtime
