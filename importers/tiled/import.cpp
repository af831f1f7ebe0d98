#include "importers/tiled/import.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json_fields.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "importers/json_editor.h"
#include "importers/tiled/doors.h"
#include "importers/tiled/naming.h"
#include "importers/tiled/shapes.h"
#include "language/words.h"
#include "town/npc.h"

namespace world_npc::tiled {
namespace {

using importers::json_list;
using importers::json_text;
using Texts = std::vector<std::string>;

Texts split(std::string_view text, std::string_view separators) {
  Texts parts;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find_first_of(separators), text.size());
    if (!trim(text.substr(0, end)).empty()) parts.emplace_back(trim(text.substr(0, end)));
  }
  return parts;
}

class Importer {
 public:
  Importer(const std::string& text, const Json& world, std::optional<double> radius, Diagnostics& problems)
      : editor_(text), world_(world), chosen_radius_(radius), problems_(problems), naming_(world) {}

  std::optional<std::string> run(std::span<const TiledMap> maps) {
    const double radius = chosen_radius_.value_or(widest_npc(maps));
    const Texts ids = naming_.name_maps(maps);
    for (const TiledMap& map : maps) {
      if (std::ranges::any_of(sheets_, [&](const Sheet& other) { return is_same_name(other.map.name, map.name); }))
        report(Severity::error, map, "another map has the same name", "a map's id is its file's name: rename one");
      const Sheet& sheet = sheets_.emplace_back(map, ids[sheets_.size()], radius);
      if (sheet.floor.largest_island() == 0)
        report(Severity::error, map, "there is nowhere to stand", "check --walls, or give a smaller --radius");
      if (2 * radius > std::min(map.tile.x, map.tile.y)) {
        report(Severity::warning, map,
               fmt::format("NPCs are {} pixels wide, so a gap of one tile is closed to them", 2 * radius),
               "if they should fit through, give a smaller --radius");
      }
    }
    if (has_errors(problems_)) return std::nullopt;
    for (Sheet& sheet : sheets_) sort_marks(sheet);
    naming_.name_marks(sheets_);
    for (const Sheet& sheet : sheets_) {
      for (const Mark& mark : sheet.marks) marked_.emplace(mark.kind, mark.id);
    }
    for (Sheet& sheet : sheets_) add_npcs(sheet);
    for (Sheet& sheet : sheets_) keep_nodes(sheet);
    for (Sheet& sheet : sheets_) add_places(sheet);
    for (Sheet& sheet : sheets_) add_portals(sheet);
    for (Sheet& sheet : sheets_) write_map(sheet);
    for (const auto& [key, items] : added_) editor_.append(world_, key, items);
    return has_errors(problems_) ? std::nullopt : std::optional(editor_.result());
  }

 private:
  void report(Severity severity, const TiledMap& map, std::string message, std::string hint, int line = 0) {
    problems_.push_back({.severity = severity,
                         .code = "tiled",
                         .file = map.file,
                         .line = line,
                         .message = std::move(message),
                         .hint = std::move(hint)});
  }

  [[nodiscard]] double widest_npc(std::span<const TiledMap> maps) const {
    std::vector<double> radii;
    radii.reserve(naming_.old_npcs.size());
    for (const auto& entry : naming_.old_npcs)
      radii.push_back(parse_number(entry.second.member("radius").dump()).value_or(Npc().radius));
    for (const TiledMap& map : maps) {
      for (const Mark& mark : map.marks) {
        if (mark.kind != Mark::Kind::npc || naming_.has_npc(mark)) continue;
        radii.push_back(parse_number(mark.property("radius")).value_or(Npc().radius));
      }
    }
    return radii.empty() ? Npc().radius : std::ranges::max(radii);
  }

  // Other games use these classes too, so a mark that makes no sense here is left out, not an error.
  void sort_marks(Sheet& sheet) {
    for (const Mark& mark : sheet.map.marks) {
      const auto leave_out = [&](std::string_view why, std::string hint) {
        report(Severity::warning, sheet.map,
               fmt::format("the mark {} at [{}, {}] is left out: {}", in_quotes(mark.name), mark.outline[0].x,
                           mark.outline[0].y, why),
               std::move(hint), mark.line);
      };
      // Doors on different maps share a name, and marks with ids of their own may.
      const std::string scope = mark.kind == Mark::Kind::door ? sheet.id : mark.chosen_id();
      if (mark.name.empty()) {
        leave_out("it has no name", "name the object");
      } else if (sheet.floor.spots_in(mark.outline, 1).empty()) {
        leave_out("there is no room to stand near it", "move it onto open ground");
      } else if (!seen_.emplace(mark.kind, scope, mark.chosen_id().empty() ? language::fold(mark.name) : "").second) {
        leave_out("another has the same name", "rename one");
      } else {
        sheet.marks.push_back(mark);
      }
    }
  }

