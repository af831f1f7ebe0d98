#pragma once

#include <optional>

#include "storage/tables.h"

// Which turns to fold into a summary, and when.
namespace world_npc::memory {

// Turns that are due to be folded. They are all public or all private, as is the summary.
struct SummaryWork {
  storage::TalkId talk{};
  bool is_private = false;
  std::string summary;
  std::vector<Turn> turns;  // Oldest first; never empty.
};

[[nodiscard]] storage::Talk read_unsummarized(storage::Tables& tables, const Pair& pair);
// The same work is offered until its summary is put.
[[nodiscard]] std::optional<SummaryWork> summary_work(storage::Talk unsummarized);
// Nothing is stored if the text is empty, or the pair has since been erased or summarized further.
void put_summary(storage::Tables& tables, const SummaryWork& work, std::string_view summary);

}  // namespace world_npc::memory
