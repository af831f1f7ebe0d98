#include "executor/orders.h"

#include "base/json_writer.h"

namespace world_npc::executor {
namespace {

constexpr std::string_view kErrand = "errand";
constexpr std::string_view kPresence = "presence";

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

Orders::Orders(Stage& stage) : stage_(stage) {
  const Town& town = stage.town;
  for (const std::string& npc_id : stage.journal.keys(kErrand)) {
    const Json json = stage.journal.read(kErrand, npc_id);
    const auto npc = town.npc_ids.find(npc_id);
    const auto place = town.location_ids.find(json["locationId"].text());
    Errand errand = decode(json, place.value_or(LocationId{}));
    if (errand.sent > stage.time() && stage.keeps_later_orders) {
      errand.arrives.ms -= errand.sent.ms - stage.time().ms;
      errand.sent = stage.time();
    }
    const bool is_due = errand.sent <= stage.time() && !(errand.ends() && *errand.ends() <= stage.time());
    if (npc && place && is_due && !town.npc(*npc).is_placed() && is_present(*npc) &&
        can_reach(town, town.npc(*npc), *place)) {
      set_errand(*npc, std::move(errand));
    } else {
      stage.journal.erase(kErrand, npc_id);
    }
  }
}

const Errand* Orders::errand(NpcId npc) const {
  if (errands_.empty()) return nullptr;
  const auto found = errands_.find(npc);
  return found == errands_.end() ? nullptr : &found->second;
}

void Orders::set_errand(NpcId npc, Errand errand) {
  stage_.journal.save({std::string(kErrand), stage_.town.npc(npc).id, encode(stage_.town, errand)});
  errands_[npc] = std::move(errand);
}

void Orders::end_errand(NpcId npc) {
  errands_.erase(npc);
  stage_.journal.erase(kErrand, stage_.town.npc(npc).id);
}

bool Orders::is_present(NpcId npc) const {
  const Npc& who = stage_.town.npc(npc);
  const Record* record = stage_.journal.find(kPresence, who.id);
  return record == nullptr || who.is_placed() ? who.present : record->value == "true";
}

void Orders::set_present(NpcId npc, bool present) {
  // Only a departure from the world file is stored, so that a later edit to the file still counts.
  const Npc& who = stage_.town.npc(npc);
  stage_.journal.save(
      {std::string(kPresence), who.id, present == who.present ? "" : JsonWriter().value(present).take()});
}

}  // namespace world_npc::executor
