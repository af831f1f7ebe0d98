#include <algorithm>
#include <deque>
#include <map>

#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "config/world_reader.h"
#include "planner/day_edit.h"

namespace world_npc::config {
namespace {

// A place that an NPC must be able to reach, which can be judged only once every range is known.
struct Need {
  NpcId npc{};
  LocationId place{};
  Json at;
};

bool entries_overlap(const RoutineEntry& a, const RoutineEntry& b) {
  const auto within_one_day = [](const RoutineEntry& entry) { return !entry.activity.time.empty(); };
  if (within_one_day(a) && within_one_day(b) && planner::overlap(a.activity.time, b.activity.time).empty())
    return false;
  for (int day = 0; a.when == b.when && day < 7; ++day) {
    for (const Stretch first : a.stretches_on(day)) {
      for (const Stretch second : b.stretches_on(day)) {
        if (!planner::overlap(first, second).empty()) return true;
      }
    }
  }
  return false;
}

class NpcReader {
 public:
  explicit NpcReader(WorldReader& reader) : reader_(reader), town_(reader.town), problems_(reader.problems) {}

  void read(const Json& json) {
    const std::size_t needs_before = needs_.size();
    auto [npc, maps] = parse(json);
    if (!npc.id.empty() && !town_.npc_ids.add(npc.id, next_id())) reader_.report_repeated(json.member("id"), "NPC");
    if (npc.is_placed()) return needs_.resize(needs_before);
    town_.npcs.push_back(std::move(npc));
    maps_.push_back(std::move(maps));
  }

  void finish() {
    assign_ranges(town_, maps_);
    for (const Need& need : needs_) check(town_.npc(need.npc), need);
  }

  Npc read_alone(const Json& json) {
    auto [npc, maps] = parse(json);
    if (npc.is_placed()) return std::move(npc);
    for (const Npc& other : npc.spot ? town_.npcs : SharedVector<Npc>()) {
      if (other.spot == npc.spot && other.id != npc.id) report_taken_spot(json.member("spot"), other.id);
    }
    assign_range(town_, npc, maps);
    for (const Need& need : needs_) check(npc, need);
    return std::move(npc);
  }

 private:
  [[nodiscard]] NpcId next_id() const { return id_at<NpcId>(town_.npcs.size()); }

