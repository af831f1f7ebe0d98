#include "town/conditions/json_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "town/ledger.h"

namespace world_npc::conditions {

std::optional<Expression> JsonReader::when(JsonFields& fields) {
  return compile(fields.get("when"), "when", kMaxStatementCharacters, &Vocabulary::condition);
}

void JsonReader::add_effect(const Json& json, std::vector<Effect>& effects) {
  using Kind = Effect::Kind;
  auto effect = compile(json, "do", kMaxStatementCharacters, &Vocabulary::effect);
  if (!effect) return;
  const bool adds_up = effect->kind == Kind::credits || effect->kind == Kind::goods || effect->kind == Kind::raise;
  const auto is_alike = [&](const Effect& other) { return other.kind == effect->kind && other.name == effect->name; };
  if (!adds_up && std::ranges::any_of(effects, is_alike)) {
    const std::string name = effect->kind == Kind::liking ? "liking" : effect->name;
    problems_.error(json, "repeated_id",
                    effect->kind == Kind::act ? "this \"do\" has two acts"
                                              : fmt::format("this \"do\" sets {} twice", in_quotes(name)),
                    "keep one");
  }
  effects.push_back(std::move(*effect));
}

std::vector<Effect> JsonReader::effects(JsonFields& fields) {
  constexpr std::size_t kMaxEffects = 16;
  std::vector<Effect> found;
  if (const Json one = fields.get("do"); one.is_string()) {
    add_effect(one, found);
  } else {
    for (const Json& statement : fields.array("do", kMaxEffects)) add_effect(statement, found);
  }
  return found;
}

DeclaredFlag JsonReader::constant(const Json& json) {
  if (json.is_bool()) return {Expression::Type::truth, json.boolean() ? 1 : 0};
  return {Expression::Type::number, problems_.integer(json, json.key(), -kMaxAmount, kMaxAmount).value_or(0)};
}

Json JsonReader::members(JsonFields& fields, std::string_view key, std::size_t most) {
  Json object = fields.get(key);
  if (object.exists() && !object.is_object()) {
    problems_.error(object, "wrong_type", fmt::format("\"{}\" must be an object", key), R"(write it as {"name": ...})");
  } else if (object.size() > most) {
    problems_.error(object, "too_large", fmt::format("\"{}\" has over {} items", key, most), "use fewer");
  } else {
    return object;
  }
  return {};
}

}  // namespace world_npc::conditions
