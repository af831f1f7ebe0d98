#pragma once

#include <array>
#include <vector>

#include "base/json.h"
#include "base/refusal.h"
#include "storage/rows.h"
#include "town/record.h"
#include "town/turn.h"

// A whole world at one moment, apart from any kind of storage. docs/saves.md describes its file.
namespace world_npc::storage {

inline constexpr int kSaveFormat = 1;

struct SavedTalk {
  std::string npc_id;
  std::array<Summary, 2> summaries;  // The public one first.
  std::vector<Turn> turns;           // By number.
};

// All that one resident owns, so that an erase needs to touch nothing else. The world's own has an empty owner.
struct SavePart {
  std::string owner;
  std::vector<Record> records;
  std::vector<SavedTalk> talks;
  std::vector<Receipt> receipts;  // Those that have an end.
};

struct SaveInfo {
  std::string name;
  std::string town_id;
  CalendarTime reading;
  std::int64_t saved_utc_ms = 0;
};

struct Save {
  SaveInfo info;
  std::vector<SavePart> parts;        // By owner, so the world's is first.
  std::vector<std::string> erasures;  // A stamp for each that has been carried out on it.
};

[[nodiscard]] std::string to_json(const SavePart& part);
[[nodiscard]] SavePart save_part_in(const Json& json);

// It has no name.
[[nodiscard]] std::string to_file(const Save& save);
[[nodiscard]] Answer<Save> save_in_file(const Json& file);

// The `notes` record without those of this talk. Any other comes back as it is.
[[nodiscard]] Record without_notes_of(Record record, const Forgetting& talk);
[[nodiscard]] bool holds_words_of(const Receipt& receipt, const Forgetting& talk);
// As Tables::forget_talk does. False if it holds none of that.
bool forget(SavePart& part, const Forgetting& talk);

}  // namespace world_npc::storage
