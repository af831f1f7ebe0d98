// A save's parts and its file, as JSON.

#include <fmt/format.h>

#include <algorithm>

#include "base/given_id.h"
#include "base/json_writer.h"
#include "base/random.h"
#include "storage/save.h"
#include "town/stored_numbers.h"

namespace world_npc::storage {
namespace {

constexpr std::string_view kFileMark = "world-npc save";
constexpr std::int64_t kLargestTurnNumber = std::int64_t{1} << 50;

void write_talk(JsonWriter& out, const SavedTalk& talk) {
  out.begin_object().field("npcId", talk.npc_id).key("summaries").begin_array();
  for (const Summary& summary : talk.summaries)
    out.begin_object().field("through", summary.through).field("text", summary.text).end_object();
  out.end_array().key("turns").begin_array();
  for (const Turn& turn : talk.turns) {
    out.begin_object().field("number", turn.number).field("fromNpc", turn.role == TurnRole::assistant);
    out.field("text", turn.text).field("at", turn.at).field("said", turn.said.ms);
    out.field("private", turn.is_private).field("withheld", turn.withheld).end_object();
  }
  out.end_array().end_object();
}

SavedTalk talk_in(const Json& json) {
  const auto summary = [&](std::size_t position) {
    return Summary{amount_in(json["summaries"].at(position)["through"]),
                   json["summaries"].at(position)["text"].string()};
  };
  SavedTalk talk{json["npcId"].string(), {summary(0), summary(1)}};
  for (const Json& turn : json["turns"]) {
    talk.turns.push_back({amount_in(turn["number"]),
                          turn["fromNpc"].boolean() ? TurnRole::assistant : TurnRole::user,
                          turn["text"].string(),
                          time_in(turn["at"]),
                          {time_in(turn["said"])},
                          turn["private"].boolean(),
                          turn["withheld"].boolean()});
  }
  return talk;
}

// Leaves the object open.
std::string file_without_check(const Save& save) {
  JsonWriter out;
  out.begin_object().field("file", kFileMark).field("format", kSaveFormat).field("townId", save.info.town_id);
  out.field("reading", save.info.reading.ms).field("savedAt", save.info.saved_utc_ms);
  out.array_field("erasures", save.erasures).key("parts").begin_array();
  for (const SavePart& part : save.parts) out.raw(to_json(part));
  return out.end_array().take();
}

std::string check_of(std::string_view text) { return fmt::format("{:016x}", stable_hash(text)); }

template <class Items, class Key>
bool is_in_order(const Items& items, const Key& key) {
  return std::ranges::adjacent_find(items, std::greater_equal{}, key) == items.end();
}

constexpr std::size_t kMaxKeyBytes = 2600;  // What PostgreSQL can index.

// The tables count on this. Only a file that was made by hand can have a sound check without it.
bool is_well_formed(const SavePart& part) {
  const auto is_sound = [](const SavedTalk& talk) {
    const auto is_a_number = [](std::int64_t number) { return number >= 0 && number < kLargestTurnNumber; };
    return is_user_id(talk.npc_id) && is_in_order(talk.turns, &Turn::number) &&
           std::ranges::all_of(talk.turns, is_a_number, &Turn::number) &&
           std::ranges::all_of(talk.summaries, is_a_number, &Summary::through);
  };
  return (part.owner.empty() || is_user_id(part.owner)) && is_in_order(part.talks, &SavedTalk::npc_id) &&
         std::ranges::all_of(part.talks, is_sound) &&
         std::ranges::all_of(
             part.receipts,
             [&](const Receipt& each) { return part.owner.size() + each.request_id.size() <= kMaxKeyBytes; }) &&
         std::ranges::all_of(part.records, [](const Record& record) {
           return record.key.size() <= kMaxKeyBytes && Json::parse(record.value).has_value();
         });
}

}  // namespace

std::string to_json(const SavePart& part) {
  JsonWriter out;
  out.begin_object().field("owner", part.owner).key("records").begin_array();
  for (const Record& record : part.records)
    out.begin_object().field("kind", record.kind).field("key", record.key).field("value", record.value).end_object();
  out.end_array().key("talks").begin_array();
  for (const SavedTalk& talk : part.talks) write_talk(out, talk);
  out.end_array().key("receipts").begin_array();
  for (const Receipt& receipt : part.receipts) {
    out.begin_object().field("requestId", receipt.request_id).field("scope", receipt.scope);
    // As text, since a program that reads numbers as doubles would change it.
    out.field("sender", receipt.sender).field("fingerprint", std::to_string(receipt.fingerprint));
    out.field("answer", receipt.answer).field("keptUntil", receipt.kept_until_utc_ms).end_object();
  }
  return out.end_array().end_object().take();
}

SavePart save_part_in(const Json& json) {
  SavePart part{json["owner"].string()};
  for (const Json& record : json["records"])
    part.records.push_back({record["kind"].string(), record["key"].string(), record["value"].string(), part.owner});
  for (const Json& talk : json["talks"]) part.talks.push_back(talk_in(talk));
  for (const Json& receipt : json["receipts"]) {
    part.receipts.push_back({part.owner, receipt["requestId"].string(), receipt["scope"].string(),
                             receipt["sender"].string(),
                             std::strtoll(receipt["fingerprint"].string().c_str(), nullptr, 10),
                             receipt["answer"].string(), receipt["keptUntil"].integer()});
  }
  return part;
}

std::string to_file(const Save& save) {
  std::string text = file_without_check(save);
  return text.append(fmt::format(R"(,"check":"{}"}})", check_of(text)));
}

Answer<Save> save_in_file(const Json& file) {
  const auto bad = [](std::string why) { return refuse(refused::kInvalidRequest, std::move(why)); };
  if (file["file"].text() != kFileMark) return bad("the body is not a world-npc save file");
  if (file["format"].integer() > kSaveFormat) {
    return bad(fmt::format("this is a format {} save, and this program reads format {}: use a newer world-npc",
                           file["format"].integer(), kSaveFormat));
  }
  Save save{{"", file["townId"].string(), {file["reading"].integer()}, file["savedAt"].integer()}};
  for (const Json& stamp : file["erasures"]) save.erasures.push_back(stamp.string());
  for (const Json& part : file["parts"]) save.parts.push_back(save_part_in(part));
  // Over what was read, so that spacing and the order of keys do not count.
  if (file["format"].integer() != kSaveFormat || file["check"].text() != check_of(file_without_check(save)))
    return bad(R"(the save file is damaged, or was edited: its "check" does not match)");
  if (save.parts.empty() || !save.parts[0].owner.empty() || !is_in_order(save.parts, &SavePart::owner) ||
      !std::ranges::all_of(save.parts, is_well_formed))
    return bad("the save file's parts are not as world-npc writes them");
  return save;
}

}  // namespace world_npc::storage
