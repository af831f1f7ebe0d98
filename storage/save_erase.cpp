// Forgetting talk in a save.

#include <algorithm>

#include "base/json_writer.h"
#include "storage/save.h"

namespace world_npc::storage {
namespace {

void forget_since(SavedTalk& talk, WorldTime since) {
  std::erase_if(talk.turns, [&](const Turn& turn) { return turn.at >= since; });
  for (const bool is_private : {false, true}) {
    Summary& summary = talk.summaries[is_private ? 1 : 0];
    // It stays only if a turn that stays shows that it ends before `since`.
    const auto is_after_it = [&](const Turn& turn) {
      return turn.number > summary.through || (turn.number == summary.through && turn.is_private == is_private);
    };
    if (std::ranges::none_of(talk.turns, is_after_it)) summary = {};
  }
}

}  // namespace

Record without_notes_of(Record record, const Forgetting& talk) {
  if (record.kind != "notes" || (!talk.npc_id.empty() && record.key != talk.user_id + "\n" + talk.npc_id))
    return record;
  JsonWriter out;
  out.begin_array();
  for (const Json& note : Json::parse(record.value).value_or(Json())) {
    if (talk.since && note["at"].integer() < *talk.since) out.raw(note.dump());
  }
  record.value = out.end_array().take();
  if (record.value == "[]") record.value.clear();
  return record;
}

bool holds_words_of(const Receipt& receipt, const Forgetting& talk) {
  if (receipt.scope != "talk" && receipt.scope != "pick") return false;
  const Json answer = Json::parse(receipt.answer).value_or(Json());
  return (talk.npc_id.empty() || answer["npcId"].text() == talk.npc_id) &&
         answer["at"].integer() >= talk.since.value_or(INT64_MIN);
}

bool forget(SavePart& part, const Forgetting& talk) {
  const std::string before = to_json(part);
  const WorldTime since = talk.since.value_or(INT64_MIN);
  const auto is_meant = [&](std::string_view npc_id) { return talk.npc_id.empty() || npc_id == talk.npc_id; };
  for (Record& record : part.records) record = without_notes_of(std::move(record), talk);
  std::erase_if(part.records, [](const Record& record) { return record.value.empty(); });
  for (SavedTalk& saved : part.talks) {
    if (is_meant(saved.npc_id)) forget_since(saved, since);
  }
  std::erase_if(part.talks, [&](const SavedTalk& saved) { return is_meant(saved.npc_id) && saved.turns.empty(); });
  for (Receipt& receipt : part.receipts) {
    if (holds_words_of(receipt, talk)) receipt.answer.clear();
  }
  return to_json(part) != before;
}

}  // namespace world_npc::storage
