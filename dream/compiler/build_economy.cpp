#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "dream/compiler/build.h"

namespace world_npc::dream {
namespace {

void require(const Node& node, bool holds, std::string_view field, std::string_view message, std::string_view hint) {
  node.require(holds, ErrorCode::economy, field, message, hint);
}

std::vector<const Node*> counted(const Node& parent, std::string_view keyword, std::size_t least, std::size_t most) {
  std::vector<const Node*> nodes = parent.all(keyword);
  require(nodes.size() > most ? *nodes[most] : parent, nodes.size() >= least && nodes.size() <= most, {},
          fmt::format("this {} has {} {} statements", parent.keyword(), nodes.size(), keyword),
          fmt::format("use {} to {}", least, most));
  return nodes;
}

// The names in a field that has a form for one (`single`, if any) and a form for several.
std::vector<std::string> listed(const Node& node, std::string_view single, std::string_view plural, std::size_t most) {
  if (!single.empty() && node.has(single)) {
    require(node, !node.has(plural), plural, fmt::format("{} and {} are both given", single, plural),
            "keep one of them");
    return {node.string(single)};
  }
  std::vector<std::string> names = node.strings(plural);
  const bool is_distinct = std::set(names.begin(), names.end()).size() == names.size();
  require(node, !node.has(plural) || (is_distinct && !names.empty() && names.size() <= most), plural,
          fmt::format("{} is empty, too long or repeats itself", plural),
          fmt::format("list 1 to {} different names", most));
  return names;
}

Grounds grounds_of(const Node& node) {
  Grounds grounds = node.strings("grounds");
  if (node.has("on")) grounds.insert(grounds.begin(), node.string("on"));
  return grounds;
}

class EconomyBuilder {
 public:
  explicit EconomyBuilder(const Node& node) : root_(node) {}

  Economy run() {
    for (const Node* node : counted(root_, "good", 1, 8))
      economy_.goods.push_back({node->id(), node->string("label"), node->number("food")});
    for (const Node* node : counted(root_, "market", 1, 8)) economy_.markets.push_back(market(*node));
    for (const Node* node : counted(root_, "work", 0, 16)) economy_.works.push_back(work(*node));
    for (const Node* node : counted(root_, "delivery", 0, 16)) economy_.deliveries.push_back(delivery(*node));
    for (const Node* node : counted(root_, "repair", 0, 8)) economy_.repairs.push_back(repair(*node));
    for (const Node* node : counted(root_, "meal", 0, 8)) economy_.meals.push_back(meal(*node));
    for (const Node* node : counted(root_, "shift", 0, 8)) economy_.shifts.push_back(shift(*node));
    for (const Node* node : counted(root_, "social", 0, 8)) economy_.socials.push_back(social(*node));
    for (const Node* node : counted(root_, "milestone", 0, 16)) economy_.milestones.push_back(milestone(*node));
    for (const Node* node : counted(root_, "account", 1, 16)) economy_.accounts.push_back(account(*node));
    require(root_, std::ranges::count(economy_.accounts, "", &Account::actor) == 1, {}, "no account has actor=player",
            "add one: it is each resident's opening balance");
    check_qualifications();
    return std::move(economy_);
  }

 private:
  // The position of a statement among those with its keyword, which is also its position in the economy.
  std::size_t find(const Node& node, std::string_view field, std::string_view keyword, std::string_view id) const {
    std::vector<std::string_view> ids;
    for (const Node* candidate : root_.all(keyword)) {
      if (candidate->id() == id) return ids.size();
      ids.push_back(candidate->id());
    }
    node.refuse(field, {ErrorCode::economy, fmt::format("the economy has no {} {}", keyword, in_quotes(id)),
                        did_you_mean(id, ids, "declare it in the economy")});
  }

  std::size_t find(const Node& node, std::string_view field, std::string_view keyword) const {
    return find(node, field, keyword, node.text(field));
  }

  std::optional<std::size_t> find_if_given(const Node& node, std::string_view field, std::string_view keyword) const {
    return node.has(field) ? std::optional(find(node, field, keyword)) : std::nullopt;
  }

