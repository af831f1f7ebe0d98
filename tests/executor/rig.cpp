#include "tests/executor/rig.h"

namespace world_npc::executor {

Rig::Rig(std::string_view start, Options options, std::shared_ptr<const Town> town)
    : options_(std::move(options)), towns_{town} {
  world = std::make_unique<World>(Start{std::move(town), options_, {}, moment(start).instant, moment(start).reading});
  run_for(0);
}

Moment Rig::moment(std::string_view time) const {
  return towns_.back()->zone.parse(time.size() > 8 ? std::string(time) : "2026-03-05T" + std::string(time)).value();
}

void Rig::run_for(WorldTime ms) {
  for (std::size_t step = 0; ms == 0 && world->is_updating(); ++step) {
    if (step == most_update_steps) return drain();
    world->advance(world->now(), 1);
  }
  const WorldTime until = world->now() + ms;
  while (!world->advance(until, 7)) drain();
  drain();
  follower_.check_against(*world);
}

void Rig::restart(const std::shared_ptr<const Town>& town, WorldTime down_ms) {
  apply(SaveClock{.is_last = true});
  crash(town, down_ms);
}

void Rig::crash(const std::shared_ptr<const Town>& town, WorldTime down_ms) {
  Start start{town ? town : world->town(), options_, {}, world->now() + down_ms};
  for (const auto& entry : disk_) start.stored.push_back(entry.second);
  world = std::make_unique<World>(std::move(start));
  follower_.reconnect();
  run_for(0);
}

void Rig::drain() {
  Output output;
  world->take_output(output);
  towns_.insert(towns_.begin(), output.retired_towns.begin(), output.retired_towns.end());
  if (towns_.back() != world->town()) towns_.push_back(world->town());
  for (const Record& record : output.writes) disk_[{record.kind, record.key}] = record;
  std::erase_if(disk_, [](const auto& entry) { return entry.second.value.empty(); });
  undo.insert(undo.end(), output.undo.begin(), output.undo.end());
  encounter_jobs.insert(encounter_jobs.end(), output.encounter_jobs.begin(), output.encounter_jobs.end());
  for (const Event& event : output.events) follower_.follow(events.emplace_back(event));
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
