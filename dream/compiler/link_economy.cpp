#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "dream/compiler/build.h"

namespace world_npc::dream {
namespace {

constexpr ErrorCode kSchema = ErrorCode::schema;

// No corner may lie on the wrong side of any edge.
bool is_convex(const std::vector<Point>& points) {
  bool has_left = false;
  bool has_right = false;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const Point corner : points) {
      const double side = cross(points[(i + 1) % points.size()] - points[i], corner - points[i]);
      has_left = has_left || side > 1e-6;
      has_right = has_right || side < -1e-6;
    }
  }
  return has_left != has_right;
}

class Linker {
 public:
  Linker(const Scene& scene, std::span<const Node* const> statements) : scene_(scene), statements_(statements) {}

  void run() const {
    for (const Node* node : statements_) {
      if (node->keyword() == "economy") link(*node, *scene_.economy);
    }
    for (const Node* node : statements_) {
      if (node->keyword() == "place" && node->has("behavior")) check_guards(*node);
    }
  }

 private:
  void link(const Node& root, const Economy& economy) const {
    for (const Node* node : root.all("market")) {
      stationary(*node);
      node->require(!node->has("hours") || scene_.daylight, kSchema, "hours", "opening hours need a clock",
                    "add daylight(cycle_s=...,start_hour=...);");
    }
    for (const Node* node : root.all("account"))
      check_account(*node, economy.accounts[*index_of(economy.accounts, node->id())], root);
    for (const Node& node : root.children) {
      if (node.keyword() == "delivery")
        check_delivery(node, economy.deliveries[*index_of(economy.deliveries, node.id())]);
      if (node.keyword() == "shift") check_shift(node, economy.shifts[*index_of(economy.shifts, node.id())]);
      const bool is_journey = node.keyword() == "delivery" || node.keyword() == "repair" || node.keyword() == "meal" ||
                              node.keyword() == "shift" || node.keyword() == "social";
      if (!is_journey) continue;
      check_grounds(node);
      for (const std::string& id : node.strings("seats")) check_seat(node, id);
    }
  }

  const Placement* placement(std::string_view id) const {
    const auto found = index_of(scene_.placements, id);
    return found ? &scene_.placements[*found] : nullptr;
  }

  const Placement& npc(const Node& node) const {
    const Placement* actor = placement(node.text("actor"));
    if (actor != nullptr && actor->role == Role::npc) return *actor;
    node.refuse("actor", {kSchema, fmt::format("no NPC is placed as {}", in_quotes(node.text("actor"))),
                          "name a placement with role=npc"});
  }

  const Placement& stationary(const Node& node) const {
    const Placement& actor = npc(node);
    node.require(!actor.route, kSchema, "actor", "vendors, workers and staff cannot follow a route",
                 "place this NPC with at, or give a worker with no shift commute=true");
    return actor;
  }

  void check_account(const Node& node, const Account& account, const Node& root) const {
    if (account.actor.empty()) return;
    const Placement& actor =
        (account.works.empty() || account.commutes) && !account.shift ? npc(node) : stationary(node);
    if (actor.route && !account.works.empty()) check_grounds(node);
    if (!account.shift) return;
    root.all("shift")[*account.shift]->require(
        distance(scene_.economy->shifts[*account.shift].rest, actor.at) >= 16, kSchema, "rest",
        fmt::format("this is too near where {} works", in_quotes(actor.id)), "move it at least 16 away");
  }

  void check_delivery(const Node& node, const Delivery& delivery) const {
    const Market& from = scene_.economy->markets[delivery.from_market];
    const Market& to = scene_.economy->markets[delivery.to_market];
    node.require(distance(placement(from.actor)->at, placement(to.actor)->at) > from.radius + to.radius, kSchema, "to",
                 "these markets are within reach of one spot", "move them farther apart than both radii together");
  }