  std::vector<std::size_t> find_all(const Node& node, std::string_view keyword, std::string_view plural,
                                    std::size_t most) const {
    std::vector<std::size_t> found;
    for (const std::string& id : listed(node, keyword, plural, most))
      found.push_back(find(node, node.has(plural) ? plural : keyword, keyword, id));
    return found;
  }

  // The good that `field` names, of which the market must be able to hold `count`.
  Amount stocked(const Node& node, std::string_view field, int count, std::size_t market) const {
    const std::size_t good = find(node, field, "good");
    const Market& seller = economy_.markets[market];
    const auto lot = std::ranges::find(seller.lots, good, &Lot::good);
    require(node, lot != seller.lots.end() && count <= lot->limit, field,
            fmt::format("the market {} cannot hold {} of {}", in_quotes(seller.id), count, in_quotes(node.text(field))),
            "give the market a lot of that good, with a high enough limit");
    return {good, count};
  }

  std::size_t food(const Node& node) const {
    const std::size_t good = find(node, "good", "good");
    require(node, economy_.goods[good].food > 0, "good", "this good is not food", "give it a food value above 0");
    return good;
  }

  Market market(const Node& node) const {
    Market market{node.id(), node.string("label"), node.string("actor"), node.whole("credits"), node.number("radius")};
    require(node, std::ranges::count(economy_.markets, market.actor, &Market::actor) == 0, "actor",
            "this actor already keeps a market", "place another NPC");
    if (node.has("hours")) {
      market.hours = {node.point("hours").x, node.point("hours").y};
      require(node, market.hours->open != market.hours->close, "hours", "the market opens and closes at the same hour",
              "leave hours out to stay open");
    }
    for (const Node* given : counted(node, "lot", 1, 8)) {
      Lot lot{given->id(), find(*given, "good", "good"), given->whole("quantity"), given->whole("limit")};
      if (given->has("price")) lot.price = given->whole("price");
      require(*given, std::ranges::count(market.lots, lot.good, &Lot::good) == 0, "good",
              "the market already has a lot of this good", "merge the two");
      require(*given, lot.quantity <= lot.limit, "quantity", "the quantity is over the limit", "raise the limit");
      market.lots.push_back(std::move(lot));
    }
    return market;
  }

  Work work(const Node& node) const {
    Work work{.id = node.id(),
              .label = node.string("label"),
              .market = find(node, "market", "market"),
              .seconds = node.number("seconds"),
              .pay = node.whole("pay"),
              .effort = node.number("effort"),
              .capacity = node.whole("capacity"),
              .target = node.whole("target"),
              .milestone = find_if_given(node, "requires", "milestone")};
    if (node.text("kind") == "service") return work;
    const auto ingredients = counted(node, "ingredient", 0, 4);
    require(node, node.has("input") == ingredients.empty() && node.has("take") == ingredients.empty(), {},
            "work takes either one input or a list of ingredients",
            "give input and take, or 1 to 4 ingredient statements");
    if (ingredients.empty()) work.inputs.push_back(stocked(node, "input", node.whole("take"), work.market));
    for (const Node* ingredient : ingredients) {
      const Amount amount = stocked(*ingredient, "good", ingredient->whole("take"), work.market);
      require(*ingredient, std::ranges::count(work.inputs, amount.good, &Amount::good) == 0, "good",
              "this ingredient is listed twice", "merge the two");
      work.inputs.push_back(amount);
    }
    for (const std::string_view field : {"output", "make", "target"}) {
      node.require(node.has(field), ErrorCode::field_required, field,
                   fmt::format("the field {} is missing", in_quotes(field)), "add it, or use kind=service");
    }
    work.output = {stocked(node, "output", std::max(node.whole("make"), work.target), work.market).good,
                   node.whole("make")};
    return work;
  }

  Delivery delivery(const Node& node) const {
    const std::size_t from = find(node, "from", "market");
    const std::size_t to = find(node, "to", "market");
    require(node, from != to, "to", "this delivery ends where it starts", "name two markets");
    stocked(node, "good", node.whole("quantity"), from);
    return {node.id(),
            node.string("label"),
            from,
            to,
            stocked(node, "good", node.whole("quantity"), to),
            node.whole("pay"),
            node.whole("price"),
            node.whole("capacity"),
            grounds_of(node)};
  }

