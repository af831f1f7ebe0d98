#include "executor/npcs/recollections.h"

#include <algorithm>

#include "base/json_writer.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

constexpr std::size_t kMaxMeetings = 5;
constexpr std::size_t kMaxMentions = 32;

JsonWriter dated_entry(Date date) {
  JsonWriter out;
  out.begin_object().field("day", static_cast<int>(date));
  return out;
}

}  // namespace

std::vector<Json> Recollections::recent(std::string_view kind, NpcId npc) const {
  std::vector<Json> entries;
  for (const Json& entry : context_.records.read(kind, context_.town().npc(npc).id)) {
    const Date date = date_in(entry["day"]);
    if (date == context_.today() || date == context_.today() - 1) entries.push_back(entry);
  }
  return entries;
}

void Recollections::append(std::string_view kind, NpcId npc, const std::string& entry, std::size_t limit) {
  const std::vector<Json> earlier = recent(kind, npc);
  JsonWriter out;
  out.begin_array();
  for (const Json& kept : std::span(earlier).last(std::min(earlier.size(), limit - 1))) out.raw(kept.dump());
  context_.records.save({std::string(kind), context_.town().npc(npc).id, out.raw(entry).end_array().take()});
}

void Recollections::note_meeting(NpcId npc, Meeting meeting) {
  const Town& town = context_.town();
  if (!context_.options.has_model || town.npc(npc).planning != Planning::model) return;
  JsonWriter entry = dated_entry(context_.today());
  entry.field("npcId", town.npc(meeting.with).id).field("locationId", town.location(meeting.at).id);
  append(kind::kMeetings, npc, entry.end_object().take(), kMaxMeetings);
}

void Recollections::note_topics(NpcId npc, std::span<const std::string> topic_ids) {
  if (!context_.options.has_model) return;
  for (const std::string& id : topic_ids) {
    append(kind::kTopics, npc, dated_entry(context_.today()).field("topicId", id).end_object().take(), kMaxMentions);
  }
}

std::vector<Meeting> Recollections::meetings(NpcId npc) const {
  std::vector<Meeting> found;
  for (const Json& entry : recent(kind::kMeetings, npc)) {
    const auto with = context_.town().npc_ids.find(entry["npcId"].text());
    const auto place = context_.town().location_ids.find(entry["locationId"].text());
    if (with && place) found.push_back({*with, *place});
  }
  return found;
}

std::vector<TopicCount> Recollections::topics(NpcId npc) const {
  std::vector<TopicCount> counts;
  for (const Json& entry : recent(kind::kTopics, npc)) {
    const auto topic = context_.town().topics.ids().find(entry["topicId"].text());
    if (!topic) continue;
    const auto counted = std::ranges::find(counts, *topic, &TopicCount::topic);
    ++(counted == counts.end() ? counts.emplace_back(TopicCount{*topic}) : *counted).count;
  }
  std::ranges::stable_sort(counts, std::greater(), &TopicCount::count);
  return counts;
}

}  // namespace world_npc::executor
