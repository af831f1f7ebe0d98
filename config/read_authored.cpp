#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/random.h"
#include "base/text.h"
#include "config/world_reader.h"
#include "dialogue/tree.h"
#include "dream/scene.h"

namespace world_npc::config {
namespace {

constexpr std::size_t kMaxPathCharacters = 500;

const dream::Behavior* pick_behavior(WorldReader& reader, const Json& at, const dream::Scene& scene,
                                     std::string_view name) {
  if (name.empty() && scene.behaviors.size() == 1) return scene.behaviors.data();
  if (const auto found = dream::index_of(scene.behaviors, name)) return &scene.behaviors[*found];
  std::vector<std::string_view> names(scene.behaviors.size());
  std::ranges::transform(scene.behaviors, names.begin(), &dream::Behavior::id);
  const std::string advice = names.empty()
                                 ? "add a behavior to it"
                                 : fmt::format("write file.dream#name, with one of: {}", fmt::join(names, ", "));
  reader.problems.error(at, "unknown_id",
                        name.empty() ? fmt::format("the file holds {} behaviors, and one is needed", names.size())
                                     : fmt::format("no behavior there is named {}", in_quotes(name)),
                        name.empty() ? advice : did_you_mean(name, names, advice));
  return nullptr;
}

// "file.dream", "file.dream#name", or the name of a behavior in the scene of `map`.
Authored read_behavior(WorldReader& reader, const Json& at, std::string_view text, std::optional<MapId> map) {
  Authored authored;
  std::string_view name = text;
  if (text.find_first_of(".#/") != std::string_view::npos) {
    const std::size_t mark = std::min(text.rfind('#'), text.size());
    authored.scene = reader.files.scene(at, trim(text.substr(0, mark)));
    name = trim(text.substr(std::min(mark + 1, text.size())));
  } else if (map && reader.town.scenes.contains(*map)) {
    authored.scene = reader.town.scenes.at(*map);
  } else if (map) {
    reader.problems.error(at, "unknown_id", fmt::format("this NPC's home map has no scene to hold {}", in_quotes(name)),
                          "name a .dream file");
  }
  if (authored.scene) authored.behavior = pick_behavior(reader, at, *authored.scene, name);
  return authored;
}

void read_cast_member(WorldReader& reader, const Json& json, MapId map) {
  JsonFields fields(json, "a member of the cast", reader.problems);
  const std::string id = reader.id(fields);
  const auto found = reader.town.npc_ids.find(id);
  Npc* npc = found && index(*found) < reader.town.npcs.size() ? &reader.town.npcs.edit(index(*found)) : nullptr;
  if (npc == nullptr || !npc->is_placed() || npc->authored->map != map) {
    if (id.empty()) return;
    return reader.problems.error(fields.get("id"), "unknown_id",
                                 fmt::format("this map's scene places no NPC {}", in_quotes(id)),
                                 "use the id of a place statement whose role is npc");
  }
  if (std::string name = reader.name(fields); !name.empty()) npc->name = std::move(name);
  reader.read_character(fields, *npc);
  fields.check_keys();
}

}  // namespace

void read_scene(WorldReader& reader, JsonFields& fields, MapId map) {
  const std::string file = fields.text("scene", kMaxPathCharacters).value_or("");
  if (!file.empty()) reader.town.scenes[map] = reader.files.scene(fields.get("scene"), file);
  (void)fields.get("cast");  // Read with the placements.
}

std::shared_ptr<const Authored> read_authored(WorldReader& reader, JsonFields& fields, std::optional<LocationId> home) {
  const std::string dialog = fields.text("dialog", kMaxPathCharacters).value_or("");
  const std::string behavior = fields.text("behavior", kMaxPathCharacters).value_or("");
  if (!dialog.empty() && !behavior.empty())
    reader.problems.error(fields.get("behavior"), "two_scripts", "an NPC has a dialog or a behavior, not both",
                          "remove one");
  if (!dialog.empty()) {
    const auto tree = reader.files.dialog(fields.get("dialog"), dialog, reader.words);
    if (tree) reader.town.flags.insert(tree->flags.begin(), tree->flags.end());
    return std::make_shared<const Authored>(Authored{tree});
  }
  if (behavior.empty()) return nullptr;
  const auto map = home ? std::optional(reader.town.location(*home).map) : std::nullopt;
  return std::make_shared<const Authored>(read_behavior(reader, fields.get("behavior"), behavior, map));
}

std::vector<std::string> add_placements(Town& town, MapId map) {
  const auto& scene = town.scenes.at(map);
  town.ranges.push_back({MapSet{{map}}});
  std::vector<std::string> taken;
  for (const dream::Placement& placement : scene->placements) {
    if (placement.role != dream::Role::npc) continue;
    if (!town.npc_ids.add(placement.id, id_at<NpcId>(town.npcs.size()))) {
      taken.push_back(placement.id);
      continue;
    }
    const dream::Object& object = scene->objects[placement.object];
    town.npcs.push_back(
        {.id_hash = stable_hash(placement.id),
         .range = static_cast<std::uint32_t>(town.ranges.size() - 1),
         .home = kNo<LocationId>,
         .planning = Planning::routine,
         .authored = std::make_shared<const Authored>(Authored{.scene = scene, .placement = &placement, .map = map}),
         .id = placement.id,
         .name = one_line(object.label),
         .radius = object.body.radius * placement.scale});
  }
  return taken;
}

void read_placements(WorldReader& reader, const Json& maps) {
  std::size_t position = 0;
  for (const Json& json : maps) {
    const auto map = id_at<MapId>(position++);
    JsonProblems already_reported;
    JsonFields fields(json, "a map", already_reported);
    const auto scene = reader.town.scenes.find(map);
    if (scene != reader.town.scenes.end()) {
      if (!scene->second) continue;
      for (const std::string& id : add_placements(reader.town, map)) {
        reader.problems.error(fields.get("scene"), "repeated_id",
                              fmt::format("this scene places {}, and another NPC already has that id", in_quotes(id)),
                              "change one of them: each must be unique across the world");
      }
    }
    for (const Json& member : reader.problems.array(fields.get("cast"), "cast", kMaxListItems))
      read_cast_member(reader, member, map);
  }
}

void open_accounts_by_scene(Town& town) {
  for (const auto& [map, scene] : town.scenes) {
    if (!scene || !scene->economy) continue;
    const auto player = std::ranges::find(scene->economy->accounts, "", &dream::Account::actor);
    if (player == scene->economy->accounts.end()) continue;
    town.opening_account = {player->credits, player->capacity, player->satiety};
    return;
  }
}

void read_opening_account(WorldReader& reader, const Json& json) {
  open_accounts_by_scene(reader.town);
  Account& account = reader.town.opening_account;
  JsonFields fields(json, "the account", reader.problems);
  account.credits = fields.integer("credits", 0, kMaxAmount).value_or(account.credits);
  account.capacity = fields.integer("capacity", 0, kMaxAmount).value_or(account.capacity);
  fields.check_keys();
}

}  // namespace world_npc::config
