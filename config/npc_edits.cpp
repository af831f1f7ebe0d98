#include "config/npc_edits.h"

#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"
#include "config/world_source.h"
#include "worldgraph/obstacle_index.h"

namespace world_npc::config {
namespace {

// The files were checked for the widest NPC that they have.
void check_room(WorldReader& reader, const Npc& npc, const Json& json) {
  const Graph& graph = reader.town.graph;
  reader.town.clear_radii.resize(graph.maps().size());
  for (std::size_t i = 0; i < graph.maps().size(); ++i) {
    const Map& map = graph.maps()[i];
    if (npc.radius <= reader.town.clear_radii[i] || !reader.town.range_of(npc).maps.contains(id_at<MapId>(i))) continue;
    const ObstacleIndex obstacles(map.obstacles);
    for (std::uint32_t node = map.first_node; node < map.first_node + map.node_count; ++node) {
      for (const Lane& lane : graph.lanes(NodeId{node})) {
        if (!obstacles.touching(graph.node(NodeId{node}).at, graph.node(lane.to).at, npc.radius)) continue;
        return reader.problems.error(
            json, "collision",
            fmt::format("a radius of {} touches an obstacle on the edge from {} to {}", npc.radius,
                        in_quotes(graph.node_name(NodeId{node})), in_quotes(graph.node_name(lane.to))),
            fmt::format(R"(make "radius" {} or less, or leave {} out of its "maps")", reader.town.clear_radii[i],
                        in_quotes(map.id)));
      }
    }
    reader.town.clear_radii[i] = npc.radius;
  }
}

class Editor {
 public:
  Editor(const std::shared_ptr<const Town>& before, const WorldSource* source)
      : town_(std::make_shared<Town>(*before)), source_(source != nullptr ? std::optional(*source) : std::nullopt) {
    if (source_) source_->keep_files();
    if (!town_->edited) town_->edited = before;
  }

  // Changes no NPC if it finds an error. Relations are left unread.
  Diagnostics apply(const NpcEdit& edit) {
    made_.push_back(edit);
    const Json json = Json::parse(edit.json).value_or(Json());
    JsonProblems problems(edit.id);
    AuthoredFiles files(source_for(json), problems);
    WorldReader reader(*town_, problems, files);
    const auto was = town_->npc_ids.find(edit.id);
    if ((was && town_->npc(*was).is_placed()) || town_->member_ids.find(edit.id)) {
      problems.error(json, "placed", "a Dream scene places this NPC", "edit the scene, and reload");
    } else if (edit.json.empty()) {
      if (was) remove_npc(*town_, *was);
    } else {
      Npc npc = read_npc(reader, json);
      if (problems.error_count() == 0) check_room(reader, npc, json);
      if (problems.error_count() > 0) return problems.all();
      put_npc(*town_, std::move(npc));
      std::ranges::move(reader.unread_relations, std::back_inserter(unread_relations_));
    }
    return problems.all();
  }

  // Gives the problems of the relations. One that has any is left out.
  Diagnostics finish() {
    JsonProblems problems;
    AuthoredFiles files(nullptr, problems);
    WorldReader reader(*town_, problems, files);
    reader.unread_relations = std::move(unread_relations_);
    read_relations(reader);
    if (town_->files) keep_files();
    return problems.all();
  }

  [[nodiscard]] std::shared_ptr<const Town> town() const { return town_; }

 private:
  const WorldSource* source_for(const Json& npc) {
    if (!source_ && !town_->origin.empty() && (npc.member("dialog").exists() || npc.member("behavior").exists())) {
      if (auto found = WorldSource::find(town_->origin)) source_.emplace(std::move(*found)).keep_files();
    }
    return source_ ? &*source_ : nullptr;
  }

  void keep_files() {
    WorldFiles files = *town_->files;
    std::ranges::move(made_, std::back_inserter(files.edits));
    if (const auto read = source_ ? source_->kept_files() : nullptr)
      files.texts.insert(read->texts.begin(), read->texts.end());
    town_->files = std::make_shared<const WorldFiles>(std::move(files));
  }

  std::shared_ptr<Town> town_;
  std::optional<WorldSource> source_;
  std::vector<NpcEdit> made_;
  decltype(WorldReader::unread_relations) unread_relations_;
};

}  // namespace

LoadedWorld with_edit(const std::shared_ptr<const Town>& town, const NpcEdit& edit) {
  Editor editor(town, nullptr);
  Diagnostics problems = editor.apply(edit);
  std::ranges::move(editor.finish(), std::back_inserter(problems));
  return {has_errors(problems) ? nullptr : editor.town(), problems};
}

LoadedWorld with_stored_edits(const std::shared_ptr<const Town>& town, std::span<const NpcEdit> edits,
                              const WorldSource* source) {
  if (edits.empty()) return {town};
  Editor editor(town, source);
  Diagnostics warnings;
  for (const NpcEdit& edit : edits) {
    const Diagnostics problems = editor.apply(edit);
    const auto error = std::ranges::find(problems, Severity::error, &Diagnostic::severity);
    if (error == problems.end()) continue;
    warnings.push_back(
        {.severity = Severity::warning,
         .code = "stale_edit",
         .message = fmt::format("the game's edit of {} is left out: {}", in_quotes(edit.id), error->message),
         .hint = "send it again as it should now be, or mend the files"});
  }
  (void)editor.finish();
  return {editor.town(), warnings};
}

}  // namespace world_npc::config
