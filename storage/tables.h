#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/save.h"
#include "town/record.h"
#include "town/turn.h"

namespace world_npc::storage {

struct Spending {
  std::int64_t utc_day = 0;
  std::string key;
  std::int64_t tokens = 0;

  friend bool operator==(const Spending&, const Spending&) = default;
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

// Names one pair's talk. It is never used again once that is erased.
enum class TalkId : std::int64_t { none };

// A pair's public talk, or its private talk.
struct Thread {
  std::string summary;
  std::vector<Turn> turns;  // Some of those that the summary lacks, oldest first.
};

struct Talk {
  TalkId id = TalkId::none;       // If the two have not met.
  std::int64_t oldest_turn = 0;   // The number of the first turn that is still held, of the threads that were read.
  std::array<Thread, 2> threads;  // The public one first.
};

struct TalkQuery {
  bool with_private = false;
  std::int64_t turns = 0;  // At most this many of each thread:
  bool latest = true;      // its last ones, or else its first.
};

// All that one NPC holds of its talk with a resident.
struct HeldTalk {
  std::string npc_id;
  std::string public_summary;
  std::string private_summary;
  std::vector<Turn> turns;  // Oldest first.
};

// One world's stored data, as whole operations. How much to keep is for the caller to say (memory/retention.h).
// Use it only inside a Store's task. A call that fails throws, which ends the task; let it pass.
class Tables {
 public:
  static constexpr std::int64_t kSpendingDays = 7;

  virtual ~Tables() = default;

  // An empty value removes the record.
  virtual void put_record(const Record& record) = 0;
  // Both are in order of kind and key. The world's own records have an empty owner.
  [[nodiscard]] virtual std::vector<Record> records_of(std::string_view owner) = 0;
  [[nodiscard]] virtual std::vector<Record> records_of_kind(std::string_view kind) = 0;

  [[nodiscard]] virtual std::optional<Record> find_record(std::string_view kind, std::string_view key) = 0;
  // In order of key.
  [[nodiscard]] virtual std::vector<Record> records_after(std::string_view kind, std::string_view key,
                                                          std::size_t limit) = 0;

  // When a run last began, and could say so; 0 if none has.
  [[nodiscard]] virtual std::int64_t opened_utc_ms() = 0;
  virtual void set_opened(std::int64_t utc_ms) = 0;

  // Replaces the row with this day and key, and drops those kSpendingDays or more before it.
  virtual void put_spending(const Spending& spending) = 0;
  [[nodiscard]] virtual std::vector<Spending> all_spending() = 0;
  // Those two are this process's own rows. These count the others' that share the database too, and only theirs.
  [[nodiscard]] virtual std::int64_t spent(std::int64_t utc_day, std::string_view key) = 0;
  [[nodiscard]] virtual std::vector<Spending> spending_elsewhere(std::int64_t utc_day, std::string_view first_key,
                                                                 std::string_view last_key) = 0;

  // Also drops those with no end beyond the latest `most`, and a few that ended by `now`.
  virtual void put_receipt(const Receipt& receipt, std::int64_t most, std::int64_t now_utc_ms) = 0;
  [[nodiscard]] virtual std::vector<Receipt> find_receipts(std::string_view owner, std::string_view request_id,
                                                           std::int64_t now_utc_ms) = 0;

  // Events that were stored before `since` count as expired, and a few of them are dropped with each new one.
  virtual void put_event(const KeptEvent& event, std::int64_t now_utc_ms, std::int64_t since_utc_ms) = 0;
  // An empty `map_id` means every map.
  [[nodiscard]] virtual KeptEvents events_after(std::uint64_t seq, std::string_view map_id, std::size_t limit,
                                                std::int64_t since_utc_ms) = 0;
  [[nodiscard]] virtual std::vector<KeptEvent> events_of(std::string_view owner) = 0;

  // Numbers the turns, and drops all but the pair's latest `most`.
  virtual void add_turns(const Pair& pair, const std::vector<Turn>& turns, std::int64_t most) = 0;
  [[nodiscard]] virtual std::int64_t stored_turns() = 0;
  // Of stored_turns(), or 0. A database across a network can often tell without being asked.
  [[nodiscard]] virtual std::int64_t turns_over(std::int64_t limit) = 0;
  // Each is false if there is none.
  virtual bool drop_oldest_stock_reply() = 0;
  virtual bool drop_oldest_turn_of_largest_holder() = 0;
  // Marks as withheld the messages that no model has answered since, among each thread's latest `turns`.
  virtual void withhold_unanswered(const Pair& pair, bool with_private, std::int64_t turns) = 0;

  [[nodiscard]] virtual Talk read_talk(const Pair& pair, const TalkQuery& query) = 0;
  // Oldest first.
  [[nodiscard]] virtual std::vector<Turn> turns_after(TalkId talk, bool with_private, std::int64_t number) = 0;
  // In the order given, less those that are gone.
  [[nodiscard]] virtual std::vector<Turn> turns_numbered(TalkId talk, const std::vector<std::int64_t>& numbers) = 0;
  // It takes in the turns from `first` to `last`. Nothing is stored if the talk has been erased, or the summary already
  // has `first`.
  virtual void put_summary(TalkId talk, bool is_private, std::int64_t first, std::int64_t last,
                           std::string_view summary) = 0;
  // In order of NPC id.
  [[nodiscard]] virtual std::vector<HeldTalk> export_talk(std::string_view user_id) = 0;

  // All that a load puts back: records, talk, and the receipts that have an end. An owner with a line break is no
  // resident, and what it has is left alone.
  [[nodiscard]] virtual std::vector<SavePart> read_world() = 0;
  [[nodiscard]] virtual std::int64_t world_bytes() = 0;  // About what read_world() would hold.
  virtual void replace_world(const std::vector<SavePart>& parts) = 0;

  // In order of name.
  [[nodiscard]] virtual std::vector<SaveInfo> saves() = 0;
  [[nodiscard]] virtual std::optional<Save> read_save(std::string_view name) = 0;
  // Replaces one of that name.
  virtual void put_save(const SaveInfo& info, const std::vector<SavePart>& parts) = 0;
  virtual void drop_save(std::string_view name) = 0;
  // By the name of each save that has one.
  [[nodiscard]] virtual std::map<std::string, SavePart> saved_parts_of(std::string_view user_id) = 0;
  // Carries out on it each of this world's erasures that it has not had.
  virtual void erase_again(Save& save) = 0;

  // These reach the saves as well, and need Access::erase to clear the disk too.
  // The turns, the words of their answers, and each summary that has taken one of them in. If any of those went, or the
  // world `had_notes` to forget, a restore will repeat it.
  virtual void forget_talk(const Forgetting& part, bool had_notes) = 0;
  // Turns, summaries, notes, and the receipts that have no end. One that has an end stays, without a reply's words.
  virtual void erase_talk(std::string_view user_id) = 0;
  // Those, and their records, kept events and other receipts.
  virtual void erase_whole(std::string_view user_id) = 0;
};

}  // namespace world_npc::storage
