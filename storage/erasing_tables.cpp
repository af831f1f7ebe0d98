#include "storage/erasing_tables.h"

#include <set>

#include "base/json_writer.h"
#include "base/random.h"
#include "base/unique_number.h"

namespace world_npc::storage {

// Part of the stored format: it is what a state file's checksum() gives for one text.
std::int64_t ErasingTables::hash_of(std::string_view user_id) {
  return static_cast<std::int64_t>(mix(3, stable_hash(user_id)));
}

Forgetting ErasingTables::forgetting_in(const Json& note, std::string user_id) {
  return {std::move(user_id), note["npcId"].string(),
          note["since"].exists() ? std::optional(note["since"].integer()) : std::nullopt};
}

std::vector<HeldTalk> ErasingTables::export_talk(std::string_view user_id) {
  std::vector<HeldTalk> held;
  for (auto& [npc_id, summaries, turns] : saved_talks_of(user_id))
    held.push_back({std::move(npc_id), std::move(summaries[0].text), std::move(summaries[1].text), std::move(turns)});
  return held;
}

bool ErasingTables::forget_in_saves(const Forgetting& part) {
  bool held_any = false;
  for (auto& [name, saved] : saved_parts_of(part.user_id)) {
    if (!forget(saved, part)) continue;
    put_part(name, saved);
    held_any = true;
  }
  return held_any;
}

void ErasingTables::forget_talk(const Forgetting& part, bool had_notes) {
  const bool had_talk = drop_part(part);
  if (!forget_in_saves(part) && !had_notes && !had_talk) return;
  JsonWriter out;
  out.begin_object().field("resident", std::to_string(hash_of(part.user_id))).field("npcId", part.npc_id);
  if (part.since) out.field("since", *part.since);
  put_record({"forgotten", std::to_string(unique_number()), out.end_object().take(), std::string(kForgottenOwner)});
}

void ErasingTables::erase_talk(std::string_view user_id) {
  drop_talk(user_id);
  forget_in_saves({std::string(user_id)});
  put_erasure({hash_of(user_id), false, unique_number()});
}

void ErasingTables::erase_whole(std::string_view user_id) {
  drop_talk(user_id);
  drop_what_is_owned(user_id);
  put_erasure({hash_of(user_id), true, unique_number()});
}

std::vector<std::string> ErasingTables::erasure_stamps() {
  std::vector<std::string> stamps;
  for (const Erasure& erasure : erasures()) stamps.push_back(std::to_string(erasure.stamp));
  for (const Record& record : records_of(kForgottenOwner)) stamps.push_back(record.key);
  return stamps;
}

void ErasingTables::erase_again(Save& save) {
  const std::set<std::string> done(save.erasures.begin(), save.erasures.end());
  std::set<std::pair<std::int64_t, bool>> due;
  for (const auto& [resident, is_whole, stamp] : erasures()) {
    if (!done.contains(std::to_string(stamp))) due.emplace(resident, is_whole);
  }
  std::multimap<std::string, Json> parts_forgotten;
  for (const Record& record : records_of(kForgottenOwner)) {
    const Json note = Json::parse(record.value).value_or(Json());
    if (!done.contains(record.key)) parts_forgotten.emplace(note["resident"].string(), note);
  }
  std::erase_if(save.parts, [&](const SavePart& part) { return due.contains({hash_of(part.owner), true}); });
  for (SavePart& part : save.parts) {
    if (due.contains({hash_of(part.owner), false})) forget(part, {part.owner});
    const auto notes = parts_forgotten.equal_range(std::to_string(hash_of(part.owner)));
    for (auto note = notes.first; note != notes.second; ++note) forget(part, forgetting_in(note->second, part.owner));
  }
}

}  // namespace world_npc::storage