  Repair repair(const Node& node) const {
    const std::size_t market = find(node, "market", "market");
    require(node, node.has("kind") || node.has("kinds"), {}, "this repair mends nothing", "give kind or kinds");
    return {node.id(),
            node.string("label"),
            market,
            grounds_of(node),
            listed(node, "kind", "kinds", 18),
            stocked(node, "input", node.whole("take"), market),
            node.number("seconds"),
            node.whole("pay"),
            node.number("effort"),
            node.number("dispatch_s", 12)};
  }

  Meal meal(const Node& node) const {
    Meal meal{node.id(),        food(node),           find_all(node, "market", "markets", 4),
              grounds_of(node), node.number("eat_s"), node.strings("seats")};
    for (const std::size_t market : meal.markets) stocked(node, "good", 1, market);
    return meal;
  }

  Shift shift(const Node& node) const {
    const std::size_t market = find(node, "market", "market");
    require(node, economy_.markets[market].hours.has_value(), "market", "this market never closes", "give it hours");
    return {node.id(), market, node.point("rest"), grounds_of(node), node.number("lead_s", 15)};
  }

  Social social(const Node& node) const {
    return {node.id(),
            food(node),
            listed(node, {}, "seats", 4),
            grounds_of(node),
            node.number("eat_s"),
            node.number("cooldown_s", 600),
            node.number("max_fullness", 80)};
  }

  Milestone milestone(const Node& node) const {
    const std::string_view kind = node.text("kind");
    Milestone milestone{node.id(), node.string("label"), TaskKind::work,
                        find(node, "task", kind == "shared_meal" ? "social" : kind), node.whole("count")};
    if (kind == "delivery") milestone.kind = TaskKind::delivery;
    if (kind == "repair") milestone.kind = TaskKind::repair;
    if (kind == "shared_meal") milestone.kind = TaskKind::shared_meal;
    return milestone;
  }

  Account account(const Node& node) const {
    Account account{.id = node.id(),
                    .actor = node.text("actor") == "player" ? "" : node.string("actor"),
                    .credits = node.whole("credits"),
                    .capacity = node.whole("capacity"),
                    .satiety = node.number("satiety"),
                    .drain_per_s = node.number("drain_s"),
                    .shops = node.flag("shop"),
                    .works = find_all(node, "work", "works", 5),
                    .repairs = find_all(node, "repair", "repairs", 4),
                    .deliveries = find_all(node, "delivery", "deliveries", 4),
                    .meal = find_if_given(node, "meal", "meal"),
                    .shift = find_if_given(node, "shift", "shift"),
                    .social = find_if_given(node, "social", "social"),
                    .commutes = node.flag("commute"),
                    .grounds = grounds_of(node)};
    require(node, std::ranges::count(economy_.accounts, account.actor, &Account::actor) == 0, "actor",
            "this actor already has an account", "merge the two");
    const bool works = !account.works.empty();
    const bool travels = !account.repairs.empty() || !account.deliveries.empty();
    const auto forbid = [&node](bool holds, std::string_view message) {
      require(node, !holds, {}, message, "remove a policy, or give it to another NPC");
    };
    forbid(
        account.actor.empty() && (works || travels || account.shops || account.meal || account.shift || account.social),
        "the player's account has no policies");
    forbid(works && travels, "work excludes repairs and deliveries");
    forbid(account.shift && travels, "a shift excludes repairs and deliveries");
    forbid(account.meal && (account.shops || account.shift), "a meal excludes shop and shift");
    forbid(account.meal && (works || travels) && !node.has("commute"),
           "without commute, a meal excludes work, repairs and deliveries");
    return account;
  }

  void check_qualifications() const {
    for (std::size_t first = 0; first < economy_.works.size(); ++first) {
      std::size_t job = first;
      for (std::size_t steps = 0; steps < economy_.works.size() && economy_.works[job].milestone; ++steps) {
        const Milestone& needed = economy_.milestones[*economy_.works[job].milestone];
        if (needed.kind != TaskKind::work) break;
        job = needed.task;
        require(*root_.all("work")[first], job != first, "requires", "this work can be earned only by doing it",
                "remove one requires from the circle");
      }
    }
  }

  const Node& root_;
  Economy economy_;
};

}  // namespace

Economy build_economy(const Node& node) { return EconomyBuilder(node).run(); }

}  // namespace world_npc::dream
