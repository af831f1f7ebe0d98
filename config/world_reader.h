#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json_fields.h"
#include "config/authored_files.h"
#include "language/placeholders.h"
#include "town/conditions/json_reader.h"
#include "town/town.h"

// What the parts of the world file's reader share. Private to config/.
namespace world_npc::config {

inline constexpr std::size_t kMaxMaps = 10'000;
inline constexpr std::size_t kMaxNodesPerMap = 1'000'000;
inline constexpr std::size_t kMaxEdgesPerMap = 4'000'000;
inline constexpr std::size_t kMaxPortals = 100'000;
inline constexpr std::size_t kMaxLocations = 200'000;
inline constexpr std::size_t kMaxSpots = 1024;
inline constexpr std::size_t kMaxNpcs = 1'000'000;
inline constexpr std::size_t kMaxRoutineEntries = 256;
inline constexpr std::size_t kMaxListItems = 256;  // Tags, keywords and stock lines.
inline constexpr std::size_t kMaxNameCharacters = 120;
using language::kMaxLineCharacters;
inline constexpr std::size_t kMaxProseCharacters = 2000;
inline constexpr std::size_t kMaxMetaBytes = 16'384;

// Builds a town from as much of a file as is sound, so that one mistake hides no other.
class WorldReader {
 public:
  WorldReader(Town& building, JsonProblems& found, AuthoredFiles& beside)
      : town(building), problems(found), files(beside), words(town.words ? *town.words : conditions::Vocabulary()) {
    words.has_location = [this](std::string_view id) { return town.location_ids.find(id).has_value(); };
  }

  // Each resolves a reference, and reports one that names nothing.
  std::optional<MapId> map(const Json& id);
  std::optional<NodeId> node(const Json& id);
  std::optional<LocationId> location(const Json& id);
  std::optional<NpcId> npc(const Json& id);

  // The object's "id", or its "name" on one line. Empty if it is unsound.
  std::string id(JsonFields& fields);
  std::string name(JsonFields& fields);
  std::optional<int> minute(const Json& value, std::string_view key);
  std::string meta(JsonFields& fields);
  // Its role, personality, lines, meta and mind.
  void read_character(JsonFields& fields, Npc& npc);
  // Equal titles share their storage, which keeps a large town's plans in the processor's cache.
  Label label(std::string_view text);

  void report_repeated(const Json& at, std::string_view what);
  // References to this location are no mistake of their own, though it could not be built.
  void excuse_location(std::string id) { excused_locations_.emplace(std::move(id), true); }

  Town& town;
  JsonProblems& problems;
  AuthoredFiles& files;
  conditions::Vocabulary words;  // With the names that the world declares.
  conditions::JsonReader statements{words, problems};
  // Each mind's "relations", which can be read only once every NPC is known.
  std::vector<std::pair<std::shared_ptr<Mind>, Json>> unread_relations;

 private:
  template <class Id>
  std::optional<Id> resolve(const Json& id, const IdIndex<Id>& known, std::string_view what);

  StringMap<bool> excused_locations_;
  StringMap<Label> labels_;
};

// In the order in which they run.
void read_maps(WorldReader& reader, const Json& maps, const Json& portals);
void read_locations(WorldReader& reader, const Json& locations);
void read_topics(WorldReader& reader, const Json& topics);
void read_seasons(WorldReader& reader, JsonFields& calendar);
void read_acts_and_flags(WorldReader& reader, JsonFields& world);
void read_npcs(WorldReader& reader, const Json& npcs);
void check_clearance(WorldReader& reader, const Json& maps);
void read_placements(WorldReader& reader, const Json& maps);
void read_relations_and_lore(WorldReader& reader, const Json& lore);
void read_small_talk(WorldReader& reader, const Json& array);
void read_events_and_happenings(WorldReader& reader, JsonFields& calendar, JsonFields& world);
void read_opening_account(WorldReader& reader, const Json& json);

// For an edit: one NPC with its range, which is not put in the town. Its relations are left unread.
Npc read_npc(WorldReader& reader, const Json& json);
void read_relations(WorldReader& reader);

// The world's "lines", or an NPC's.
std::vector<StockLine> read_stock_lines(WorldReader& reader, const Json& object);

// Its short name, secrets and acts. The NPC's `stationary` and `home` have been read.
void read_mind(WorldReader& reader, JsonFields& fields, Npc& npc);

// A map's "scene", and an NPC's "dialog" or "behavior".
void read_scene(WorldReader& reader, JsonFields& fields, MapId map);
std::shared_ptr<const Authored> read_authored(WorldReader& reader, JsonFields& fields, std::optional<LocationId> home);

// Makes NPCs of those that the map's scene places. Gives the ids that were already taken.
std::vector<std::string> add_placements(Town& town, MapId map);
// Lists every scene's crowd, once the NPCs have their ids.
void add_members(Town& town);
// Takes the opening balance from the first scene with an economy.
void open_accounts_by_scene(Town& town);

}  // namespace world_npc::config
