#include "executor/residents/promises.h"

#include <fmt/format.h>

#include "base/json_writer.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

std::string key_of(std::string_view npc_id, CalendarTime at) { return fmt::format("{}\n{}", npc_id, at.ms); }

}  // namespace

Promises::Promises(WorldContext& context, const Residents& residents, const Motion& motion, const Errands& errands,
                   Standings& standings, NpcController& controller, ErrandSteering& steering,
                   const GameHolds& game_holds)
    : context_(context),
      residents_(residents),
      motion_(motion),
      errands_(errands),
      standings_(standings),
      controller_(controller),
      steering_(steering),
      game_holds_(game_holds) {
  for (const auto& [key, record] : context.records.all(kind::kPromise)) {
    const Json json = context.records.read(kind::kPromise, key);
    add(key, {json["npcId"].string(),
              record.owner,
              json["locationId"].string(),
              {time_in(json["at"])},
              json["private"].boolean()});
  }
}

void Promises::add(const std::string& key, Promise promise) {
  by_resident_.emplace(promise.user_id, key);
  open_[key] = {std::move(promise)};
  looks_.set(key, context_.now());
}

void Promises::make(Promise promise) {
  const std::string key = key_of(promise.npc_id, promise.at);
  assert(!open_.contains(key));
  JsonWriter out;
  out.begin_object().field("npcId", promise.npc_id).field("locationId", promise.location_id).field("at", promise.at.ms);
  context_.records.save({std::string(kind::kPromise), key, out.field("private", promise.is_private).end_object().take(),
                         promise.user_id});
  add(key, std::move(promise));
}

void Promises::remove(const std::string& key) {
  looks_.set(key, kNever);
  by_resident_.erase({open_.at(key).promise.user_id, key});
  context_.records.erase(kind::kPromise, key);
  open_.erase(key);
}

void Promises::end(const std::string& key, Outcome outcome) {
  const auto promise = std::make_shared<const Promise>(open_.at(key).promise);
  remove(key);
  const auto place = context_.town().location_ids.find(promise->location_id);
  context_.emit(place ? context_.town().location(*place).map : MapId{}, PromiseEnded{promise, outcome});
  if (!place) return;
  constexpr std::array kNotes{Note::Kind::kept, Note::Kind::missed, Note::Kind::broken};
  standings_.note(promise->npc_id, promise->user_id, kNotes[index(outcome)], context_.town().location(*place).name,
                  promise->is_private);
}

bool Promises::is_on_it(NpcId npc, const Promise& promise) const {
  const Errand* errand = errands_.find(npc);
  return errand != nullptr && errand->purpose == Errand::Purpose::promise && errand->arrive_by == promise.at;
}

bool Promises::is_there(NpcId npc, const Promise& promise) const {
  const Motion::Body& body = motion_.body(npc);
  const auto* perform = body.action.as<Perform>();
  return body.present && perform != nullptr &&
         perform->location == context_.town().location_ids.find(promise.location_id);
}

bool Promises::is_free(NpcId npc) const {
  if (!motion_.body(npc).present || game_holds_.is_held(npc)) return false;
  const Errand* errand = errands_.find(npc);
  if (errand == nullptr) return true;
  if (errand->purpose != Errand::Purpose::promise) return errand->purpose != Errand::Purpose::game;
  return !open_.contains(key_of(context_.town().npc(npc).id, errand->arrive_by.value_or(CalendarTime{})));
}

bool Promises::have_met(NpcId npc, const Promise& promise) const {
  const Resident* resident = residents_.find(promise.user_id);
  const Motion::Body& body = motion_.body(npc);
  return resident != nullptr && promise.at <= context_.time() && is_there(npc, promise) && resident->map == body.map &&
         is_within_hold(context_.town(), body.action.position_at(context_.now()), resident->at);
}

std::optional<NpcId> Promises::wake() {
  const Town& town = context_.town();
  const std::string key = looks_.earliest();
  Open& open = open_.at(key);
  const Promise& promise = open.promise;
  const CalendarTime until{promise.at.ms + kWaitMs};
  const auto npc = town.npc_ids.find(promise.npc_id);
  const auto place = town.location_ids.find(promise.location_id);
  std::optional<Outcome> outcome;
  const bool is_yet_to_be_made = promise.at.ms > context_.time().ms + kMsPerDay;  // The clock has gone back.
  if (is_yet_to_be_made || !npc || !place || town.npc(*npc).is_placed() || !can_reach(town, town.npc(*npc), *place)) {
    outcome = Outcome::broken;
  } else if (until <= context_.time()) {
    outcome = open.has_failed ? Outcome::broken : Outcome::missed;
  } else if (have_met(*npc, promise)) {
    outcome = Outcome::kept;
  }
  if (outcome) {
    end(key, *outcome);
    return std::nullopt;
  }

  const WorldTime due = context_.when(promise.at);
  WorldTime next = context_.when({context_.time().ms + kMsPerMinute});
  std::optional<NpcId> sets_out;
  if (!is_on_it(*npc, promise) && is_free(*npc)) {
    const WorldTime look = steering_.next_look(*npc, motion_.spot_at(*npc, *place), promise.at);
    if (look > context_.now()) {
      next = look;
    } else {
      sets_out = npc;
      controller_.start_errand(*npc, {.id = context_.next_seq(),
                                      .location = *place,
                                      .kind = ActivityKind::social,
                                      .title = town.strings[language::Text::title_meet],
                                      .sent = context_.time(),
                                      .purpose = Errand::Purpose::promise,
                                      .user_id = promise.user_id,
                                      .arrive_by = promise.at,
                                      .until = until});
    }
  }
  open.has_failed = !is_there(*npc, promise);
  looks_.set(key, std::max(context_.now() + 1, std::min(next, due > context_.now() ? due : context_.when(until))));
  return sets_out;
}

void Promises::wake_all() {
  for (const auto& entry : open_) looks_.set(entry.first, context_.now());
}

void Promises::resident_moved(const std::string& user_id) {
  if (open_.empty()) return;
  for (const Promise& promise : to(user_id)) {
    const auto npc = context_.town().npc_ids.find(promise.npc_id);
    if (npc && context_.time().ms < promise.at.ms + kWaitMs && have_met(*npc, promise))
      end(key_of(promise.npc_id, promise.at), Outcome::kept);
  }
}

void Promises::drop(const std::string& user_id) {
  for (const Promise& promise : to(user_id)) remove(key_of(promise.npc_id, promise.at));
}

std::vector<Promise> Promises::by(NpcId npc) const {
  const std::string prefix = context_.town().npc(npc).id + "\n";
  std::vector<Promise> found;
  for (auto at = open_.lower_bound(prefix); at != open_.end() && at->first.starts_with(prefix); ++at)
    found.push_back(at->second.promise);
  return found;
}

std::vector<Promise> Promises::to(const std::string& user_id) const {
  std::vector<Promise> found;
  for (auto at = by_resident_.lower_bound({user_id, ""}); at != by_resident_.end() && at->first == user_id; ++at)
    found.push_back(open_.at(at->second).promise);
  return found;
}

}  // namespace world_npc::executor
