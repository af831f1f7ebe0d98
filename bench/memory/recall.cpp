// Recall@10 on a LoCoMo file: the mean share of a question's evidence turns among the ten recalled, over categories
// 1 to 4, leaving out questions whose evidence names no turn. The store sees only each turn's role, text and time.
// Usage: bench_recall FILE

#include <algorithm>
#include <ctime>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "base/text_file.h"
#include "bench/memory/open_memory.h"
#include "language/words.h"
#include "memory/retention.h"
#include "storage/sqlite/database.h"

namespace world_npc::memory {
namespace {

constexpr std::size_t kRecalled = 10;
constexpr double kTarget = 74.4;
constexpr std::size_t kMaxFileBytes = 256 << 20;

using storage::sqlite::Database;
using storage::sqlite::Rows;
using Numbers = std::set<std::int64_t>;

struct Conversation {
  std::vector<Turn> turns;
  std::map<std::string, std::int64_t> numbers;  // By "dia_id".
};

struct Tally {
  int questions = 0;
  double ours = 0;
  double plain = 0;

  void print(std::string_view name) const {
    fmt::print("{:<12}{:>10}{:>12.1f}{:>12.1f}\n", name, questions, 100 * ours / questions, 100 * plain / questions);
  }
};

// From "1:56 pm on 8 May, 2023".
WorldTime read_time(const std::string& text) {
  std::tm parts{};
  if (strptime(text.c_str(), "%I:%M %p on %d %B, %Y", &parts) == nullptr) {
    throw std::runtime_error(fmt::format("\"{}\" is not a session's date and time", text));
  }
  return timegm(&parts) * 1000;
}

Conversation read_conversation(const Json& json) {
  Conversation conversation;
  for (int session = 1; json[fmt::format("session_{}", session)].is_array(); ++session) {
    const WorldTime at = read_time(json[fmt::format("session_{}_date_time", session)].string());
    for (const Json& turn : json[fmt::format("session_{}", session)]) {
      const bool is_first = turn["speaker"].text() == json["speaker_a"].text();
      conversation.turns.push_back({.role = is_first ? TurnRole::user : TurnRole::assistant,
                                    .text = turn["text"].string(),
                                    .at = at,
                                    .said = {at}});
      conversation.numbers[turn["dia_id"].string()] = std::ssize(conversation.turns);
    }
  }
  return conversation;
}

// FTS5 as it comes: any of the question's words, ranked by BM25.
Numbers plain_recall(Database& index, std::string_view question) {
  std::string query = "\"";
  for (const language::Word& word : language::words(question)) query += word.text + "\" OR \"";
  Numbers found;
  Rows rows = index.query("SELECT rowid FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT ?", query + "\"", kRecalled);
  while (rows.next()) found.insert(rows.integer(0));
  return found;
}

double share(const Numbers& evidence, const Numbers& found) {
  const auto hits = std::ranges::count_if(evidence, [&](std::int64_t number) { return found.contains(number); });
  return static_cast<double>(hits) / static_cast<double>(evidence.size());
}

Tally measure(OpenMemory& memory, const Pair& pair, const Json& sample) {
  const Conversation conversation = read_conversation(sample["conversation"]);
  must(memory.store->run([&](storage::Tables& tables) { add_turns(tables, pair, conversation.turns); },
                         storage::Access::write));
  Database plain(Database::kInMemory);
  plain.execute("CREATE VIRTUAL TABLE turns USING fts5(text)");
  for (const Turn& turn : conversation.turns) plain.run("INSERT INTO turns VALUES(?)", turn.text);

  Tally tally;
  for (const Json& question : sample["qa"]) {
    Numbers evidence;
    for (const Json& id : question["evidence"]) {
      const auto named = conversation.numbers.find(id.string());
      if (named != conversation.numbers.end()) evidence.insert(named->second);
    }
    if (evidence.empty() || question["category"].integer() > 4) continue;
    const std::string_view text = question["question"].text();
    Numbers found;
    for (const Turn& turn : memory.search(pair, text, kRecalled)) found.insert(turn.number);
    ++tally.questions;
    tally.ours += share(evidence, found);
    tally.plain += share(evidence, plain_recall(plain, text));
  }
  return tally;
}

bool meets_target(const char* path) {
  const auto samples = read_text_file(path, kMaxFileBytes).and_then([](const auto& text) { return Json::parse(text); });
  if (!samples) throw std::runtime_error(to_string(samples.error()));
  OpenMemory memory({});
  fmt::print("{:<12}{:>10}{:>12}{:>12}\n", "recall@10", "questions", "world-npc", "plain FTS5");
  Tally all;
  int resident = 0;
  for (const Json& sample : *samples) {
    const Tally tally = measure(memory, {"npc", std::to_string(++resident)}, sample);
    if (tally.questions > 0) tally.print(sample["sample_id"].text());
    all = {all.questions + tally.questions, all.ours + tally.ours, all.plain + tally.plain};
  }
  if (all.questions == 0) throw std::runtime_error("the file has no questions with evidence");
  all.print("all");
  return 100 * all.ours / all.questions >= kTarget;
}

}  // namespace
}  // namespace world_npc::memory

int main(int count, char** arguments) try {
  if (count == 2) return world_npc::memory::meets_target(arguments[1]) ? 0 : 1;
  fmt::print(stderr, "Usage: bench_recall LOCOMO_FILE\n");
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
