#include "director/rule_table.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json_fields.h"
#include "base/overloaded.h"
#include "base/text.h"

namespace world_npc::director {
namespace {

template <class AnyRules>
struct Rule {
  std::string_view name;
  std::variant<double AnyRules::*, std::int64_t AnyRules::*, bool AnyRules::*, Style AnyRules::*> member;
  double min = 0;
  double max = 0;
};

constexpr double kMaxCount = INT32_MAX;
constexpr double kMaxSeconds = 1e9;

constexpr std::array kDirectorRules = std::to_array<Rule<Rules>>({
    {"peakPerPlayer", &Rules::peak_per_player, 0, 100},
    {"buildUpPerPlayer", &Rules::build_up_per_player, 0, 100},
    {"relaxPerPlayer", &Rules::relax_per_player, 0, 100},
    {"absoluteCap", &Rules::absolute_cap, 0, kMaxCount},
    {"spawnBurst", &Rules::spawn_burst, 0, kMaxCount},
    {"peakStress", &Rules::peak_stress, 0, 1},
    {"relaxBreakStress", &Rules::relax_break_stress, 0, 1},
    {"sustainSeconds", &Rules::sustain_seconds, 0, 60},
    {"fadeSeconds", &Rules::fade_seconds, 0, 120},
    {"relaxSeconds", &Rules::relax_seconds, 0, 300},
    {"relaxDistance", &Rules::relax_distance, 0, 2000},
    {"spawnAhead", &Rules::spawn_ahead, 0, 1000},
    {"spawnMinDistance", &Rules::spawn_min_distance, 0, 500},
    {"spawnMaxDistance", &Rules::spawn_max_distance, 0, 2000},
    {"behindFraction", &Rules::behind_fraction, 0, 1},
    {"spawnInterval", &Rules::spawn_interval, 0, 10},
    {"reclaimInterval", &Rules::reclaim_interval, 0, 60},
    {"spawnOutOfSight", &Rules::spawn_out_of_sight},
    {"thinSpawnPoints", &Rules::thin_spawn_points},
    {"stressDecay", &Rules::stress_decay, 0, 1},
    {"stressPerThreat", &Rules::stress_per_threat, 0, 1},
    {"stressPerDamage", &Rules::stress_per_damage, 0, 10},
    {"stressThreatRadius", &Rules::stress_threat_radius, 0, 100},
    {"stressFromWorstPlayer", &Rules::stress_from_worst_player},
    {"enabled", &Rules::enabled},
});

constexpr std::array kWaveRules = std::to_array<Rule<WaveRules>>({
    {"style", &WaveRules::style},
    {"count", &WaveRules::count, -kMaxCount, kMaxCount},
    {"firstQuietSeconds", &WaveRules::first_quiet_seconds, 0, kMaxSeconds},
    {"quietSeconds", &WaveRules::quiet_seconds, 0, kMaxSeconds},
    {"hordeSeconds", &WaveRules::horde_seconds, 0, kMaxSeconds},
    {"waveBase", &WaveRules::wave_base, -1e6, 1e6},
    {"wavePerPlayer", &WaveRules::wave_per_player, -1e6, 1e6},
    {"growth", &WaveRules::growth, -100, 100},
    {"growthAccel", &WaveRules::growth_accel, -100, 100},
    {"releaseBase", &WaveRules::release_base, 0, 1e6},
    {"releaseGrowth", &WaveRules::release_growth, -100, 100},
    {"overtimeSeconds", &WaveRules::overtime_seconds, 0, kMaxSeconds},
    {"stragglerCount", &WaveRules::straggler_count, 0, kMaxCount},
    {"stragglerSeconds", &WaveRules::straggler_seconds, 0, kMaxSeconds},
    {"twilightSeconds", &WaveRules::twilight_seconds, 0, kMaxSeconds},
});

const auto& table(const Rules& /*rules*/) { return kDirectorRules; }
const auto& table(const WaveRules& /*rules*/) { return kWaveRules; }

std::string read_number(std::string_view text, double min, double max, bool whole, double& into) {
  const auto number = parse_number(text);
  if (!number || *number < min || *number > max || (whole && *number != std::trunc(*number))) {
    return fmt::format("must be a {}number from {:.0f} to {:.0f}, not {}", whole ? "whole " : "", min, max,
                       in_quotes(text));
  }
  into = *number;
  return "";
}

std::string read_switch(std::string_view text, bool& into) {
  const auto on = parse_switch(text);
  into = on.value_or(into);
  return on ? "" : "must be true or false, not " + in_quotes(text);
}

std::string read_style(std::string_view text, Style& into) {
  const auto* found = std::ranges::find(kStyleNames, ascii_lower(trim(text)));
  if (found == kStyleNames.end()) {
    return fmt::format("must be one of: {}, not {}", fmt::join(kStyleNames, ", "), in_quotes(text));
  }
  into = static_cast<Style>(found - kStyleNames.begin());
  return "";
}

}  // namespace

template <class AnyRules>
std::vector<std::string_view> rule_names() {
  std::vector<std::string_view> names(table(AnyRules{}).size());
  std::ranges::transform(table(AnyRules{}), names.begin(), &Rule<AnyRules>::name);
  return names;
}

template <class AnyRules>
std::string_view find_rule(std::string_view written) {
  std::string plain(trim(written));
  std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
  for (const auto& rule : table(AnyRules{})) {
    if (equals_ignoring_case(rule.name, plain)) return rule.name;
  }
  return {};
}

template <class AnyRules>
std::string set_rule(AnyRules& rules, std::string_view name, std::string_view value) {
  const auto* rule = std::ranges::find(table(rules), name, &Rule<AnyRules>::name);
  assert(rule != table(rules).end());
  const Overloaded read{[&](double& into) { return read_number(value, rule->min, rule->max, false, into); },
                        [&](std::int64_t& into) {
                          auto number = static_cast<double>(into);
                          std::string fault = read_number(value, rule->min, rule->max, true, number);
                          into = static_cast<std::int64_t>(number);
                          return fault;
                        },
                        [&](bool& into) { return read_switch(value, into); },
                        [&](Style& into) { return read_style(value, into); }};
  return std::visit([&](auto member) { return read(rules.*member); }, rule->member);
}

template <class AnyRules>
void write_rules(JsonWriter& out, const AnyRules& rules) {
  const Overloaded write{[&](Style style) { out.value(kStyleNames.at(static_cast<std::size_t>(style))); },
                         [&](auto value) { out.value(value); }};
  out.begin_object();
  for (const auto& rule : table(rules)) {
    out.key(rule.name);
    std::visit([&](auto member) { write(rules.*member); }, rule.member);
  }
  out.end_object();
}

template std::vector<std::string_view> rule_names<Rules>();
template std::vector<std::string_view> rule_names<WaveRules>();
template std::string_view find_rule<Rules>(std::string_view);
template std::string_view find_rule<WaveRules>(std::string_view);
template std::string set_rule(Rules&, std::string_view, std::string_view);
template std::string set_rule(WaveRules&, std::string_view, std::string_view);
template void write_rules(JsonWriter&, const Rules&);
template void write_rules(JsonWriter&, const WaveRules&);

std::string find_conflict(const Rules& rules, const Spelling& spell) {
  if (rules.spawn_min_distance >= rules.spawn_max_distance) {
    return fmt::format("{} ({}) must be below {} ({})", spell("spawnMinDistance"), rules.spawn_min_distance,
                       spell("spawnMaxDistance"), rules.spawn_max_distance);
  }
  if (rules.relax_per_player > rules.peak_per_player) {
    return fmt::format("{} ({}) must not be above {} ({})", spell("relaxPerPlayer"), rules.relax_per_player,
                       spell("peakPerPlayer"), rules.peak_per_player);
  }
  return rules.peak_stress > 0 ? "" : spell("peakStress") + " must be above 0";
}

std::string find_conflict(const WaveRules& rules, const Spelling& spell) {
  if (rules.style != Style::clock && rules.count < 1) return spell("count") + " must be 1 or more";
  if (rules.style == Style::cycle && rules.horde_seconds <= 0) {
    return spell("hordeSeconds") + " must be above 0 for a cycle";
  }
  if (rules.style == Style::rounds && rules.wave_base + rules.wave_per_player <= 0) {
    return fmt::format("{} or {} must be above 0 for rounds", spell("waveBase"), spell("wavePerPlayer"));
  }
  return rules.release_base > 0 ? "" : spell("releaseBase") + " must be above 0";
}

std::string split_words(std::string_view name, char separator) {
  std::string words;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z') words += separator;
    words += c;
  }
  return ascii_lower(words);
}

}  // namespace world_npc::director
