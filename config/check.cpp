#include "config/check.h"

#include <set>

#include "base/json_fields.h"
#include "base/json_writer.h"
#include "config/world_file.h"
#include "config/world_source.h"
#include "dialogue/tree.h"
#include "dream/scene.h"

namespace world_npc::config {
namespace {

bool is_dialog(std::string_view text) {
  JsonProblems ignored;
  JsonFields fields(Json::parse(text, JsonSyntax::relaxed).value_or(Json()), "", ignored);
  return !fields.get("maps").exists() && (fields.get("nodes").exists() || fields.get("start").exists());
}

Checked check_dialog(std::string_view text, std::string_view file) {
  auto [tree, problems] = dialogue::read_tree(text, file);
  if (!tree) return {std::move(problems)};
  std::size_t choices = 0;
  for (const dialogue::TreeNode& node : tree->nodes) choices += node.choices.size();
  JsonWriter out;
  return {std::move(problems),
          out.begin_object().field("nodes", tree->nodes.size()).field("choices", choices).end_object().take()};
}

std::string scene_counts(const dream::Scene& scene) {
  const dream::Counts counts = count(scene);
  JsonWriter out;
  out.begin_object().field("behaviors", counts.behaviors).field("states", counts.states);
  out.field("routes", counts.routes).field("npcs", counts.npcs).field("members", scene.crowd.members.size());
  out.key("instances").begin_object();
  for (const dream::Furnishing& rule : scene.crowd.furnishings) out.field(rule.id, rule.count);
  out.end_object().key("pieces").begin_object();
  for (const auto& [object, pieces] : counts.pieces) out.field(object, pieces);
  return out.end_object().end_object().take();
}

std::string town_counts(const Town& town) {
  std::set<const dialogue::Tree*> dialogs;
  for (const Npc& npc : town.npcs) {
    if (npc.authored && npc.authored->dialog) dialogs.insert(npc.authored->dialog.get());
  }
  JsonWriter out;
  out.begin_object().field("maps", town.graph.maps().size()).field("nodes", town.graph.node_count());
  out.field("locations", town.locations.size())
      .field("topics", town.topics.all().size())
      .field("npcs", town.npcs.size())
      .field("members", town.members.size());
  return out.field("scenes", town.scenes.size()).field("dialogs", dialogs.size()).end_object().take();
}

void list_not_run(const SceneFile& file, std::vector<NotRun>& list) {
  for (const dream::Carried& item : file.scene->carried) {
    const std::string module = std::filesystem::path(file.path).replace_filename(item.module + ".dream").string();
    list.push_back({item.feature, item.count, item.module.empty() ? file.path : module, item.line, item.reason});
  }
}

}  // namespace

Checked check_path(std::string_view path) {
  const auto source = WorldSource::find(path);
  if (!source) return {{source.error()}};
  if (!source->is_dream()) {
    const auto text = source->read(source->main_file(), dialogue::kMaxDialogBytes);
    if (text && is_dialog(*text)) return check_dialog(*text, source->shown_path(source->main_file()));
  }
  LoadedWorld loaded = load_world(path);
  Checked checked{std::move(loaded.problems)};
  if (!loaded.town) return checked;
  checked.counts = source->is_dream() ? scene_counts(*loaded.scene_files[0].scene) : town_counts(*loaded.town);
  for (const SceneFile& file : loaded.scene_files) list_not_run(file, checked.carried);
  return checked;
}

}  // namespace world_npc::config
