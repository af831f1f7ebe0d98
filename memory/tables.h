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

// The answer to a call that had a `requestId`.
struct Receipt {
  std::string owner;  // The resident that the call was for, or empty.
  std::string request_id;
  std::string scope;   // The kind of call.
  std::string sender;  // "backend" or "resident". Format 1 stored neither this nor a fingerprint.
  std::int64_t fingerprint = 0;
  std::string answer;
  std::int64_t kept_until_utc_ms = 0;  // With 0, it stays until Limits::receipts newer ones have come.
};

// An event that a game must not miss.
struct KeptEvent {
  std::uint64_t seq = 0;
  std::string owner;
  std::string map_id;
  std::string json;
};

struct KeptEvents {
  std::vector<KeptEvent> events;
  bool some_have_expired = false;  // Of those after the cursor.
};

// That a resident was erased, for a restore to do again. It holds a hash of their id.
struct Erasure {
  std::int64_t resident = 0;
  bool is_whole = false;  // Otherwise only their talk.
  std::int64_t stamp = 0;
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
  static constexpr std::int64_t kKeptMs = 30 * kMsPerDay;

  Tables(Database& database, Limits limits);
  ~Tables();

  // An empty value removes the record.
  void put_record(const Record& record);
  // Both are in order of kind and key. The world's own records have an empty owner.
  [[nodiscard]] std::vector<Record> records_of(std::string_view owner);
  [[nodiscard]] std::vector<Record> records_of_kind(std::string_view kind);

  // When a run last began, and could say so; 0 if none has.
  [[nodiscard]] std::int64_t opened_utc_ms();
  void set_opened(std::int64_t utc_ms);

  // Replaces the row with this day and key, and drops those kSpendingDays or more before it.
  void put_spending(const Spending& spending);
  [[nodiscard]] std::vector<Spending> all_spending();

  void put_receipt(const Receipt& receipt, std::int64_t utc_ms);
  [[nodiscard]] std::vector<Receipt> find_receipts(std::string_view owner, std::string_view request_id,
                                                   std::int64_t utc_ms);

  // Each stays for kKeptMs. An empty `map_id` means every map.
  void put_event(const KeptEvent& event, std::int64_t utc_ms);
  [[nodiscard]] KeptEvents events_after(std::uint64_t seq, std::string_view map_id, std::size_t limit,
                                        std::int64_t utc_ms);
  [[nodiscard]] std::vector<KeptEvent> events_of(std::string_view owner);

  // Numbers the turns. Past the pair's limit its oldest go. Past the store's, stock replies go, and then the oldest
  // turns of whoever has most. Summaries stay.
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
  [[nodiscard]] std::int64_t stored_turns();

  // Both need Access::erase to clear the disk too.
  // Turns, summaries, search indexes, and the receipts that are not kept for a time.
  void erase_talk(std::string_view user_id);
  // Those, and their records, kept events and other receipts.
  void erase_whole(std::string_view user_id);
  [[nodiscard]] std::vector<Erasure> erasures();
  // Carries out those that have not been here. Gives how many residents that erased.
  std::int64_t repeat_erasures(const std::vector<Erasure>& later);

  // Checks a few hundred more rows, so that damage is found even where nothing is read.
  void patrol();
  // For the store, after a rollback.
  void forget_indexes();

 private:
  [[nodiscard]] std::int64_t find_pair(const Pair& pair);
  void count_turns(std::string_view user_id, std::int64_t change);
  void drop_one_turn();
  void drop_talk(std::string_view user_id);
  void note_erasure(std::string_view user_id, bool is_whole);
  [[nodiscard]] std::vector<Turn> search(std::int64_t pair_row, bool with_private, std::string_view query,
                                         const Language& language, std::size_t limit, const Session* session);

  Database& database_;
  Limits limits_;
  std::unique_ptr<IndexCache> indexes_;
  std::vector<std::int64_t> patrolled_rows_;  // For each table.
};

}  // namespace world_npc::memory
