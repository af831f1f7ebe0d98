#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/id_index.h"
#include "base/shared_vector.h"
#include "base/time_zone.h"
#include "language/strings.h"
#include "town/crowd_member.h"
#include "town/happening.h"
#include "town/ledger.h"
#include "town/npc.h"
#include "town/seasons.h"
#include "town/topics.h"
#include "worldgraph/graph.h"
#include "worldgraph/location.h"

namespace world_npc {

// The tags that a day without a routine is made from.
enum class Use : std::uint8_t { work, food, social, leisure };
inline constexpr std::array<std::string_view, 4> kUseTags{"work", "food", "social", "leisure"};

// What can be reached from some homes on some maps. NPCs who agree in both share one.
struct Range {
  MapSet maps;
  std::vector<std::uint32_t> islands;  // Sorted.
  std::vector<LocationId> places;      // Those not private, sorted.
  std::array<std::vector<LocationId>, kUseTags.size()> places_for;
  std::vector<NpcId> keepers;  // Stationary NPCs at those places.
  std::uint32_t callers = 0;   // How many of its NPCs take turns to call on them.
};

struct ClockSetup {
  double day_length_minutes = kMinutesPerDay;
  std::optional<CalendarTime> start;
};

// An NPC that the game has added, changed or removed.
struct NpcEdit {
  std::string id;
  std::string json;  // As in a world file. Empty for a removal.
};

// The text of every file that a town was read from.
struct WorldFiles {
  std::string main;
  std::map<std::string, std::string, std::less<>> texts;  // By path from the world's folder.
  std::vector<NpcEdit> edits;                             // Made since, in order.
};

class Directory;

namespace conditions {
class Vocabulary;
}

// A checked world file. Read-only once loaded, so any thread may share it. An edit makes a copy, which shares all that
// is large with the original, and in which every id means the same.
struct Town : std::enable_shared_from_this<Town> {
  std::string id;
  std::string name;
  Language language;
  language::Strings strings = *language::Strings::built_in({});  // The language's or else English, and the world's own.
  TimeZone zone;
  std::optional<ClockSetup> clock;
  double interact_radius = 150;
  bool private_speech = false;
  std::string setting;  // The author's words for every prompt: where and when this is,
  std::string tone;     // and how its people speak.
  std::vector<std::string> emotions{"neutral", "happy", "sad", "angry", "afraid", "surprised"};
  std::vector<StockLine> lines;
  std::vector<SmallTalk> small_talk;
  bool has_line_conditions = false;  // Whether any stock line has a `when`.

  Graph graph;
  SharedVector<Location> locations;
  IdIndex<LocationId> location_ids;
  bool has_wandering = false;  // It spares each action a look at its location.
  Topics topics;
  SharedVector<Npc> npcs;
  IdIndex<NpcId> npc_ids;
  std::map<std::string, NpcId, std::less<>>
      removed_npcs;                   // These keep their places in `npcs`, and have left `npc_ids`.
  SharedVector<CrowdMember> members;  // By map.
  IdIndex<NpcId> member_ids;
  SharedVector<Range> ranges;
  std::vector<Lore> lore;
  language::Phrases lore_keywords;
  std::vector<Season> seasons;
  std::vector<CalendarEvent> events;
  std::vector<Happening> happenings;
  std::vector<Act> acts;            // The built-in ones first, in their order.
  conditions::DeclaredFlags flags;  // Each resident's: the world file's and its dialogs'.
  conditions::DeclaredFlags world_flags;
  std::map<MapId, std::shared_ptr<const dream::Scene>> scenes;
  Account opening_account;                  // Each resident's.
  std::shared_ptr<const WorldFiles> files;  // Null unless they were kept for a recording.

  // What an edit needs.
  std::string origin;                  // The name that it was loaded by, if any.
  std::shared_ptr<const Town> edited;  // The town as its files have it. Null if this is that.
  std::shared_ptr<const conditions::Vocabulary> words;
  std::vector<double> clear_radii;  // For each map, the footprint that its lanes are known to have room for.

  // It lasts as long as this town does, and is the same for every edit of it.
  [[nodiscard]] const Town& unedited() const { return edited ? *edited : *this; }
  [[nodiscard]] std::size_t npc_count() const { return npcs.size() - removed_npcs.size(); }

  [[nodiscard]] const Location& location(LocationId which) const { return locations[index(which)]; }
  [[nodiscard]] const Npc& npc(NpcId which) const { return npcs[index(which)]; }
  [[nodiscard]] const CrowdMember& member(NpcId which) const { return members[member_index(which)]; }
  // For the id in a view or an action's event, which may be a member's.
  [[nodiscard]] const std::string& id_of(NpcId which) const {
    return is_member(which) ? member(which).id : npc(which).id;
  }
  [[nodiscard]] const Range& range_of(const Npc& who) const { return ranges[who.range]; }
  [[nodiscard]] const Label& plain_title(ActivityKind kind) const {
    return strings[id_at<language::Text>(index(kind))];
  }
  // For a resident whose presence has this tag, which may be empty.
  [[nodiscard]] Language language_for(std::string_view tag) const { return tag.empty() ? language : Language(tag); }
  // Made at the first call, which in a large town takes seconds: never make that under the world's lock.
  [[nodiscard]] const Directory& directory() const;

 private:
  // A copy of the town begins with none.
  struct LazyDirectory {
    LazyDirectory() = default;
    LazyDirectory(const LazyDirectory& /*other*/) {}

    std::once_flag is_made;
    std::shared_ptr<const Directory> made;
  };

  mutable LazyDirectory directory_;
};

// What others call it: its `shortName`, or else the given name of a "Given Family".
[[nodiscard]] std::string_view short_name(const Town& town, const Npc& npc);

// Gives each NPC its range. `maps` has an entry for each NPC.
void assign_ranges(Town& town, std::span<const MapSet> maps);

// The same for one NPC that an edit brings. It is not yet in the town.
void assign_range(Town& town, Npc& npc, const MapSet& maps);

// Puts the NPC in the place of the one that has or had its id, or else after the others.
NpcId put_npc(Town& town, Npc npc);
void remove_npc(Town& town, NpcId id);

// Whether every spot of the place is within the NPC's range. A stationary NPC reaches only home.
[[nodiscard]] bool can_reach(const Town& town, const Npc& npc, LocationId place);

// What every one of `knowers` knows, among the lore whose keywords are in the text.
[[nodiscard]] std::vector<const Lore*> lore_in(const Town& town, std::string_view text, std::span<const NpcId> knowers);

// Whether it is at home only because nothing was planned.
[[nodiscard]] inline bool is_a_gap(const Town& town, const Npc& npc, const Activity& activity) {
  return activity.location == npc.home && activity.kind == ActivityKind::rest &&
         activity.title == town.strings[language::Text::title_at_home];
}

// Its home, its work and what its routine names, without repeats.
[[nodiscard]] std::vector<LocationId> own_places(const Npc& npc);

// Whether a plan may send it there: the place is within reach, and public or its own.
[[nodiscard]] bool may_visit(const Town& town, const Npc& npc, LocationId place);

}  // namespace world_npc
