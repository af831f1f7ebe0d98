#include "executor/npcs/errands.h"

#include "base/json_writer.h"
#include "executor/npcs/attendance.h"

namespace world_npc::executor {
namespace {

std::string encode(const Town& town, const Errand& errand) {
  JsonWriter out;
  out.begin_object().field("id", errand.id).field("locationId", town.location(errand.location).id);
  out.field("kind", name_of(errand.kind)).field("title", errand.title.view()).field("sent", errand.sent.ms);
  out.field("arrives", errand.arrives.ms).field("hasArrived", errand.has_arrived);
  if (errand.stay_ms) out.field("stayMs", *errand.stay_ms);
  return out.end_object().take();
}

Errand decode(const Json& json, LocationId place) {
  return {static_cast<std::uint64_t>(json["id"].integer()),
          place,
          activity_kind_named(json["kind"].text()).value_or(ActivityKind::work),
          Label(json["title"].text()),
          {json["sent"].integer()},
          json["stayMs"].exists() ? std::optional(json["stayMs"].integer()) : std::nullopt,
          {json["arrives"].integer()},
          json["hasArrived"].boolean()};
}

}  // namespace

Errands::Errands(WorldContext& context) : context_(context) {
  const Town& town = context.town;
  for (const std::string& npc_id : context.records.keys(kind::kErrand)) {
    const Json json = context.records.read(kind::kErrand, npc_id);
    const auto npc = town.npc_ids.find(npc_id);
    const auto place = town.location_ids.find(json["locationId"].text());
    Errand errand = decode(json, place.value_or(LocationId{}));
    if (errand.sent > context.time() && context.keeps_later_orders) {
      errand.arrives.ms -= errand.sent.ms - context.time().ms;
      errand.sent = context.time();
    }
    const bool is_due = errand.sent <= context.time() && !(errand.ends() && *errand.ends() <= context.time());
    if (npc && place && is_due && !town.npc(*npc).is_placed() && should_be_present(context, *npc) &&
        can_reach(town, town.npc(*npc), *place)) {
      set(*npc, std::move(errand));
    } else {
      context.records.erase(kind::kErrand, npc_id);
    }
  }
}

const Errand* Errands::find(NpcId npc) const {
  if (by_npc_.empty()) return nullptr;
  const auto found = by_npc_.find(npc);
  return found == by_npc_.end() ? nullptr : &found->second;
}

void Errands::set(NpcId npc, Errand errand) {
  context_.records.save({std::string(kind::kErrand), context_.town.npc(npc).id, encode(context_.town, errand)});
  by_npc_[npc] = std::move(errand);
}

void Errands::end(NpcId npc) {
  by_npc_.erase(npc);
  context_.records.erase(kind::kErrand, context_.town.npc(npc).id);
}

}  // namespace world_npc::executor
