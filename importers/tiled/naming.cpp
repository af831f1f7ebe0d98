#include "importers/tiled/naming.h"

#include "base/text.h"
#include "importers/tiled/shapes.h"
#include "language/words.h"

namespace world_npc::tiled {
namespace {

// Missing if there is none.
Json entry_of(const Entries& entries, std::string_view id) {
  const auto found = entries.find(std::string(trim(id)));
  return found == entries.end() ? Json() : found->second;
}

}  // namespace

Entries by_id(const Json& list) {
  Entries entries;
  for (const Json& entry : list) entries.emplace(trim(entry.member("id").text()), entry);
  return entries;
}

Naming::Naming(const Json& world)
    : old_maps(by_id(world.member("maps"))),
      old_places(by_id(world.member("locations"))),
      old_npcs(by_id(world.member("npcs"))) {}

bool Naming::has_npc(const Mark& npc) const {
  std::string id = npc.chosen_id();
  const Claim claim{.id = &id, .name = npc.name, .is_same = [](const Json&) { return false; }};
  if (id.empty()) Ids(old_npcs).assign({&claim, 1});
  return old_npcs.contains(id);
}

std::vector<std::string> Naming::name_maps(std::span<const TiledMap> maps) const {
  std::vector<std::string> ids(maps.size());
  std::vector<Claim> claims;
  for (const TiledMap& map : maps) {
    // A file of the entry's own name is what the entry came from.
    const auto is_same = [&map](const Json& entry) {
      std::filesystem::path other(map.file);
      other.replace_filename(entry.member("name").string() + other.extension().string());
      std::error_code unknown;
      return !std::filesystem::exists(other, unknown);
    };
    claims.push_back({.id = &ids[claims.size()], .name = map.name, .is_same = is_same});
  }
  Ids(old_maps).assign(claims);
  return ids;
}

bool Naming::is_on(const Sheet& sheet, const Json& place) const {
  return entry_of(old_nodes_.at(sheet.id), place.member("nodes").at(0).text()).exists();
}

Claim Naming::claim_of(Mark& mark, const Sheet& sheet) const {
  Claim claim{.id = &mark.id, .name = mark.name, .rank = static_cast<double>(mark.object)};
  claim.is_same = [this, &sheet, &mark](const Json& entry) {
    if (mark.kind != Mark::Kind::npc) return is_on(sheet, entry);
    const Json home = entry_of(old_places, entry.member("home").text());
    const std::string& named = mark.property("home");
    return is_on(sheet, home) ||
           (!named.empty() && (named == home.member("id").text() || is_same_name(named, home.member("name").text())));
  };
  if (mark.kind == Mark::Kind::place) claim.prefix = "loc_";
  if (mark.kind == Mark::Kind::door) {
    claim.prefix = sheet.id + "_door_";
    // A node has no name, so it stays with the nearest door.
    if (const Json node = entry_of(old_nodes_.at(sheet.id), claim.prefix + slug(mark.name)); node.exists())
      claim.rank = distance(middle_of(mark.outline), {node.member("x").number(), node.member("y").number()});
  }
  return claim;
}

void Naming::name_kind(Sheets& sheets, Mark::Kind kind, Ids& ids) const {
  std::vector<Claim> claims;
  for (Sheet& sheet : sheets) {
    for (Mark& mark : sheet.marks) {
      if (mark.kind != kind) continue;
      mark.id = mark.chosen_id();
      if (mark.id.empty()) {
        claims.push_back(claim_of(mark, sheet));
      } else {
        ids.reserve(mark.id);
      }
    }
  }
  ids.assign(claims);
}

void Naming::name_homes(const Sheets& sheets, Ids& places) {
  std::map<std::string, std::string> marked;  // By folded name.
  for (const Sheet& sheet : sheets) {
    for (const Mark& mark : sheet.marks) {
      if (mark.kind == Mark::Kind::place) marked.emplace(language::fold(mark.name), mark.id);
    }
  }
  const Properties properties({{"tags", {"private"}}, {"spots", {"1"}}});
  std::vector<Claim> claims;
  for (const Sheet& sheet : sheets) {
    for (const Mark& npc : sheet.marks) {
      if (npc.kind != Mark::Kind::npc) continue;
      Mark& home = homes_[npc.id] = {
          .name = npc.name + "'s home", .outline = npc.outline, .properties = properties, .object = npc.object};
      const auto place = marked.find(language::fold(home.name));
      if (place != marked.end()) {
        home.id = place->second;
      } else {
        claims.push_back(claim_of(home, sheet));
      }
    }
  }
  places.assign(claims);
}

void Naming::name_marks(Sheets& sheets) {
  Entries all_nodes;
  for (const Sheet& sheet : sheets) {
    const Entries& nodes = old_nodes_[sheet.id] = by_id(entry_of(old_maps, sheet.id).member("nodes"));
    all_nodes.insert(nodes.begin(), nodes.end());
  }
  Ids doors(all_nodes);
  Ids npcs(old_npcs);
  Ids places(old_places);
  name_kind(sheets, Mark::Kind::door, doors);
  name_kind(sheets, Mark::Kind::npc, npcs);
  name_kind(sheets, Mark::Kind::place, places);
  name_homes(sheets, places);
}

}  // namespace world_npc::tiled
