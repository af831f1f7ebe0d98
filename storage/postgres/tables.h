#pragma once

#include "storage/erasing_tables.h"
#include "storage/postgres/connection.h"

namespace world_npc::storage::postgres {

// Those of a state's row that change with most writes. They are counted here, and written once before each commit.
struct Counters {
  std::int64_t turns = 0;  // Until the connection has waited, it may be too high.
  std::int64_t last_receipt = 0;

  friend bool operator==(const Counters&, const Counters&) = default;
};

// One state's rows, for as long as a connection is lent. In each statement, $1 is the state.
class PostgresTables final : public ErasingTables {
 public:
  // `spender` marks this process's rows of spending.
  PostgresTables(Connection& connection, std::int64_t state, std::int64_t spender, Counters& counters)
      : connection_(connection), state_(state), spender_(spender), counters_(counters) {}

  void put_record(const Record& record) override;
  std::vector<Record> records_of(std::string_view owner) override;
  std::vector<Record> records_of_kind(std::string_view kind) override;
  std::optional<Record> find_record(std::string_view kind, std::string_view key) override;
  std::vector<Record> records_after(std::string_view kind, std::string_view key, std::size_t limit) override;
  std::int64_t opened_utc_ms() override;
  void set_opened(std::int64_t utc_ms) override;
  void put_spending(const Spending& spending) override;
  std::vector<Spending> all_spending() override;
  std::int64_t spent(std::int64_t utc_day, std::string_view key) override;
  std::vector<Spending> spending_elsewhere(std::int64_t utc_day, std::string_view first_key,
                                           std::string_view last_key) override;
  void put_receipt(const Receipt& receipt, std::int64_t most, std::int64_t now_utc_ms) override;
  std::vector<Receipt> find_receipts(std::string_view owner, std::string_view request_id,
                                     std::int64_t now_utc_ms) override;
  void put_event(const KeptEvent& event, std::int64_t now_utc_ms, std::int64_t since_utc_ms) override;
  KeptEvents events_after(std::uint64_t seq, std::string_view map_id, std::size_t limit,
                          std::int64_t since_utc_ms) override;
  std::vector<KeptEvent> events_of(std::string_view owner) override;
  void add_turns(const Pair& pair, const std::vector<Turn>& turns, std::int64_t most) override;
  std::int64_t stored_turns() override;
  std::int64_t turns_over(std::int64_t limit) override;
  bool drop_oldest_stock_reply() override;
  bool drop_oldest_turn_of_largest_holder() override;
  void withhold_unanswered(const Pair& pair, bool with_private, std::int64_t turns) override;
  Talk read_talk(const Pair& pair, const TalkQuery& query) override;
  std::vector<Turn> turns_after(TalkId talk, bool with_private, std::int64_t number) override;
  std::vector<Turn> turns_numbered(TalkId talk, const std::vector<std::int64_t>& numbers) override;
  void put_summary(TalkId talk, bool is_private, std::int64_t first, std::int64_t last,
                   std::string_view summary) override;
  std::vector<SavePart> read_world() override;
  std::int64_t world_bytes() override;
  void replace_world(const std::vector<SavePart>& parts) override;
  std::vector<SaveInfo> saves() override;
  std::optional<Save> read_save(std::string_view name) override;
  void put_save(const SaveInfo& info, const std::vector<SavePart>& parts) override;
  void drop_save(std::string_view name) override;
  std::map<std::string, SavePart> saved_parts_of(std::string_view user_id) override;
  std::vector<Erasure> erasures() override;
  void put_erasure(const Erasure& erasure) override;

  // For an import, which keeps what a save leaves out.
  void add_receipt(const Receipt& receipt);
  void set_events_dropped_through(std::int64_t seq);

 private:
  std::vector<SavedTalk> saved_talks_of(std::string_view user_id) override;
  void put_part(std::string_view name, const SavePart& part) override;
  bool drop_part(const Forgetting& part) override;
  void drop_talk(std::string_view user_id) override;
  void drop_what_is_owned(std::string_view user_id) override;

  void put_talk(std::string_view user_id, const SavedTalk& talk);
  [[nodiscard]] std::int64_t find_pair(const Pair& pair);
  void count_turns(std::string_view user_id, std::int64_t change);
  bool drop_turn(const std::string& selection);

  template <class... Values>
  void send(std::string_view sql, const Values&... values) {
    connection_.send(sql, state_, values...);
  }
  template <class... Values>
  [[nodiscard]] Rows query(std::string_view sql, const Values&... values) {
    return connection_.query(sql, state_, values...);
  }
  template <class... Values>
  [[nodiscard]] std::int64_t integer(std::string_view sql, const Values&... values) {
    return connection_.integer(sql, state_, values...);
  }

  Connection& connection_;
  std::int64_t state_;
  std::int64_t spender_;
  Counters& counters_;
  // What has expired is dropped once in a transaction.
  std::int64_t spending_dropped_for_day_ = -1;
  bool has_dropped_receipts_ = false;
  bool has_dropped_events_ = false;
};

}  // namespace world_npc::storage::postgres
