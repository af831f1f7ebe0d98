#include "executor/core/society_store.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/prefetch.h"
#include "base/random.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

constexpr WorldTime kBurst = 256;  // NPCs that can be written at once.

WorldTime ms_for_each_npc(Alarm what) { return what == Alarm::ties ? 1000 : 50; }

// Each gives false, and writes nothing, if the NPC has none.
bool write_ties(JsonWriter& out, const Town& town, const society::Society& society, NpcId npc) {
  const auto& ties = society.person(npc).ties;
  const auto has_met = [](const society::Tie& tie) { return tie.meetings > 0; };
  if (std::ranges::none_of(ties, has_met)) return false;
  for (const society::Tie& tie : ties) prefetch(&town.npc(tie.to).id);
  out.key(town.npc(npc).id).begin_array();
  for (const society::Tie& tie : ties) {
    if (!has_met(tie)) continue;
    out.begin_array().value(town.npc(tie.to).id).value(tie.meetings).value(static_cast<int>(tie.last_met));
    out.value(tie.growth).value(tie.growth_before).end_array();
  }
  out.end_array();
  return true;
}

bool write_beliefs(JsonWriter& out, const Town& town, const society::Society& society, NpcId npc) {
  const auto& beliefs = society.person(npc).beliefs;
  if (beliefs.empty()) return false;
  out.key(town.npc(npc).id).begin_array();
  for (const society::Belief& belief : beliefs) {
    out.begin_array().value(belief.story).value(belief.at).value(belief.credence).value(index(belief.excuse));
    if (belief.teller != kNo<NpcId>) out.value(town.npc(belief.teller).id);
    out.end_array();
  }
  out.end_array();
  return true;
}

template <class Number>
Number item(const Json& array, std::size_t position) {
  return static_cast<Number>(array.at(position).integer());
}

}  // namespace

SocietyStore::Table::Table(const Town& town) {
  for (const Npc& npc : town.npcs) {
    by_shard.push_back(id_at<NpcId>(shard_of.size()));
    shard_of.push_back(shard_for(npc));
  }
  std::ranges::stable_sort(by_shard, {}, [&](NpcId npc) { return shard_of[index(npc)]; });
}

std::uint16_t SocietyStore::shard_for(const Npc& npc) {
  return static_cast<std::uint16_t>(mix(npc.id_hash, 0) % kShards);
}

void SocietyStore::make_room() {
  if (shard_of_.size() == context_.town().npcs.size()) return;
  const auto npc = id_at<NpcId>(shard_of_.size());
  const std::uint16_t shard = shard_of_.emplace_back(shard_for(context_.town().npc(npc)));
  by_shard_.insert(std::ranges::upper_bound(by_shard_, shard, {}, [&](NpcId id) { return shard_of_[index(id)]; }), npc);
}

void SocietyStore::load() {
  const IdIndex<NpcId>& ids = context_.town().npc_ids;
  const auto for_each_item = [&](std::string_view kind, const auto& restore) {
    for (const std::string& shard : context_.records.keys(kind)) {
      for (const Json& items : context_.records.read(kind, shard)) {
        const auto npc = ids.find(items.key());
        for (const Json& json : npc ? items : Json()) restore(*npc, json);
      }
    }
  };
  for_each_item(kind::kTies, [&](NpcId npc, const Json& json) {
    const auto to = ids.find(json.at(0).text());
    if (!to) return;
    society_.restore(npc, society::Tie{.to = *to,
                                       .last_met = date_in(json.at(2)),
                                       .meetings = item<std::uint16_t>(json, 1),
                                       .growth = item<std::int8_t>(json, 3),
                                       .growth_before = item<std::int8_t>(json, 4)});
  });
  for_each_item(kind::kBeliefs, [&](NpcId npc, const Json& json) {
    society_.restore(npc, society::Belief{item<std::uint64_t>(json, 0), time_in(json.at(1)),
                                          ids.find(json.at(4).text()).value_or(kNo<NpcId>), item<std::uint8_t>(json, 2),
                                          enum_in(json.at(3), Absence::unwilling)});
  });
}

void SocietyStore::set_timer(Alarm what) {
  const Backlog& backlog = backlog_of(what);
  const WorldTime allowed_at = std::max(context_.now(), backlog.paid_until - kBurst * ms_for_each_npc(what));
  context_.timers.set(what, backlog.shards.empty() ? kNever : allowed_at);
}

void SocietyStore::note_change(Alarm what, NpcId npc) {
  Backlog& backlog = backlog_of(what);
  const std::uint16_t shard = shard_of_[index(npc)];
  if (backlog.is_waiting[shard]) return;
  backlog.is_waiting[shard] = true;
  backlog.shards.push_back(shard);
  if (backlog.shards.size() == 1) set_timer(what);
}

void SocietyStore::write_next(Alarm what) {
  Backlog& backlog = backlog_of(what);
  const std::uint16_t shard = backlog.shards.front();
  backlog.shards.pop_front();
  backlog.is_waiting[shard] = false;
  backlog.paid_until = std::max(backlog.paid_until, context_.now());

  JsonWriter out;
  out.begin_object();
  bool has_any = false;
  for (const NpcId npc :
       std::ranges::equal_range(by_shard_, shard, {}, [&](NpcId id) { return shard_of_[index(id)]; })) {
    has_any |= (what == Alarm::ties ? write_ties : write_beliefs)(out, context_.town(), society_, npc);
    backlog.paid_until += ms_for_each_npc(what);
  }
  context_.records.save({std::string(what == Alarm::ties ? kind::kTies : kind::kBeliefs), std::to_string(shard),
                         has_any ? out.end_object().take() : ""},
                        false);
}

void SocietyStore::write_due(Alarm what) {
  write_next(what);
  set_timer(what);
}

void SocietyStore::write_all() {
  for (const Alarm what : {Alarm::ties, Alarm::beliefs}) {
    while (!backlog_of(what).shards.empty()) write_next(what);
    set_timer(what);
  }
}

void SocietyStore::carry_over(const SocietyStore& before) {
  backlogs_ = before.backlogs_;
  for (const Alarm what : {Alarm::ties, Alarm::beliefs}) {
    backlog_of(what).paid_until = 0;  // The clock may have gone back.
    set_timer(what);
  }
}

}  // namespace world_npc::executor
