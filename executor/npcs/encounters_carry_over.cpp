// Who has talked when, across a rebuild or a checkpoint.

#include <algorithm>

#include "executor/npcs/encounters.h"

namespace world_npc::executor {

void Encounters::carry_over(const Encounters& before, const TownDiff& diff) {
  if (context_.now() < before.context_.now()) return;
  for (std::size_t was = 0; &talkers_ != &before.talkers_ && was < before.talkers_.size(); ++was) {
    const auto npc = diff.npc(id_at<NpcId>(was));
    if (!npc) continue;
    talkers_[index(*npc)] = before.talkers_[was];
    talkers_[index(*npc)].place = kNo<LocationId>;
  }
  // What the model is writing will be dropped.
  for (const auto& entry : before.pending_) {
    for (const NpcId was : entry.second.npcs) {
      if (const auto npc = diff.npc(was)) talkers_[index(*npc)].free_at = 0;
    }
  }
  for (const PastEncounter& past : before.latest_) {
    const auto first = diff.npc(past.npcs[0]);
    const auto second = diff.npc(past.npcs[1]);
    const auto place = diff.location(past.location);
    if (first && second && place) latest_.push_back({{*first, *second}, *place, past.at, past.source});
  }
}

void Encounters::write_checkpoint(JsonWriter& out) const {
  const Town& town = context_.town();
  out.begin_object().key("talkers").begin_object();
  motion_.for_each_present([&](NpcId npc) {
    const Talker& talker = talkers_[index(npc)];
    out.key(town.npc(npc).id).begin_array().value(talker.free_at == kNever ? 0 : talker.free_at);
    out.value(talker.activity.ms).value(std::max<std::int64_t>(talker.spoke_at.ms, 0));
    if (talker.place != kNo<LocationId>) out.value(town.location(talker.place).id);
    out.end_array();
  });
  out.end_object().key("circles").begin_object();
  for (std::size_t place = 0; place < circles_.size(); ++place) {
    if (circles_[place].front().npc == kNo<NpcId>) continue;
    out.key(town.locations[place].id).begin_object();
    for (const auto [npc, spoke_minute] : circles_[place]) {
      if (npc != kNo<NpcId>) out.field(town.npc(npc).id, spoke_minute);
    }
    out.end_object();
  }
  out.end_object().end_object();
}

void Encounters::resume(const Json& checkpoint) {
  const Town& town = context_.town();
  const auto time = [](const Json& json) { return std::clamp<std::int64_t>(json.integer(), 0, kLatestTime); };
  for (const Json& json : checkpoint["talkers"]) {
    if (const auto npc = town.npc_ids.find(json.key())) {
      talkers_[index(*npc)] = {time(json.at(0)),
                               {time(json.at(1))},
                               {time(json.at(2))},
                               town.location_ids.find(json.at(3).text()).value_or(kNo<LocationId>)};
    }
  }
  for (const Json& members : checkpoint["circles"]) {
    const auto place = town.location_ids.find(members.key());
    std::size_t count = 0;
    for (const Json& member : place ? members : Json()) {
      const auto npc = town.npc_ids.find(member.key());
      if (npc && count < Circle().size())
        circles_[index(*place)][count++] = {*npc, static_cast<std::int32_t>(member.integer())};
    }
  }
}

}  // namespace world_npc::executor
