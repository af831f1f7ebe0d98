#include "executor/npcs/errands.h"

#include "base/json_writer.h"
#include "executor/npcs/attendance.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

std::string encode(const Town& town, const Errand& errand) {
  JsonWriter out;
  out.begin_object().field("id", errand.id);
  if (errand.location != kNo<LocationId>) out.field("locationId", town.location(errand.location).id);
  out.field("kind", name_of(errand.kind)).field("title", errand.title.view()).field("sent", errand.sent.ms);
  out.field("arrives", errand.arrives.ms).field("hasArrived", errand.has_arrived);
  if (errand.stay_ms) out.field("stayMs", *errand.stay_ms);
  if (errand.point) out.field("mapId", town.graph.map(errand.point->map).id).field("point", errand.point->at);
  if (errand.purpose != Errand::Purpose::game) out.field("purpose", index(errand.purpose));
  if (errand.arrive_by) out.field("arriveBy", errand.arrive_by->ms);
  if (errand.until) out.field("until", errand.until->ms);
  return out.end_object().take();
}

// Nothing if its place is gone, is out of the NPC's reach, or is needed and not given.
std::optional<Errand> decode(const Town& town, const Npc& npc, const Json& json) {
  const auto time = [&](std::string_view key) {
    return json[key].exists() ? std::optional(CalendarTime{time_in(json[key])}) : std::nullopt;
  };
  Errand errand{.id = static_cast<std::uint64_t>(json["id"].integer()),
                .kind = activity_kind_named(json["kind"].text()).value_or(ActivityKind::work),
                .title = Label(json["title"].text()),
                .sent = {time_in(json["sent"])},
                .stay_ms = json["stayMs"].exists() ? std::optional(time_in(json["stayMs"])) : std::nullopt,
                .arrives = {time_in(json["arrives"])},
                .has_arrived = json["hasArrived"].boolean(),
                .purpose = enum_in(json["purpose"], Errand::Purpose::promise),
                .arrive_by = time("arriveBy"),
                .until = time("until")};
  if (json["locationId"].exists()) {
    const auto place = town.location_ids.find(json["locationId"].text());
    if (!place || !can_reach(town, npc, *place)) return std::nullopt;
    errand.location = *place;
  } else if (json["mapId"].exists()) {
    const auto map = town.graph.map_ids().find(json["mapId"].text());
    if (!map) return std::nullopt;
    errand.point = {*map, point_in(json["point"])};
  }
  if (errand.purpose == Errand::Purpose::lead && errand.location == kNo<LocationId>) return std::nullopt;
  if (errand.arrive_by && errand.follows()) return std::nullopt;
  return errand;
}

}  // namespace

Errands::Errands(WorldContext& context) : context_(context) {
  take_up(kind::kErrand);
  take_up(kind::kLaterErrand);
}

void Errands::take_up(std::string_view kind) {
  const Town& town = context_.town();
  const CalendarTime time = context_.time();
  for (const Record& record : context_.records.under(kind, "")) {
    const auto npc = town.npc_ids.find(record.key);
    const bool can_run = npc && !town.npc(*npc).is_placed() && should_be_present(context_, *npc);
    auto errand = can_run ? decode(town, town.npc(*npc), context_.records.read(kind, record.key)) : std::nullopt;
    if (errand && errand->sent > time && context_.keeps_later_orders) {
      errand->arrives.ms -= errand->sent.ms - time.ms;
      errand->sent = time;
    }
    // Over time that has passed unseen, it arrived when it was expected to. A guide gets nowhere alone.
    const auto is_over = [&] {
      const bool is_as_expected = !context_.carries_on && errand->purpose != Errand::Purpose::lead;
      return errand->is_over_at(time) || (is_as_expected && errand->ends() && *errand->ends() <= time);
    };
    if (!errand || errand->sent > time || is_over()) {
      context_.records.erase(kind, record.key);
      continue;
    }
    errand->user_id = record.owner;
    // One that is due by now is taken as under way, so that the NPC is found there.
    const bool is_later = kind == kind::kLaterErrand && errand->arrive_by > time;
    if (kind == kind::kLaterErrand && !is_later) context_.records.erase(kind, record.key);
    is_later ? set_later(*npc, std::move(*errand)) : set(*npc, std::move(*errand));
  }
}

const Errand* Errands::find(NpcId npc) const {
  if (by_npc_.empty()) return nullptr;
  const auto found = by_npc_.find(npc);
  return found == by_npc_.end() ? nullptr : &found->second;
}

const Errand* Errands::find_later(NpcId npc) const { return later_.contains(npc) ? &later_.at(npc) : nullptr; }

void Errands::store(std::string_view kind, NpcId npc, const Errand& errand) {
  context_.records.save(
      {std::string(kind), context_.town().npc(npc).id, encode(context_.town(), errand), errand.user_id});
}

void Errands::set(NpcId npc, Errand errand) {
  store(kind::kErrand, npc, errand);
  const Errand* before = find(npc);
  if (before != nullptr) by_resident_.erase({before->user_id, npc});
  if (!errand.user_id.empty()) by_resident_.emplace(errand.user_id, npc);
  const bool is_new = before == nullptr || before->id != errand.id;
  if (is_new && !errand.user_id.empty()) context_.timers.set(Alarm::errand, npc, context_.now());
  by_npc_[npc] = std::move(errand);
}

void Errands::end(NpcId npc) {
  if (const auto ended = by_npc_.extract(npc)) by_resident_.erase({ended.mapped().user_id, npc});
  context_.records.erase(kind::kErrand, context_.town().npc(npc).id);
}

void Errands::set_later(NpcId npc, Errand errand) {
  store(kind::kLaterErrand, npc, errand);
  later_[npc] = std::move(errand);
  context_.timers.set(Alarm::errand, npc, context_.now());
}

void Errands::end_later(NpcId npc) {
  later_.erase(npc);
  context_.records.erase(kind::kLaterErrand, context_.town().npc(npc).id);
}

std::vector<NpcId> Errands::for_resident(const std::string& user_id) const {
  std::vector<NpcId> found;
  if (by_resident_.empty()) return found;
  for (auto at = by_resident_.lower_bound({user_id, {}}); at != by_resident_.end() && at->first == user_id; ++at)
    found.push_back(at->second);
  return found;
}

void Errands::carry_over(const Errands& before, const TownDiff& diff) {
  for (const auto& [was, old] : before.by_npc_) {
    const auto npc = diff.npc(was);
    if (npc && find(*npc) != nullptr && find(*npc)->id == old.id) escort(*npc).alone_since = old.escort.alone_since;
  }
}

void Errands::wake_all() {
  for (const auto& entry : by_resident_) context_.timers.set(Alarm::errand, entry.second, context_.now());
  for (const auto& entry : later_) context_.timers.set(Alarm::errand, entry.first, context_.now());
}

}  // namespace world_npc::executor