  // The place that an NPC's property gives: as an object, a name or an id. Empty if it is not set.
  std::string place_id(const Mark& npc, std::string_view key, const Sheet& home_sheet) {
    const Property& named = npc.properties[key];
    if (named.object != 0) {
      if (const Mark* place = home_sheet.linked(named, Mark::Kind::place)) return place->id;
      report(Severity::error, home_sheet.map,
             fmt::format("the {} of {} is object {}, which is no place", key, in_quotes(npc.name), named.object),
             R"(point it at a named object of the class "place")", npc.line);
    }
    if (named.text.empty()) return {};
    for (const Sheet& sheet : sheets_) {
      for (const Mark& mark : sheet.marks) {
        if (mark.kind == Mark::Kind::place && is_same_name(mark.name, named.text)) return mark.id;
      }
    }
    for (const auto& [id, place] : naming_.old_places) {
      if (is_same_name(place.member("name").text(), named.text)) return id;
    }
    return named.text;
  }

  // The place that it names or stands in, or else a new one of its own.
  std::string home_of(const Mark& npc, Sheet& sheet) {
    if (std::string named = place_id(npc, "home", sheet); !named.empty()) return named;
    for (const Mark& place : sheet.marks) {
      if (place.kind == Mark::Kind::place && polygon_contains(place.outline, middle_of(npc.outline))) return place.id;
    }
    const Mark& home = naming_.own_home(npc);
    if (marked_.emplace(Mark::Kind::place, home.id).second) sheet.marks.push_back(home);
    return home.id;
  }

  void add_npcs(Sheet& sheet) {
    for (const Mark& mark : std::deque(sheet.marks)) {
      if (mark.kind != Mark::Kind::npc) continue;
      const auto old = naming_.old_npcs.find(mark.id);
      if (old != naming_.old_npcs.end()) {
        // A home that was made for it follows the mark.
        if (old->second.member("home").text() == naming_.own_home(mark).id) home_of(mark, sheet);
        continue;
      }
      std::string npc = fmt::format(R"({{"id": {}, "name": {}, "home": {})", json_text(mark.id), json_text(mark.name),
                                    json_text(home_of(mark, sheet)));
      for (const std::string_view key : {"work", "role", "personality", "stationary", "speed", "radius"}) {
        std::string value = key == "work" ? place_id(mark, key, sheet) : mark.property(key);
        if (key == "radius" && value.empty() && chosen_radius_) value = fmt::to_string(*chosen_radius_);
        const bool is_literal = (key == "stationary" || key == "speed" || key == "radius") && Json::parse(value);
        if (!value.empty()) npc += fmt::format(R"(, "{}": {})", key, is_literal ? value : json_text(value));
      }
      added_["npcs"].push_back(npc + "}");
    }
  }

  [[nodiscard]] std::set<std::string> kept_spots() const {
    std::set<std::string> spots;
    for (const auto& entry : naming_.old_npcs) spots.insert(entry.second.member("spot").string());
    return spots;
  }

  void keep_nodes(Sheet& sheet) {
    std::set<std::string> named = kept_spots();
    for (const Json& portal : world_.member("portals"))
      named.insert({portal.member("from").string(), portal.member("to").string()});
    for (const auto& [id, place] : naming_.old_places) {
      if (marked_.contains({Mark::Kind::place, id})) continue;
      for (const Json& node : place.member("nodes")) named.insert(node.string());
    }
    const auto old_map = naming_.old_maps.find(sheet.id);
    for (const auto& [id, node] : by_id(old_map != naming_.old_maps.end() ? old_map->second.member("nodes") : Json())) {
      if (!named.contains(id) || marked_.contains({Mark::Kind::door, id})) continue;
      const Point was{node.member("x").number(), node.member("y").number()};
      const auto now = sheet.lanes.keep_node(id, was);
      if (!now)
        report(Severity::error, sheet.map,
               fmt::format("the world uses the node {}, which is now deep in a wall", in_quotes(id)),
               "move or remove it in world.json");
      if (now && *now != was)
        report(Severity::warning, sheet.map,
               fmt::format("the node {} was moved out of a wall, to [{}, {}]", in_quotes(id), now->x, now->y), "");
    }
    for (const Mark& door : sheet.marks) {
      if (door.kind == Mark::Kind::door)
        sheet.lanes.keep_node(door.id, sheet.floor.point(sheet.floor.spots_in(door.outline, 1)[0]));
    }
  }

