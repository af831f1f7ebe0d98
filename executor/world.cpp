#include "executor/world.h"

#include <fmt/format.h>

#include "executor/state/lookahead.h"
#include "executor/state/world_state.h"

namespace world_npc::executor {

World::World(Start start)
    : state_(std::make_unique<WorldState>(start, SavedClock::find_in(start.stored).value_or(SavedClock{}))) {}

World::~World() = default;

Systems& World::systems() const { return **state_; }

void World::fire() {
  Systems& systems = this->systems();
  const Timers::Due timer = systems.context.timers.pop();
  if (timer.alarm == Alarm::action) lookahead(systems);
  ++timers_fired_;
  if (timer.at > now()) systems.context.move_to(timer.at);
  switch (timer.alarm) {
    case Alarm::update: return systems.update.step();
    case Alarm::notices: return systems.notices.expire();
    case Alarm::sweep: return systems.sweep.step();
    case Alarm::scenes: return systems.scenes.wake();
    case Alarm::crowds: return systems.crowds.wake();
    case Alarm::dialogs: return systems.dialogs.lapse();
    case Alarm::holds: return systems.game_holds.lapse();
    case Alarm::promises:
      if (const auto npc = systems.promises.wake()) systems.dialogs.close_unheld(*npc);
      return;
    case Alarm::happenings: return systems.happenings.expire();
    case Alarm::invitations:
      if (const NpcId npc = systems.happenings.take_invited();
          systems.motion.body(npc).present && !systems.controller.keep_up_to_date(npc))
        systems.controller.apply_news(npc);
      return;
    case Alarm::beliefs:
    case Alarm::ties: return systems.society_store.write_due(timer.alarm);
    case Alarm::errand: systems.steering.wake(timer.npc); return systems.dialogs.close_unheld(timer.npc);
    case Alarm::action: return systems.controller.action_ended(timer.npc);
    case Alarm::revision: return systems.requests.want_revision(timer.npc);
    case Alarm::encounter: return systems.encounters.offer(timer.npc);
    case Alarm::program: return systems.programs.wake(timer.npc);
  }
}

bool World::advance(WorldTime until, std::size_t max_steps) {
  Systems& systems = this->systems();
  const auto jobs = [&] {
    return systems.context.output.encounter_jobs.size() + (systems.is_sweeping() ? 0 : systems.requests.queued());
  };
  const std::size_t jobs_before = jobs();
  for (std::size_t step = 0; next_due() <= until; ++step) {
    if (step == max_steps) return false;
    fire();
    if (jobs() > jobs_before) return false;
  }
  if (until > now()) systems.context.move_to(until);
  return true;
}

WorldTime World::next_due() { return systems().context.timers.next_at(); }

bool World::is_updating() const { return systems().update.under_way(); }

std::function<std::shared_ptr<Groundwork>(const std::shared_ptr<const Town>&)> World::groundwork_maker() const {
  return [before = town(), options = systems().context.options](const std::shared_ptr<const Town>& after) {
    return std::make_shared<Groundwork>(before, after, options);
  };
}

void World::offer(std::shared_ptr<Groundwork> groundwork) { state_->groundwork = std::move(groundwork); }

void World::take_output(Output& output) { state_->take_output(output); }

const std::shared_ptr<const Town>& World::town() const { return systems().context.shared_town; }
const std::string& World::id() const { return systems().context.world_id(); }
WorldTime World::now() const { return systems().context.now(); }
const Calendar& World::calendar() const { return systems().context.calendar(); }
WorldTime World::expected(CalendarTime time) const { return systems().context.expected(time); }
Pace World::pace() const { return state_->pace(); }

std::uint64_t World::seq() const { return systems().context.seq(); }

const Record* World::record(std::string_view kind, std::string_view key) const {
  return systems().context.records.find(kind, key);
}

Answer<NpcId> World::find_npc(std::string_view id) const { return state_->find_npc(id); }
Answer<MapId> World::find_map(std::string_view id) const { return look_up(town()->graph.map_ids(), id, "map"); }
View World::view(NpcId npc) const { return is_member(npc) ? systems().crowds.view(npc) : systems().motion.view(npc); }
std::string_view World::fallback_reason(NpcId npc) const { return systems().requests.fallback_reason(npc); }
Event World::snapshot(MapId map) const { return {seq(), now(), town().get(), map, systems().snapshot(map, pace())}; }
const Resident* World::resident(std::string_view user_id) const { return systems().residents.find(user_id); }
Answer<NpcId> World::gate(std::string_view npc_id, std::string_view user_id) const {
  return systems().interactions.gate(npc_id, user_id);
}
Holdings World::holdings(const std::string& user_id) const {
  Holdings held = systems().resident_records.all(user_id);
  systems().scenes.report(user_id, held);
  return held;
}
std::vector<Record> World::records(std::string_view kind) const {
  std::vector<Record> all;
  for (const auto& entry : systems().context.records.all(kind)) all.push_back(entry.second);
  return all;
}

// A task's key is its map's id, a line break and its owner. Only a few maps have any.
bool World::needs_records_of(const std::string& user_id) const {
  if (!promises_to(user_id).empty() || !systems().errands.for_resident(user_id).empty()) return true;
  const RecordCache::Records& tasks = systems().context.records.all(kind::kTask);
  for (auto task = tasks.begin(); task != tasks.end();) {
    const std::string map_id = task->first.substr(0, task->first.find('\n'));
    if (tasks.contains(fmt::format("{}\n{}", map_id, user_id))) return true;
    task = tasks.lower_bound(map_id + "\v");
  }
  return false;
}

ChatBrief World::chat_brief(NpcId npc, const std::string& user_id) const { return systems().minds.brief(npc, user_id); }
Regard World::regard(std::string_view npc_id, const std::string& user_id) const {
  const auto npc = town()->npc_ids.find(npc_id);
  return npc ? systems().minds.regard(*npc, user_id) : Regard();
}
int World::liking(NpcId npc, const std::string& user_id) const { return systems().standings.liking(npc, user_id); }
std::vector<Standing> World::standings(const std::string& user_id) const { return systems().standings.all(user_id); }
MindView World::mind(NpcId npc) const { return systems().outlooks.mind(npc); }
std::vector<std::shared_ptr<const Happening>> World::happenings() const { return systems().happenings.all(); }
Answer<HappeningView> World::happening(std::string_view id) const {
  return systems().happenings.find(id).map(
      [&](const society::Story* story) { return systems().outlooks.view(*story); });
}
const Year& World::year() const { return systems().gatherings.year(); }
std::vector<Promise> World::promises_by(NpcId npc) const { return systems().promises.by(npc); }
std::vector<Promise> World::promises_to(const std::string& user_id) const { return systems().promises.to(user_id); }
conditions::Flags World::world_flags() const { return systems().outlooks.world_flags(); }

SceneView World::scene(MapId map) const { return systems().scenes.view(map); }
EconomyView World::economy(MapId map) const { return systems().scenes.economy(map); }
bool World::runs_programs() const { return !systems().programs.empty(); }
std::map<std::string, Polygon> World::blocks(MapId map) const { return systems().blocks.on(map); }
std::vector<Notice> World::notices() const { return systems().notices.all(); }

std::vector<PastEncounter> World::encounters() const {
  return {systems().encounters.latest().rbegin(), systems().encounters.latest().rend()};
}

Census World::census() const {
  const Systems& systems = this->systems();
  return {systems.residents.count(),
          systems.schedules.count(Source::model),
          systems.schedules.count(Source::fallback),
          systems.requests.queued(),
          systems.requests.asked(),
          systems.requests.deferred(),
          systems.encounters.pending(),
          systems.schedules.count(Source::program),
          systems.requests.first_plans_wanted(),
          systems.schedules.reused_count()};
}

}  // namespace world_npc::executor
