#include "town/conditions/reading.h"

#include <algorithm>

namespace world_npc::conditions {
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

std::int64_t flag_in(const Flags& flags, const Step& step) {
  const auto found = flags.find(step.name);
  return found == flags.end() ? step.number : found->second;
}

}  // namespace

Reading::Reading(const Facts& facts, std::span<const Expression> values) : facts_(facts) {
  values_.reserve(values.size());
  for (const Expression& value : values) values_.push_back(of(value));
}

std::int64_t Reading::of(const Expression& expression) const {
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

std::string Reading::text_of(const Piece& piece) const {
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

std::int64_t Reading::read(const Step& step) const {
  switch (step.op) {
    case Op::value: return values_[static_cast<std::size_t>(step.number)];
    case Op::flag: return flag_in(facts_.flags, step);
    case Op::world_flag: return flag_in(facts_.world_flags, step);
    case Op::liking: return facts_.liking;
    case Op::credits: return facts_.account.credits;
    case Op::space: return std::max<std::int64_t>(0, facts_.account.space());
    case Op::goods: return facts_.account.count(step.name);
    case Op::time: return facts_.time.minute();
    case Op::hour: return facts_.time.minute() / 60;
    case Op::day: return weekday(facts_.time.date()) == step.number;
    case Op::activity: return static_cast<std::int64_t>(facts_.activity) == step.number;
    case Op::notice: return std::ranges::count(facts_.notice_tags, step.name) > 0;
    case Op::knows: return std::ranges::count(facts_.known, step.name) > 0;
    case Op::season: return facts_.season == step.name;
    case Op::familiar: return facts_.familiar;
    case Op::ok: return facts_.ok;
    default: return step.number;
  }
}

Signals carry_out(std::span<const Effect> effects, Facts& facts, std::span<const Expression> values,
                  const MayAct& may_act) {
  const Reading before(facts, values);
  Facts after = facts;
  Posting posting{&after.account};
  Signals signals;
  for (const Effect& effect : effects) {
    switch (effect.kind) {
      case Effect::Kind::credits: posting.credits += before.of(effect.amount); break;
      case Effect::Kind::goods: posting.goods[effect.name] += before.of(effect.amount); break;
      case Effect::Kind::flag: after.flags[effect.name] = before.of(effect.amount); break;
      case Effect::Kind::world_flag: after.world_flags[effect.name] = before.of(effect.amount); break;
      case Effect::Kind::liking: after.liking = std::clamp(before.of(effect.amount), -kMaxLiking, kMaxLiking); break;
      case Effect::Kind::raise: signals.raised.push_back(effect.name); break;
      case Effect::Kind::act: signals.act = effect.act; break;
    }
  }
  const bool ok = transfer({&posting, 1}).has_value() && (!signals.act || (may_act && may_act(*signals.act)));
  if (ok) facts = std::move(after);
  facts.ok = ok;
  return ok ? signals : Signals();
}

}  // namespace world_npc::conditions
