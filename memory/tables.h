#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/language.h"
#include "town/record.h"
#include "town/turn.h"

namespace world_npc::memory {

class Database;
class IndexCache;

// Each is at least 1.
struct Limits {
  std::int64_t turns_per_pair = 2000;
  std::int64_t stored_turns = 1'000'000;
  std::int64_t receipts = 100'000;
  std::int64_t indexed_turns = 100'000;  // Over all the search indexes that are kept in memory.
};

struct Spending {
  std::int64_t utc_day = 0;
  std::string key;
  std::int64_t tokens = 0;

  friend bool operator==(const Spending&, const Spending&) = default;
};

// Turns that are due to be folded into a summary. They are all public or all private, as is the summary.
struct SummaryWork {
  std::int64_t pair_row = 0;  // Never used again once the pair is erased.
  bool is_private = false;
  std::string summary;
  std::vector<Turn> turns;  // Oldest first; never empty.
};

// All that one NPC holds of its talk with a resident.
struct HeldTalk {
  std::string npc_id;
  std::string public_summary;
  std::string private_summary;
  std::vector<Turn> turns;  // Oldest first.
};

// What is stored. Use it only inside a Store's task. A call that fails throws, which ends the task; let it pass.
class Tables {
 public:
  static constexpr std::int64_t kRecentTurns = 24;
  static constexpr std::size_t kRecalledTurns = 6;
  static constexpr std::int64_t kSpendingDays = 7;

  Tables(Database& database, Limits limits);
  ~Tables();

  // An empty value removes the record.
  void put_record(const Record& record);
  // Both are in order of kind and key.
  [[nodiscard]] std::vector<Record> all_records(std::optional<std::string_view> except_of = {});
  [[nodiscard]] std::vector<Record> records_of(std::string_view owner);

  // Replaces the row with this day and key, and drops those kSpendingDays or more before it.
  void put_spending(const Spending& spending);
  [[nodiscard]] std::vector<Spending> all_spending();

  // The first answer under a key stays, until Limits::receipts newer ones have come.
  void put_receipt(std::string_view owner, std::string_view request_id, std::string_view answer_json);
  [[nodiscard]] std::optional<std::string> find_receipt(std::string_view owner, std::string_view request_id);
  void erase_receipts(std::string_view owner);

  // Numbers the turns. Past a limit the oldest go, and a pair that loses its last turn loses its summaries.
  void add_turns(const Pair& pair, const std::vector<Turn>& turns);
  // Keeps every message from prompts that no model has answered since it was sent. Any of them may be what a filter
  // has just refused.
  void withhold_unanswered(const Pair& pair, bool with_private);
  [[nodiscard]] bool have_met(const Pair& pair);
  // Unless `private_reply`, no private turn or summary is read.
  [[nodiscard]] Session session(const Pair& pair, std::string_view message, bool private_reply,
                                const Language& language = {});
  // The best matches among all the pair's turns, private ones too, best first.
  [[nodiscard]] std::vector<Turn> recall(const Pair& pair, std::string_view query, std::size_t limit,
                                         const Language& language = {});

  // Changes nothing, so the same work is offered until its summary is put.
  [[nodiscard]] std::optional<SummaryWork> summary_work(const Pair& pair);
  // False, and nothing is stored, if the text is empty or the pair has since been erased or summarized further.
  bool put_summary(const SummaryWork& work, std::string_view summary);

  // In order of NPC id.
  [[nodiscard]] std::vector<HeldTalk> export_talk(std::string_view user_id);
  // Turns, summaries, receipts and search indexes; not records. Needs Access::erase to clear the disk too.
  void erase_talk(std::string_view user_id);

  // For the store, after a rollback.
  void forget_indexes();

 private:
  [[nodiscard]] std::int64_t find_pair(const Pair& pair);
  void drop_oldest_turns(std::int64_t count);
  void drop_pair(std::int64_t pair_row);
  [[nodiscard]] std::vector<Turn> search(std::int64_t pair_row, bool with_private, std::string_view query,
                                         const Language& language, std::size_t limit, const Session* session);

  Database& database_;
  Limits limits_;
  std::unique_ptr<IndexCache> indexes_;
};

}  // namespace world_npc::memory
