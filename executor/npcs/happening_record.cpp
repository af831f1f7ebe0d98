#include "executor/npcs/happening_record.h"

#include "base/json.h"
#include "base/json_writer.h"
#include "executor/records.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {

Record record_of(const society::Story& story, const Town& town) {
  const Happening& happening = *story.happening;
  JsonWriter out;
  out.begin_object().field("number", story.number).field("since", story.since.ms).field("seenAt", story.seen_at);
  out.field("text", happening.text).field("importance", happening.importance).field("spreads", happening.spreads);
  out.field("liking", happening.liking).array_field("witnesses", happening.witness_ids).key("named").begin_array();
  for (const NpcId npc : story.named) out.value(town.npc(npc).id);
  out.end_array();
  if (const auto& invites = happening.invites) {
    out.key("invites").begin_object().field("locationId", invites->location_id).field("hostId", invites->host_id);
    out.field("start", invites->start.ms).field("end", invites->end.ms).end_object();
  }
  return {std::string(kind::kHappening), happening.id, out.end_object().take(), happening.about};
}

society::Story story_in(const Record& record, const Town& town) {
  const Json json = Json::parse(record.value).value_or(Json());
  Happening happening{record.key,
                      json["text"].string(),
                      int_in(json["importance"], 1, kMaxImportance),
                      json["spreads"].boolean(),
                      record.owner,
                      int_in(json["liking"], -conditions::kMaxLiking, conditions::kMaxLiking)};
  for (const Json& id : json["witnesses"]) happening.witness_ids.push_back(id.string());
  if (const Json invites = json["invites"]; invites.exists()) {
    happening.invites = {invites["locationId"].string(),
                         {time_in(invites["start"])},
                         {time_in(invites["end"])},
                         invites["hostId"].string()};
  }
  society::Story story{.number = static_cast<std::uint64_t>(json["number"].integer()),
                       .happening = std::make_shared<const Happening>(std::move(happening)),
                       .since = {time_in(json["since"])},
                       .seen_at = time_in(json["seenAt"])};
  for (const Json& id : json["named"]) {
    if (const auto npc = town.npc_ids.find(id.text())) story.named.push_back(*npc);
  }
  return story;
}

}  // namespace world_npc::executor
