#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dream/compiler/build.h"

namespace world_npc::dream {
namespace {

constexpr ErrorCode kSchema = ErrorCode::schema;
constexpr std::size_t kMaxStates = 8;
constexpr std::size_t kMaxEdges = 4;
constexpr double kMaxTalkRadius = 80;

std::size_t find_state(const Node& node, std::string_view field, const Node& behavior) {
  std::vector<std::string_view> ids;
  for (const Node& state : behavior.children) {
    if (state.id() == node.text(field)) return ids.size();
    ids.push_back(state.id());
  }
  node.refuse(field, {kSchema, fmt::format("this behavior has no state {}", in_quotes(node.text(field))),
                      did_you_mean(node.text(field), ids), fmt::format("one of {}", fmt::join(ids, ", "))});
}

Edge build_edge(const Node& node, const Node& behavior) {
  Edge edge{.id = node.id(),
            .to = find_state(node, "to", behavior),
            .seconds = node.number("seconds"),
            .radius = node.number("radius"),
            .milestone = node.string("requires"),
            .shared_meals = node.whole("shared_meals")};
  const std::string_view event = node.text("event");
  if (event == "near_player") edge.trigger = Trigger::near_player;
  if (event == "far_player") edge.trigger = Trigger::far_player;
  if (event == "interact") edge.trigger = Trigger::interact;
  if (node.has("familiar")) edge.familiar = node.flag("familiar");

  const auto [needed, foreign] =
      edge.trigger == Trigger::after ? std::pair{"seconds", "radius"} : std::pair{"radius", "seconds"};
  node.require(node.has(needed), kSchema, needed, fmt::format("{} needs {}", event, needed),
               fmt::format("add {}", needed));
  node.require(!node.has(foreign), kSchema, foreign, fmt::format("{} takes no {}", event, foreign),
               fmt::format("remove {}", foreign));
  if (edge.trigger == Trigger::interact) {
    node.require(edge.radius <= kMaxTalkRadius, kSchema, "radius",
                 fmt::format("no one can talk from {} away", edge.radius), "use a radius from 10 to 80");
    return edge;
  }
  for (const std::string_view guard : {"familiar", "requires", "shared_meals"}) {
    node.require(!node.has(guard), kSchema, guard, fmt::format("{} guards only event=interact", guard),
                 "remove the guard");
  }
  return edge;
}

State build_state(const Node& node, const Node& behavior) {
  State state{.id = node.id(), .faces_resident = node.text("face") == "player", .say = node.string("say")};
  if (node.text("action") == "perform") state.action = StateAction::perform;
  if (node.text("action") == "patrol") {
    state.action = StateAction::patrol;
    node.require(state.say.empty() && !state.faces_resident, kSchema, state.say.empty() ? "face" : "say",
                 "a patrol state cannot speak or face anyone", "do that in an idle or perform state");
  }
  node.require(node.children.size() <= kMaxEdges, kSchema, {}, "a state has at most 4 transitions", "split the state");
  for (const Node& edge : node.children) state.edges.push_back(build_edge(edge, behavior));
  return state;
}

// For each state: whether it is reached by a stranger, and by someone familiar.
using Reached = std::vector<std::array<bool, 2>>;

void reach(const Behavior& behavior, std::size_t state, bool familiar, Reached& reached) {
  if (std::exchange(reached[state][familiar ? 1 : 0], true)) return;
  for (const Edge& edge : behavior.states[state].edges) {
    if (edge.familiar.value_or(familiar) == familiar)
      reach(behavior, edge.to, familiar || edge.trigger == Trigger::interact, reached);
  }
}

}  // namespace

Behavior build_behavior(const Node& node) {
  node.require(!node.children.empty() && node.children.size() <= kMaxStates, kSchema, {},
               "a behavior has 1 to 8 states", "add a state, or merge some");
  Behavior behavior{.id = node.id(), .start = find_state(node, "start", node)};
  for (const Node& state : node.children) behavior.states.push_back(build_state(state, node));
  Reached reached(behavior.states.size());
  reach(behavior, behavior.start, false, reached);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    node.children[i].require(reached[i][0] || reached[i][1], kSchema, {},
                             fmt::format("the state {} is unreachable", in_quotes(behavior.states[i].id)),
                             "add a transition to it; familiar=true passes only after another interact has fired");
  }
  return behavior;
}

}  // namespace world_npc::dream
