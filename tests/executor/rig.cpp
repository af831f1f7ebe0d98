#include "tests/executor/rig.h"

#include "base/overloaded.h"

namespace world_npc::executor {

Rig::Rig(std::string_view start, Options options, std::shared_ptr<const Town> town) : options_(options), towns_{town} {
  world = std::make_unique<World>(Start{std::move(town), options, {}, moment(start).instant, moment(start).reading});
  run_for(0);
}

Moment Rig::moment(std::string_view time) const {
  return towns_.back()->zone.parse(time.size() > 8 ? std::string(time) : "2026-03-05T" + std::string(time)).value();
}

void Rig::run_for(WorldTime ms) {
  const WorldTime until = world->now() + ms;
  while (!world->advance(until, 7)) drain();
  drain();
  check_against_snapshots();
}

void Rig::restart(const std::shared_ptr<const Town>& town, WorldTime down_ms) {
  apply(SaveClock{});
  Start start{town ? town : world->town(), options_, {}, world->now() + down_ms};
  for (const auto& entry : disk_) start.stored.push_back(entry.second);
  world = std::make_unique<World>(std::move(start));
  tracks_.clear();
  run_for(0);
}

void Rig::drain() {
  Output output;
  world->take_output(output);
  if (towns_.back() != world->town()) towns_.push_back(world->town());
  for (const Record& record : output.writes) disk_[{record.kind, record.key}] = record;
  std::erase_if(disk_, [](const auto& entry) { return entry.second.value.empty(); });
  undo.insert(undo.end(), output.undo.begin(), output.undo.end());
  encounter_jobs.insert(encounter_jobs.end(), output.encounter_jobs.begin(), output.encounter_jobs.end());
  for (const Event& event : output.events) follow(events.emplace_back(event));
}

void Rig::follow(const Event& event) {
  EXPECT_GT(event.seq, std::exchange(seq_, event.seq));
  const Town& town = *event.town;
  const std::string& map_id = town.graph.map(event.map).id;
  const auto show = [&](const View& view) { tracks_[town.npc(view.npc).id] = {view.version, view.action, map_id}; };
  const auto started = [&](const ActionStarted& start) {
    Track& track = tracks_.at(town.npc(start.npc).id);
    if (start.version == track.version) return;  // Shown by npc_entered.
    EXPECT_FALSE(track.action);
    EXPECT_GT(start.version, track.version);
    EXPECT_EQ(std::tuple(start.action.started_at, event.at, map_id),
              std::tuple(track.ended_at, track.ended_at, track.map_id));
    EXPECT_LT(distance(start.action.position_at(event.at), track.ended), 1e-6);
    EXPECT_TRUE(start.action.ends_at > event.at || start.action.as<Transition>() != nullptr);
    track = {start.version, start.action, map_id};
  };
  const auto completed = [&](const ActionCompleted& end) {
    Track& track = tracks_.at(town.npc(end.npc).id);
    ASSERT_TRUE(track.action && track.version == end.version);
    EXPECT_TRUE(end.interrupted ? event.at < track.action->ends_at : event.at == track.action->ends_at);
    const auto* transition = track.action->as<Transition>();
    EXPECT_LT(distance(transition != nullptr ? transition->to : track.action->position_at(event.at), end.at), 1e-6);
    track = {track.version, std::nullopt, map_id, event.at, end.at};
  };
  const auto planned = [&](const PlanChanged& change) {
    int minute = 0;
    for (const Activity& a : change.plan->activities) {
      EXPECT_TRUE(a.time.start == std::exchange(minute, a.time.end) && !a.time.empty());
      EXPECT_TRUE(town.npc(change.npc).is_placed() || may_visit(town, town.npc(change.npc), a.location));
    }
    EXPECT_EQ(minute, kMinutesPerDay);
  };
  const auto snapshot = [&](const Snapshot& taken) {
    std::erase_if(tracks_, [&](const auto& entry) { return entry.second.map_id == map_id; });
    std::ranges::for_each(taken.npcs, show);
  };
  std::visit(
      Overloaded{started, completed, planned, snapshot, [&](const Entered& entered) { show(*entered.view); },
                 [&](const Left& left) { EXPECT_EQ(tracks_.erase(town.npc(left.npc).id), 1U); }, [](const auto&) {}},
      event.what);
}

void Rig::check_against_snapshots() {
  const Town& town = *world->town();
  std::size_t present = 0;
  for (std::size_t map = 0; map < town.graph.maps().size(); ++map) {
    const Event snapshot = world->snapshot(id_at<MapId>(map));
    for (const View& view : std::get<Snapshot>(snapshot.what).npcs) {
      const Track& track = tracks_.at(town.npc(view.npc).id);
      EXPECT_TRUE(track.action && track.version == view.version && track.map_id == town.graph.maps()[map].id);
      EXPECT_GT(view.action.ends_at, world->now());
      ++present;
    }
  }
  EXPECT_EQ(present, tracks_.size());
}

std::string Rig::doing(std::string_view npc_id) const {
  const View npc = view(npc_id);
  if (!npc.present) return "away";
  const auto* perform = npc.action.as<Perform>();
  if (perform == nullptr) return npc.action.as<Walk>() != nullptr ? "walk" : "transition";
  if (perform->kind == ActivityKind::talk) return "talk";
  return perform->location == kNo<LocationId> ? std::string(perform->title.view())
                                              : world->town()->location(perform->location).id;
}

Answer<ChatBrief> Rig::chat(const std::string& user_id, const std::string& npc_id, std::vector<std::string> topics) {
  const View npc = view(npc_id);
  EXPECT_TRUE(apply(PlaceResident{user_id, world->town()->graph.map(npc.map).id, npc.at}));
  return apply(BeginChat{npc_id, user_id, std::move(topics)});
}

std::map<std::string, PlanJob> Rig::take_jobs() {
  std::map<std::string, PlanJob> jobs;
  while (const auto job = apply(TakePlanJob{})) jobs[job->brief.town->npc(job->brief.npc).id] = *job;
  return jobs;
}

}  // namespace world_npc::executor