  void check_shift(const Node& node, const Shift& shift) const {
    const Hours hours = *scene_.economy->markets[shift.market].hours;
    const double closed_s = std::fmod(hours.open - hours.close + 24, 24) / 24 * scene_.daylight->cycle_s;
    node.require(shift.lead_s < closed_s, kSchema, "lead_s",
                 fmt::format("the market is closed for only {:.4g} s", closed_s), "lower lead_s");
  }

  // Whether `id` may be a carried floor, or a slot that furnishing has left empty.
  bool may_be_carried(std::string_view id) const {
    return std::ranges::any_of(statements_, [id](const Node* node) {
      return (node->keyword() == "floor" && node->id() == id) ||
             (node->keyword() == "furnish" && id.starts_with(node->id() + "_"));
    });
  }

  void check_ground(const Node& node, std::string_view field, std::string_view id) const {
    const auto surface = index_of(scene_.surfaces, id);
    const Placement* building = placement(id);
    const bool is_ground =
        surface ? is_convex(scene_.surfaces[*surface].points)
                : (building != nullptr && scene_.objects[building->object].has_interior) || may_be_carried(id);
    node.require(is_ground, kSchema, field, fmt::format("{} is not ground to walk on", in_quotes(id)),
                 "name a convex surface, or a placement with an interior");
  }

  void check_grounds(const Node& node) const {
    if (node.has("on")) check_ground(node, "on", node.text("on"));
    for (const std::string& id : node.strings("grounds")) check_ground(node, "grounds", id);
  }

  void check_seat(const Node& node, std::string_view id) const {
    const Placement* bench = placement(id);
    node.require(bench != nullptr ? !scene_.objects[bench->object].seats.empty() : may_be_carried(id), kSchema, "seats",
                 fmt::format("{} has no seat", in_quotes(id)), "name a placement whose object has a seat");
  }

  const Account* account_of(std::string_view actor) const {
    if (!scene_.economy) return nullptr;
    const auto found = std::ranges::find(scene_.economy->accounts, actor, &Account::actor);
    return found == scene_.economy->accounts.end() ? nullptr : &*found;
  }

  bool witnesses(std::string_view actor, const Milestone& milestone) const {
    const Economy& economy = *scene_.economy;
    switch (milestone.kind) {
      case TaskKind::work: return economy.markets[economy.works[milestone.task].market].actor == actor;
      case TaskKind::delivery: return economy.markets[economy.deliveries[milestone.task].to_market].actor == actor;
      case TaskKind::repair: return economy.markets[economy.repairs[milestone.task].market].actor == actor;
      case TaskKind::shared_meal: break;
    }
    const Account* account = account_of(actor);
    return account != nullptr && account->social == milestone.task;
  }

  void check_guards(const Node& place) const {
    const Account* account = account_of(place.id());
    for (const State& state : scene_.behaviors[*index_of(scene_.behaviors, place.text("behavior"))].states) {
      for (const Edge& edge : state.edges) {
        place.require(edge.shared_meals == 0 || (account != nullptr && account->social), kSchema, "behavior",
                      fmt::format("{} counts shared meals, and this NPC shares none", in_quotes(edge.id)),
                      "give it an account with social");
        if (edge.milestone.empty()) continue;
        const auto milestone = scene_.economy ? index_of(scene_.economy->milestones, edge.milestone) : std::nullopt;
        place.require(milestone && witnesses(place.id(), scene_.economy->milestones[*milestone]), kSchema, "behavior",
                      fmt::format("{} requires {}, which is no milestone of this NPC's market", in_quotes(edge.id),
                                  in_quotes(edge.milestone)),
                      "declare the milestone, and give this behavior only to the vendor of its task's market");
      }
    }
  }

  const Scene& scene_;
  std::span<const Node* const> statements_;
};

}  // namespace

void link_economy(const Scene& scene, std::span<const Node* const> statements) { Linker(scene, statements).run(); }

}  // namespace world_npc::dream
