#include <algorithm>

#include "dialogue/tree.h"

namespace world_npc::dialogue {
namespace {

using Op = Step::Op;

std::int64_t saturated(__int128 number) {
  return static_cast<std::int64_t>(std::clamp<__int128>(number, -kMaxAmount, kMaxAmount));
}

__int128 combine(Op op, __int128 a, __int128 b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return b == 0 ? 0 : a / b;
    case Op::remainder: return b == 0 ? 0 : a % b;
    case Op::less: return a < b;
    case Op::at_most: return a <= b;
    case Op::greater: return a > b;
    case Op::at_least: return a >= b;
    case Op::equal: return a == b;
    case Op::unequal: return a != b;
    case Op::both: return a != 0 && b != 0;
    default: return a != 0 || b != 0;
  }
}

// The facts at one moment. Each value is worked out once, so values that build on one another cannot multiply the cost.
class Reading {
 public:
  Reading(const Tree& tree, const Facts& facts) : facts_(facts) {
    values_.reserve(tree.values.size());
    for (const Expression& value : tree.values) values_.push_back(of(value));
  }

  [[nodiscard]] std::int64_t of(const Expression& expression) const {
    std::vector<std::int64_t> stack;
    for (const Step& step : expression.steps) {
      if (step.op < Op::negate) {
        stack.push_back(read(step));
      } else if (step.op < Op::add) {
        stack.back() = step.op == Op::negate ? -stack.back() : stack.back() == 0;
      } else {
        const std::int64_t right = stack.back();
        stack.pop_back();
        stack.back() = saturated(combine(step.op, stack.back(), right));
      }
    }
    // Another dialog may keep a count in a flag that this one reads as true or false.
    return expression.type == Expression::Type::truth ? stack.back() != 0 : stack.back();
  }

  [[nodiscard]] bool allows(const Choice& choice) const { return !choice.when || of(*choice.when) != 0; }

  [[nodiscard]] std::string text_of(const Piece& piece) const {
    switch (piece.kind) {
      case Piece::Kind::text: return piece.text;
      case Piece::Kind::npc: return facts_.npc_name;
      case Piece::Kind::player: return facts_.player_name;
      case Piece::Kind::time: return format_minute(facts_.time.minute());
      case Piece::Kind::expression: break;
    }
    const std::int64_t number = of(piece.expression);
    if (piece.expression.type == Expression::Type::number) return std::to_string(number);
    return number != 0 ? "true" : "false";
  }

 private:
  [[nodiscard]] std::int64_t read(const Step& step) const {
    switch (step.op) {
      case Op::value: return values_[static_cast<std::size_t>(step.number)];
      case Op::flag: return facts_.flags.contains(step.name) ? facts_.flags.at(step.name) : step.number;
      case Op::credits: return facts_.account.credits;
      case Op::space: return std::max<std::int64_t>(0, facts_.account.space());
      case Op::goods: return facts_.account.count(step.name);
      case Op::time: return facts_.time.minute();
      case Op::hour: return facts_.time.minute() / 60;
      case Op::day: return weekday(facts_.time.date()) == step.number;
      case Op::activity: return static_cast<std::int64_t>(facts_.activity) == step.number;
      case Op::notice: return std::ranges::count(facts_.notice_tags, step.name) > 0;
      case Op::familiar: return facts_.familiar;
      case Op::ok: return facts_.ok;
      default: return step.number;
    }
  }

  const Facts& facts_;
  std::vector<std::int64_t> values_;
};

// Gives the events that it raised.
std::vector<std::string> carry_out(const Tree& tree, const std::vector<Effect>& effects, Facts& facts) {
  const Reading before(tree, facts);
  Posting posting{&facts.account};
  Flags flags = facts.flags;
  std::vector<std::string> raised;
  for (const Effect& effect : effects) {
    switch (effect.kind) {
      case Effect::Kind::credits: posting.credits += before.of(effect.amount); break;
      case Effect::Kind::goods: posting.goods[effect.name] += before.of(effect.amount); break;
      case Effect::Kind::flag: flags[effect.name] = before.of(effect.amount); break;
      case Effect::Kind::raise: raised.push_back(effect.name); break;
    }
  }
  facts.ok = transfer({&posting, 1}).has_value();
  if (!facts.ok) return {};
  facts.flags = std::move(flags);
  return raised;
}

}  // namespace

Shown enter(const Tree& tree, const TreeNode& node, Facts& facts) {
  Shown shown;
  if (!node.effects.empty()) shown.raised = carry_out(tree, node.effects, facts);
  const Reading reading(tree, facts);
  for (const Piece& piece : node.line) shown.line += reading.text_of(piece);
  for (std::size_t i = 0; i < node.choices.size(); ++i) {
    if (reading.allows(node.choices[i])) shown.choices.push_back(i);
  }
  return shown;
}

bool is_open(const Tree& tree, const Choice& choice, const Facts& facts) { return Reading(tree, facts).allows(choice); }

}  // namespace world_npc::dialogue