  void add_places(Sheet& sheet) {
    const std::set<std::string> kept = kept_spots();
    for (const Mark& mark : sheet.marks) {
      if (mark.kind != Mark::Kind::place) continue;
      Texts nodes;
      const double count =
          std::clamp(parse_number(mark.property("spots")).value_or(mark.outline.size() < 3 ? 2 : 6), 1.0, 256.0);
      for (const Floor::Cell cell : sheet.floor.spots_in(mark.outline, static_cast<std::size_t>(count)))
        nodes.push_back(sheet.lanes.add_spot(cell));
      if (const auto old = naming_.old_places.find(mark.id); old != naming_.old_places.end()) {
        for (const Json& node : old->second.member("nodes")) {
          if (kept.contains(node.string()) && std::ranges::count(nodes, node.string()) == 0)
            nodes.push_back(node.string());
        }
        editor_.set(old->second, "nodes", json_list(nodes));
        continue;
      }
      std::string place = fmt::format(R"({{"id": {}, "name": {}, "tags": {})", json_text(mark.id), json_text(mark.name),
                                      json_list(split(mark.property("tags"), ", ")));
      if (!mark.property("description").empty())
        place += R"(, "description": )" + json_text(mark.property("description"));
      if (!mark.property("open").empty()) place += R"(, "open": )" + json_list(split(mark.property("open"), "-,"));
      added_["locations"].push_back(fmt::format("{},\n     \"nodes\": {}}}", place, json_list(nodes)));
    }
  }

  void add_portals(const Sheet& sheet) {
    for (const Json& portal : world_.member("portals"))
      portals_.insert({portal.member("from").string(), portal.member("to").string()});
    for (const Mark& door : sheet.marks) {
      if (door.kind != Mark::Kind::door) continue;
      const Mark* other = far_side(sheets_, sheet, door);
      const std::string& from = door.id;
      const std::string to = other != nullptr ? other->id : "";
      if (to.empty() &&
          std::ranges::none_of(portals_, [&](const auto& ends) { return ends.first == from || ends.second == from; })) {
        report(Severity::warning, sheet.map, fmt::format("the door {} leads nowhere", in_quotes(door.name)),
               "give a door on the other map the same name, and import both maps together", door.line);
      }
      if (to.empty() || portals_.contains({to, from}) || !portals_.emplace(from, to).second) continue;
      added_["portals"].push_back(fmt::format(R"({{"from": {}, "to": {}, "seconds": {}}})", json_text(from),
                                              json_text(to), parse_number(door.property("seconds")).value_or(0.5)));
    }
  }

  void write_map(Sheet& sheet) {
    Texts nodes;
    Texts edges;
    Texts obstacles;
    const auto& graph = sheet.lanes.finish();
    for (const Lanes::Node& node : graph) {
      nodes.push_back(fmt::format(R"({{"id": {}, "x": {}, "y": {}}})", json_text(node.id), node.at.x, node.at.y));
      for (const std::size_t other : node.neighbours) {
        if (node.id < graph[other].id) edges.push_back(json_list({node.id, graph[other].id}));
      }
    }
    for (const Polygon& polygon : sheet.map.obstacles)
      obstacles.push_back(JsonWriter().begin_object().array_field("polygon", polygon).end_object().take());
    // In order, so that a small edit to the map makes a small change to the file.
    std::ranges::sort(nodes);
    std::ranges::sort(edges);
    std::string map = fmt::format(R"({{"id": {}, "name": {})", json_text(sheet.id), json_text(sheet.map.name));
    const auto old = naming_.old_maps.find(sheet.id);
    for (const auto& [key, items] : {std::pair{"nodes", &nodes}, {"edges", &edges}, {"obstacles", &obstacles}}) {
      const std::string list =
          items->empty() ? "[]" : fmt::format("[\n       {}\n     ]", fmt::join(*items, ",\n       "));
      if (old != naming_.old_maps.end()) editor_.set(old->second, key, list);
      map += fmt::format(",\n     \"{}\": {}", key, list);
    }
    if (old == naming_.old_maps.end()) added_["maps"].push_back(map + "}");
  }

  importers::JsonEditor editor_;
  Json world_;
  std::optional<double> chosen_radius_;
  Diagnostics& problems_;
  Naming naming_;
  Sheets sheets_;
  std::set<std::tuple<Mark::Kind, std::string, std::string>> seen_;
  std::set<std::pair<Mark::Kind, std::string>> marked_;
  std::set<std::pair<std::string, std::string>> portals_;
  std::map<std::string, Texts> added_;  // By the world's key.
};

}  // namespace

std::string empty_world(std::string_view name) {
  return fmt::format(R"({{
  "$schema": "./world.schema.json",
  "format": 1, "id": {}, "name": {}, "language": "en", "timezone": "UTC",
  "npcs": [],
  "locations": [],
  "portals": [],
  // import-tiled rewrites each map's nodes, edges and obstacles, and each marked place's nodes. The rest is yours.
  "maps": []
}}
)",
                     json_text(slug(name)), json_text(name));
}

std::optional<std::string> import_maps(const std::string& world_text, std::span<const TiledMap> maps,
                                       std::optional<double> radius, Diagnostics& problems) {
  auto world = Json::parse(world_text, JsonSyntax::relaxed);
  if (world && !world->member("format").exists())
    world = fail(Diagnostic{.code = "missing", .message = "this is not a world file"});
  if (world) return Importer(world_text, *world, radius, problems).run(maps);
  problems.push_back(world.error());
  return std::nullopt;
}

}  // namespace world_npc::tiled
