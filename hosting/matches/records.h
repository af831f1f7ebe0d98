#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hosting/matches/match.h"
#include "town/record.h"

// A match in the state file is two records: its setup, written by a PUT, and its progress, written as it runs.
namespace world_npc::matches {

// Marks the records as no part of the town. No user id holds a line break.
inline constexpr std::string_view kRecordOwner = "matches\n";

enum class Kind : std::uint8_t { director, waves };

struct Name {
  Kind kind = Kind::director;
  std::string id;

  friend auto operator<=>(const Name&, const Name&) = default;
};

enum class Saving : std::uint8_t {
  running,  // Small, since it is written twice a second: no history, and only the latest answers.
  whole,
  closing,  // Whole, with the promise that no tick follows it.
};

[[nodiscard]] Record setup_record(const Name& name, const Match& match);
[[nodiscard]] Record progress_record(const Name& name, const Match& match, std::int64_t used_utc_ms, Saving saving);
[[nodiscard]] std::vector<Record> removal_records(const Name& name);

struct StoredMatch {
  Name name;
  std::unique_ptr<Match> match;
  std::int64_t used_utc_ms = 0;
  std::size_t setup_bytes = 0;
};

// One that cannot be read, such as a later release's, is logged and left out.
[[nodiscard]] std::vector<StoredMatch> read_matches(const std::vector<Record>& records);

}  // namespace world_npc::matches
