#include "dream/compile.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "dream/compiler/build.h"
#include "dream/compiler/build_crowd.h"
#include "dream/compiler/project.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxRules = 16;
constexpr std::size_t kMaxObjects = 144;
constexpr std::size_t kMaxRoutes = 12;
constexpr std::size_t kMaxBehaviors = 16;

Rules build_rules(const Node& root) {
  Rules rules;
  for (const Node* node : root.all("rule")) {
    node->require(rules.try_emplace(node->text("kind"), build_impact(*node)).second, ErrorCode::rule, "kind",
                  "this kind already has a rule", "keep one");
    node->require(rules.size() <= kMaxRules, ErrorCode::schema, {}, "a project has at most 16 rules",
                  "give some objects their own impact");
  }
  return rules;
}

// Merges a project's files into one scene.
class SceneBuilder {
 public:
  explicit SceneBuilder(const Project& project) : project_(project) {}

  Scene run() {
    const Rules rules = build_rules(project_.entry().root);
    for (const Unit* unit : project_.units()) build_objects(*unit, rules);
    scene_.carried = project_.carried();
    merge(project_.entry());
    build_layout(statements_, scene_);
    place();
    add_economy();
    return std::move(scene_);
  }

 private:
  // Objects are private to their file.
  using ObjectKey = std::pair<const Source*, std::string_view>;

  static ObjectKey key(const Node& node, std::string_view id) { return {node.statement->at.source, id}; }

  void build_objects(const Unit& unit, const Rules& rules) {
    for (const Node& node : unit.root.children) {
      if (node.keyword() == "object") objects_.emplace(key(node, node.id()), build_object(node, rules));
      if (node.keyword() == "asset")
        objects_.emplace(key(node, node.id()), import_asset(node, *unit.modules.at(node.text("module"))));
    }
  }

  Object import_asset(const Node& asset, const Unit& module) const {
    const auto found = objects_.find({&module.source, asset.text("object")});
    if (found == objects_.end()) {
      std::vector<std::string_view> ids;
      for (const Node* object : module.root.all("object")) ids.push_back(object->id());
      asset.refuse("object", {ErrorCode::reference,
                              fmt::format("the module {} has no object {}", in_quotes(module.source.module),
                                          in_quotes(asset.text("object"))),
                              did_you_mean(asset.text("object"), ids, "name one of its objects or assets")});
    }
    Object object = found->second;
    object.id = asset.id();
    if (asset.has("control")) object.control = asset.text("control");
    asset.require(object.control.empty() || !object.impact, ErrorCode::schema, "control",
                  "an object with an impact cannot be controlled", "remove control");
    return object;
  }

  void merge(const Unit& unit) {
    if (!merged_.insert(&unit).second) return;
    // A file's own objects go first, so that they keep their ids.
    for (const Node& node : unit.root.children) {
      if (node.keyword() == "object" || node.keyword() == "asset") add_object(node, unit);
    }
    for (const Node& node : unit.root.children) {
      const std::string_view keyword = node.keyword();
      if (keyword == "include") {
        merge(*unit.modules.at(node.text("module")));
      } else if (keyword != "object" && keyword != "asset" && keyword != "material" && keyword != "rule") {
        add_statement(node, unit.file.version);
      }
    }
  }

  void add_object(const Node& node, const Unit& unit) {
    if (scene_.objects.size() == kMaxObjects)
      node.refuse({}, over_budget(kMaxObjects, "objects in the project", "import single objects with asset"));
    Object object = objects_.at(key(node, node.id()));
    const auto places = unit.root.all("place");
    const bool is_placed =
        std::ranges::any_of(places, [&](const Node* place) { return place->text("object") == node.id(); });
    if (!is_placed) check_meters(node, object, 1);
    if (index_of(scene_.objects, object.id)) object.id = fmt::format("{}/{}", unit.source.module, object.id);
    object_indexes_[key(node, node.id())] = scene_.objects.size();
    scene_.objects.push_back(std::move(object));
  }

  void add_statement(const Node& node, int version) {
    if (!node.id().empty() && version == 2) claim_id(node);
    statements_.push_back(&node);
    if (node.keyword() == "route") {
      if (scene_.routes.size() == kMaxRoutes)
        node.refuse({}, over_budget(kMaxRoutes, "routes in the project", "let NPCs share one, with offset or phase_s"));
      scene_.routes.push_back(build_route(node));
    } else if (node.keyword() == "behavior") {
      if (scene_.behaviors.size() == kMaxBehaviors)
        node.refuse({}, over_budget(kMaxBehaviors, "behaviors in the project", "let NPCs share one"));
      scene_.behaviors.push_back(build_behavior(node));
    }
  }

  void claim_id(const Node& node) {
    const auto [first, is_new] = merged_ids_.try_emplace({node.keyword(), node.id()}, node.statement->at);
    if (is_new) return;
    const std::string& module = first->second.source->module;
    node.refuse({}, {ErrorCode::duplicate_id,
                     fmt::format("{} is already used on line {} of {}", in_quotes(node.id()), first->second.line,
                                 module.empty() ? "the entry file" : "the module " + in_quotes(module)),
                     "rename one: what modules merge must have different ids"});
  }

  // 41 files of 64 placements stay under the project's budget of 4096, so that needs no check.
  void place() {
    std::vector<const Node*> nodes;
    for (const Node* node : statements_) {
      if (node->keyword() != "place") continue;
      scene_.placements.push_back(build_placement(*node, object_indexes_.at(key(*node, node->text("object"))), scene_));
      nodes.push_back(node);
    }
    check_world_budgets(scene_, nodes);
    scene_.colliders = build_colliders(scene_);
    const auto find_object = [this](const Node& node, std::string_view id) {
      return object_indexes_.at(key(node, id));
    };
    build_crowd(statements_, find_object, nodes, scene_);
  }

  void add_economy() {
    for (const Node* node : statements_) {
      if (node->keyword() != "economy") continue;
      node->require(!scene_.economy, ErrorCode::economy, {}, "the project already has an economy", "merge the two");
      scene_.economy = build_economy(*node);
    }
    if (scene_.world) return link_economy(scene_, statements_);
    if (!scene_.economy) return;
    try {
      link_economy(scene_, statements_);
    } catch (const CompileError& error) {
      // A file with no world may be a module whose actors are placed elsewhere: sound, but not complete enough to keep.
      scene_.economy.reset();
      const Position& at = (*std::ranges::find(statements_, "economy", &Node::keyword))->statement->at;
      scene_.carried.push_back({"economy", 1, at.line, at.source->module, error.message});
    }
  }

  const Project& project_;
  Scene scene_;
  std::map<ObjectKey, Object> objects_;  // Of every file, included or not.
  std::map<ObjectKey, std::size_t> object_indexes_;
  std::set<const Unit*> merged_;
  std::map<std::pair<std::string_view, std::string_view>, Position> merged_ids_;  // By keyword and id.
  std::vector<const Node*> statements_;
};

}  // namespace

Result<std::shared_ptr<const Scene>, CompileError> compile(std::string_view source, const ModuleLookup& modules) {
  try {
    const Project project(source, modules);
    return std::make_shared<const Scene>(SceneBuilder(project).run());
  } catch (CompileError& error) {
    return fail(std::move(error));
  }
}

}  // namespace world_npc::dream