  // The NPC has no home if that is unsound.
  std::pair<Npc, MapSet> parse(const Json& json) {
    JsonFields fields(json, "an NPC", problems_);
    fields.require({"name", "home"});
    Npc npc;
    npc.id = reader_.id(fields);
    npc.id_hash = stable_hash(npc.id);
    npc.name = reader_.name(fields);
    npc.speed = fields.number("speed", 0.1, 100'000).value_or(npc.speed);
    npc.radius = fields.number("radius", 0, 10'000).value_or(npc.radius);
    npc.stationary = fields.boolean("stationary").value_or(false);
    reader_.read_character(fields, npc);
    npc.present = fields.boolean("present").value_or(true);
    constexpr std::array<std::string_view, 2> kPlanning{"model", "routine"};
    npc.planning = fields.word<Planning>("planning", kPlanning).value_or(Planning::model);
    const auto home = need(fields.get("home"));
    const Json work = fields.get("work");
    npc.has_job = !work.is_bool() || work.boolean();
    if (npc.has_job) npc.work = need(work);
    npc.spot = read_spot(fields.get("spot"), home, npc.id);
    npc.authored = read_authored(reader_, fields, home);
    read_routine(fields.array("routine", kMaxRoutineEntries), npc);
    MapSet maps = read_maps(fields.array("maps", kMaxMaps));
    fields.check_keys();

    npc.home = home.value_or(kNo<LocationId>);
    return {std::move(npc), std::move(maps)};
  }

  std::optional<LocationId> need(const Json& id) {
    const auto place = reader_.location(id);
    if (place) needs_.push_back({next_id(), *place, id});
    return place;
  }

  MapSet read_maps(const Json& ids) {
    MapSet maps;
    for (const Json& id : ids) {
      if (const auto map = reader_.map(id)) maps.only.push_back(*map);
    }
    if (ids.exists() && ids.size() == 0) {
      problems_.error(ids, "missing", "\"maps\" allows the NPC nowhere",
                      "name a map, or leave \"maps\" out to allow all");
    }
    std::ranges::sort(maps.only);
    return maps;
  }

  std::optional<NodeId> read_spot(const Json& id, std::optional<LocationId> home, const std::string& npc_id) {
    const auto spot = reader_.node(id);
    if (!spot || !home) return std::nullopt;
    const Location& place = town_.location(*home);
    if (std::ranges::find(place.spots, *spot) == place.spots.end()) {
      problems_.error(id, "bad_spot", fmt::format("the spot {} is not at this NPC's home", in_quotes(id.text())),
                      fmt::format("add it to the nodes of {}", in_quotes(place.id)));
      return std::nullopt;
    }
    if (const auto [owner, fresh] = spot_owners_.emplace(*spot, npc_id); !fresh) report_taken_spot(id, owner->second);
    return spot;
  }

  void report_taken_spot(const Json& id, std::string_view owner) {
    problems_.error(id, "bad_spot",
                    fmt::format("the spot {} is already kept for {}", in_quotes(id.text()), in_quotes(owner)),
                    "give each NPC a node of its own");
  }

  std::uint8_t read_days(const Json& days) {
    if (!days.exists()) return RoutineEntry::kEveryDay;
    constexpr std::array<std::string_view, 7> kInFull{"monday", "tuesday",  "wednesday", "thursday",
                                                      "friday", "saturday", "sunday"};
    unsigned bits = 0;
    for (const Json& day : days) {
      const bool in_full = trim(day.text()).size() > 5;
      if (const auto number = problems_.word(day, "days", in_full ? kInFull : kWeekdayNames)) bits |= 1U << *number;
    }
    return static_cast<std::uint8_t>(bits);
  }

  std::optional<RoutineEntry> read_entry(const Json& json) {
    JsonFields fields(json, "a routine entry", problems_);
    fields.require({"start", "end", "location", "kind"});
    const auto start = reader_.minute(fields.get("start"), "start");
    const auto end = reader_.minute(fields.get("end"), "end");
    const auto place = need(fields.get("location"));
    const auto kind = fields.word<ActivityKind>("kind", kActivityKindNames).value_or(ActivityKind::rest);
    Label title = reader_.label(fields.text("title", kMaxTitleCharacters).value_or(""));
    if (title.empty()) title = town_.plain_title(kind);
    RoutineEntry entry{.activity = {{}, place.value_or(LocationId{}), kind, std::move(title)},
                       .days = read_days(fields.array("days", 7)),
                       .fixed = fields.boolean("fixed").value_or(false),
                       .when = reader_.label(ascii_lower(fields.text("when", kMaxNameCharacters).value_or("")))};
    fields.check_keys();
    if (!start || !end) return std::nullopt;
    entry.activity.time = {*start % kMinutesPerDay, *end == 0 ? kMinutesPerDay : *end};
    if (entry.activity.time.start != entry.activity.time.end) return entry;
    problems_.error(json, "bad_time", "a routine entry starts when it ends",
                    R"(for a whole day, write "00:00" and "24:00")");
    return std::nullopt;
  }

  void read_routine(const Json& routine, Npc& npc) {
    npc.routine.reserve(routine.size());
    for (const Json& json : routine) {
      auto entry = read_entry(json);
      if (!entry) continue;
      const auto earlier = std::ranges::find_if(npc.routine, [&](const auto& e) { return entries_overlap(e, *entry); });
      if (earlier != npc.routine.end()) {
        problems_.error(
            json, "overlap",
            fmt::format("this routine entry overlaps the one from {} to {}",
                        format_minute(earlier->activity.time.start), format_minute(earlier->activity.time.end)),
            R"(change the times, or set them apart with "days" or "when")");
      }
      npc.routine.push_back(std::move(*entry));
    }
  }

  void check(const Npc& npc, const Need& need) {
    if (can_reach(town_, npc, need.place)) return;
    const Location& place = town_.location(need.place);
    std::string hint = "join each of its nodes to the NPC's home with edges or portals, on maps that the NPC may enter";
    if (npc.stationary && need.place != npc.home) {
      hint = "a stationary NPC never leaves home: name its home here";
    } else if (!town_.range_of(npc).maps.contains(place.map)) {
      hint = fmt::format("add {} to its \"maps\"", in_quotes(town_.graph.map(place.map).id));
    }
    problems_.error(need.at, "unreachable", fmt::format("{} cannot reach {}", in_quotes(npc.id), in_quotes(place.id)),
                    std::move(hint));
  }

  WorldReader& reader_;
  Town& town_;
  JsonProblems& problems_;
  std::vector<MapSet> maps_;
  std::deque<Need> needs_;
  std::map<NodeId, std::string> spot_owners_;
};

}  // namespace

Npc read_npc(WorldReader& reader, const Json& json) { return NpcReader(reader).read_alone(json); }

void read_npcs(WorldReader& reader, const Json& npcs) {
  reader.town.npc_ids.reserve(npcs.size());
  NpcReader npc_reader(reader);
  for (const Json& npc : npcs) npc_reader.read(npc);
  npc_reader.finish();
}

}  // namespace world_npc::config
