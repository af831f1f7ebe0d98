#include "hosting/matches/body.h"

#include <cmath>

#include <fmt/format.h>

#include "base/given_id.h"
#include "director/rule_table.h"

namespace world_npc::matches {
namespace {

constexpr double kMaxDt = 1e9;
constexpr std::size_t kMaxRules = 100;

}  // namespace

Body::Body(const Json& body) : JsonFields(body.exists() ? body : *Json::parse("{}"), "the body", *this) {}

double Body::dt() {
  require({"dt"});
  return number("dt", 0, kMaxDt).value_or(0);
}

template <class AnyRules>
std::vector<std::string> Body::rules(AnyRules& rules) {
  const Json given = get("rules");
  if (given.exists() && (!given.is_object() || given.size() > kMaxRules)) {
    reject(fmt::format("\"rules\" must be an object with up to {} keys", kMaxRules));
    return {};
  }
  std::vector<std::string> warnings;
  for (const Json& value : given) {
    const std::string_view name = director::find_rule<AnyRules>(value.key());
    if (name.empty()) {
      const std::string hint = did_you_mean(value.key(), director::rule_names<AnyRules>(), "it is ignored");
      warnings.push_back(fmt::format("there is no rule {}; {}", in_quotes(value.key()), hint));
    } else if (!value.is_null()) {
      const std::string fault = director::set_rule(rules, name, value.is_string() ? value.string() : value.dump());
      if (!fault.empty()) reject(fmt::format("\"rules.{}\" {}", name, fault));
    }
  }
  std::string conflict =
      director::find_conflict(rules, [](std::string_view name) { return fmt::format("\"rules.{}\"", name); });
  if (!conflict.empty()) reject(std::move(conflict));
  return warnings;
}

template std::vector<std::string> Body::rules(director::Rules&);
template std::vector<std::string> Body::rules(director::WaveRules&);

std::string Body::id(const Json& value, const Place& place) {
  std::string id = read_id(value);
  if (id.empty()) reject(place, "must be a number, or one line of 1 to 200 characters");
  return id;
}

director::Vec3 Body::position(const Json& value, const Place& place) {
  std::array<double, 3> axes{};
  std::size_t sound = 0;
  if (value.is_array() && value.size() == axes.size()) {
    for (const Json& axis : value) {
      const auto number = read_number(axis);
      if (number && std::abs(*number) <= kMaxCoordinate) axes.at(sound++) = *number;
    }
  }
  if (sound != axes.size()) reject(place, "must be [x, y, z], each a number from -1e9 to 1e9");
  return {axes[0], axes[1], axes[2]};
}

void Body::reject(const Place& place, std::string_view fault) {
  if (error_count() > 0) return;
  reject(
      fmt::format("\"{}[{}]{}{}\" {}", place.list, place.index, place.member.empty() ? "" : ".", place.member, fault));
}

Answer<> Body::check() const {
  if (error_count() == 0) return {};
  const Diagnostic& first = all().front();
  return refuse(first.code == "too_large" ? refused::kTooLarge : refused::kInvalidRequest, first.message);
}

std::string read_id(const Json& value) {
  if (value.is_number()) return value.dump();
  return is_user_id(value.text()) ? value.string() : "";
}

std::optional<double> read_number(const Json& value) {
  return value.is_number() ? value.number() : parse_number(value.text());
}

void write_position(JsonWriter& out, director::Vec3 position) {
  out.begin_array().value(position.x).value(position.y).value(position.z).end_array();
}

}  // namespace world_npc::matches
