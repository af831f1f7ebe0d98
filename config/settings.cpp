#include "config/settings.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json_fields.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/time_zone.h"
#include "director/rule_table.h"

namespace world_npc::config {
namespace {

constexpr std::string_view kPrefix = "WORLD_NPC_";
constexpr std::size_t kMaxConfigBytes = 1 << 20;
constexpr double kDayMs = 86'400'000;

// Says what is wrong with a value, or nothing. It may tidy the value. It never quotes one, which could be a secret.
using TextRule = std::string (*)(std::string& value);

struct Setting {
  std::string_view name;
  std::variant<std::string Settings::*, std::int64_t Settings::*, double Settings::*, bool Settings::*,
               std::optional<bool> Settings::*>
      member;
  double min = 0;
  double max = 0;
  TextRule rule = nullptr;
};

std::string one_of(std::string& value, std::initializer_list<std::string_view> words) {
  value = ascii_lower(value);
  return std::ranges::find(words, value) != words.end() ? ""
                                                        : fmt::format("must be one of: {}", fmt::join(words, ", "));
}
std::string mode(std::string& value) { return one_of(value, {"development", "production"}); }
std::string level(std::string& value) { return one_of(value, {"debug", "info", "warn", "error", "off"}); }
std::string log_format(std::string& value) { return one_of(value, {"text", "json"}); }
std::string header_safe(std::string& value) {
  const bool safe = std::ranges::none_of(value, [](char c) { return static_cast<unsigned char>(c) < ' '; });
  return safe ? "" : "must be on one line";
}
std::string web_address(std::string& value) {
  const std::string url = ascii_lower(value);
  return url.starts_with("http://") || url.starts_with("https://") ? header_safe(value)
                                                                   : "must start with http:// or https://";
}
// An entry that no browser would send, such as a bare host name, would silently allow nothing.
std::string origin_list(std::string& value) {
  for (std::string_view rest = value; !rest.empty();) {
    std::string_view origin = rest.substr(0, rest.find_first_of(", "));
    rest.remove_prefix(std::min(origin.size() + 1, rest.size()));
    if (origin.ends_with('/') && !origin.ends_with("://")) origin.remove_suffix(1);
    if (origin.empty() || origin == "*" || ascii_lower(origin) == "null") continue;
    const std::size_t mark = origin.find("://");
    if (mark == std::string_view::npos || mark == 0 || origin.find_first_of("/*?#", mark + 3) != std::string_view::npos)
      return "must be * or a list of origins such as https://game.example:8443, with no path or wildcard";
  }
  return "";
}
std::string json_object(std::string& value) {
  const auto json = Json::parse(value, JsonSyntax::relaxed);
  if (!json || !json->is_object()) return "must be a JSON object";
  value = json->dump();
  return "";
}
std::string header_object(std::string& value) {
  if (std::string fault = json_object(value); !fault.empty()) return fault;
  for (const Json& header : Json(*Json::parse(value))) {
    std::string line = std::string(header.key()) + header.string();
    if (!header.is_string() || !header_safe(line).empty()) return "must give each header one line of text";
  }
  return "";
}
std::string moment(std::string& value) {
  return TimeZone().parse(value) ? "" : "is wrong: " + TimeZone().parse(value).error();
}
bool is_bare_address(std::string& value, std::string_view scheme) {
  if (value.ends_with('/')) value.pop_back();
  return value.starts_with(scheme) && value.size() > scheme.size() &&
         value.find_first_of("/?#@ ", scheme.size()) == std::string::npos;
}
std::string node_address(std::string& value) {
  return is_bare_address(value, "http://") ? "" : "must be like http://10.0.0.5:8080, with no path";
}
std::string node_gateway_address(std::string& value) {
  return is_bare_address(value, "ws://") ? "" : "must be like ws://10.0.0.5:8081, with no path";
}
std::string long_secret(std::string& value) { return value.size() >= 32 ? "" : "must have 32 bytes or more"; }

constexpr std::array kSettings = std::to_array<Setting>({
    {"WORLD", &Settings::world},
    {"TEMPLATES", &Settings::templates},
    {"DATA", &Settings::data},
    {"WORLD_IDLE_MS", &Settings::world_idle_ms, 1, 365 * kDayMs},
    {"WORLD_EVENT_BACKLOG", &Settings::world_event_backlog, 16, 1e7},
    {"MAX_WORLDS", &Settings::max_worlds, 1, 1e9},
    {"MAX_AWAKE_WORLDS", &Settings::max_awake_worlds, 1, 1e6},
    {"DATABASE_URL", &Settings::database_url},
    {"DATABASE_CONNECTIONS", &Settings::database_connections, 1, 256},
    {"NODE_URL", &Settings::node_url, 0, 0, node_address},
    {"NODE_GATEWAY_URL", &Settings::node_gateway_url, 0, 0, node_gateway_address},
    {"LEASE_MS", &Settings::lease_ms, 200, 600'000},
    {"HOST", &Settings::host},
    {"PORT", &Settings::port, 0, 65'535},
    {"GATEWAY_PORT", &Settings::gateway_port, 0, 65'535},
    {"SEED", &Settings::seed, 0, 0x1p53},
    {"PLANNER_URL", &Settings::planner_url, 0, 0, web_address},
    {"PLANNER_API_KEY", &Settings::planner_api_key, 0, 0, header_safe},
    {"PLANNER_MODEL", &Settings::planner_model},
    {"DIALOGUE_MODEL", &Settings::dialogue_model},
    {"MODEL_EXTRA_BODY", &Settings::model_extra_body, 0, 0, json_object},
    {"MODEL_EXTRA_HEADERS", &Settings::model_extra_headers, 0, 0, header_object},
    {"MODEL_TIMEOUT_MS", &Settings::model_timeout_ms, 1, kDayMs},
    {"MODEL_CONCURRENCY", &Settings::model_concurrency, 1, 1024},
    {"MODEL_CONTEXT_TOKENS", &Settings::model_context_tokens, 512, 1e7},
    {"DIALOGUE_TIMEOUT_MS", &Settings::dialogue_timeout_ms, 1, 3'600'000},
    {"DAILY_TOKEN_BUDGET", &Settings::daily_token_budget, 0, 1e15},
    {"DIALOGUE_BUDGET_SHARE", &Settings::dialogue_budget_share, 0, 1},
    {"RESIDENT_DAILY_TOKENS", &Settings::resident_daily_tokens, 0, 1e15},
    {"STATE_PATH", &Settings::state_path},
    {"PERSISTENCE", &Settings::persistence},
    {"TURNS_PER_PAIR", &Settings::turns_per_pair, 2, 100'000},
    {"STORED_TURNS", &Settings::stored_turns, 2, 1e10},
    {"EVENT_BACKLOG", &Settings::event_backlog, 16, 1e7},
    {"REPLAN_COOLDOWN_MS", &Settings::replan_cooldown_ms, 0, 365 * kDayMs},
    {"SOCIAL_ENABLED", &Settings::social_enabled},
    {"SOCIAL_COOLDOWN_MS", &Settings::social_cooldown_ms, 0, 365 * kDayMs},
    {"INTERACT_COOLDOWN_MS", &Settings::interact_cooldown_ms, 0, kDayMs},
    {"MESSAGE_CHARACTERS", &Settings::message_characters, 1, 10'000},
    {"REPLY_CHARACTERS", &Settings::reply_characters, 20, 10'000},
    {"MAX_MATCHES", &Settings::max_matches, 1, 1e6},
    {"MATCH_IDLE_MS", &Settings::match_idle_ms, 1, 365 * kDayMs},
    {"TIME_SCALE", &Settings::time_scale, 0, 1e6},
    {"START_TIME", &Settings::start_time, 0, 0, moment},
    {"TEST_CONTROLS", &Settings::test_controls},
    {"TEST_CONTROL_TOKEN", &Settings::test_control_token},
    {"RECORD", &Settings::record},
    {"ENV", &Settings::env, 0, 0, mode},
    {"JWT_SECRET", &Settings::jwt_secret, 0, 0, long_secret},
    {"JWT_PUBLIC_KEY", &Settings::jwt_public_key},
    {"JWT_JWKS", &Settings::jwt_jwks},
    {"JWT_SUBJECT_CLAIM", &Settings::jwt_subject_claim},
    {"JWT_ISSUER", &Settings::jwt_issuer},
    {"JWT_AUDIENCE", &Settings::jwt_audience},
    {"ALLOWED_ORIGINS", &Settings::allowed_origins, 0, 0, origin_list},
    {"CLIENT_CHAT", &Settings::client_chat},
    {"MODERATION_URL", &Settings::moderation_url, 0, 0, web_address},
    {"MODERATION_API_KEY", &Settings::moderation_api_key, 0, 0, header_safe},
    {"CLIENT_PRESENCE", &Settings::client_presence},
    {"LOG_LEVEL", &Settings::log_level, 0, 0, level},
    {"LOG_FORMAT", &Settings::log_format, 0, 0, log_format},
});

// WORLD_NPC_TIME_SCALE, TIME_SCALE, timeScale and --time-scale all give "timescale".
std::string plain_name(std::string_view name) {
  std::string plain = ascii_lower(trim(name));
  std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
  if (plain.starts_with("worldnpc")) plain.erase(0, 8);
  return plain == "state" ? "statepath" : plain;
}

std::string assign(const Setting& setting, std::string_view text, Settings& settings) {
  const auto number = parse_number(text);
  const bool in_range = number && *number >= setting.min && *number <= setting.max;
  const auto range_fault = [&](std::string_view kind) {
    return fmt::format("must be {} from {:.0f} to {:.0f}, not {}", kind, setting.min, setting.max, in_quotes(text));
  };
  return std::visit(Overloaded{[&](std::string Settings::* member) {
                                 settings.*member = text;
                                 return setting.rule != nullptr ? setting.rule(settings.*member) : "";
                               },
                               [&](std::int64_t Settings::* member) -> std::string {
                                 if (!in_range || *number != std::trunc(*number)) return range_fault("a whole number");
                                 settings.*member = static_cast<std::int64_t>(*number);
                                 return "";
                               },
                               [&](double Settings::* member) -> std::string {
                                 if (!in_range) return range_fault("a number");
                                 settings.*member = *number;
                                 return "";
                               },
                               [&](auto member) -> std::string {
                                 const auto on = parse_switch(text);
                                 if (!on) return "must be on or off, not " + in_quotes(text);
                                 settings.*member = on == true;
                                 return "";
                               }},
                    setting.member);
}

// DIRECTOR and peakPerPlayer give DIRECTOR_PEAK_PER_PLAYER.
std::string rule_setting(std::string_view group, std::string_view rule) {
  std::string name = fmt::format("{}_{}", group, director::split_words(rule, '_'));
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

// A setting or a rule.
struct Target {
  std::string name;
  std::function<std::string(std::string_view value)> assign;
};

template <class AnyRules>
void add_rules(std::vector<Target>& targets, std::string_view group, AnyRules& rules) {
  for (const std::string_view rule : director::rule_names<AnyRules>()) {
    targets.push_back({rule_setting(group, rule),
                       [&rules, rule](std::string_view value) { return director::set_rule(rules, rule, value); }});
  }
}

std::vector<Target> targets_in(Settings& settings) {
  std::vector<Target> targets;
  targets.reserve(kSettings.size());
  for (const Setting& setting : kSettings) {
    targets.push_back({std::string(setting.name),
                       [&setting, &settings](std::string_view value) { return assign(setting, value, settings); }});
  }
  add_rules(targets, "DIRECTOR", settings.director);
  add_rules(targets, "WAVES", settings.waves);
  return targets;
}

template <class AnyRules>
void check_rules(Diagnostics& problems, std::string_view group, const AnyRules& rules) {
  const auto spell = [&](std::string_view rule) { return std::string(kPrefix) + rule_setting(group, rule); };
  std::string conflict = director::find_conflict(rules, spell);
  if (!conflict.empty()) problems.push_back({.code = "bad_setting", .message = std::move(conflict)});
}

// `place` says where the value was written.
void apply(LoadedSettings& loaded, std::string_view name, std::string_view value, Diagnostic place) {
  if (name.starts_with("--") && value.empty()) return;  // Every flag is listed, given or not.
  const std::vector<Target> targets = targets_in(loaded.settings);
  const auto target = std::ranges::find(targets, plain_name(name), [](const Target& t) { return plain_name(t.name); });
  if (target == targets.end()) {
    std::vector<std::string_view> names(targets.size());
    std::ranges::transform(targets, names.begin(), &Target::name);
    place.severity = Severity::warning;
    place.code = "unknown_key";
    place.message = "there is no setting " + in_quotes(name);
    place.hint = did_you_mean(name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name, names, "it is ignored");
    return loaded.problems.push_back(std::move(place));
  }
  if (trim(value).empty()) return;
  const std::string fault = target->assign(trim(value));
  if (fault.empty()) return;
  const std::string full_name = fmt::format("{}{}", kPrefix, target->name);
  place.message =
      name == full_name ? fmt::format("{} {}", name, fault) : fmt::format("{} ({}) {}", name, full_name, fault);
  loaded.problems.push_back(std::move(place));
}

std::string as_text(const Json& value) {
  if (!value.is_array()) return value.is_string() || value.is_null() ? value.string() : value.dump();
  std::string list;
  for (const Json& item : value) list += (list.empty() ? "" : ",") + as_text(item);
  return list;
}

void apply_file(LoadedSettings& loaded, const std::string& file) {
  auto root = read_text_file(file, kMaxConfigBytes).and_then([](const std::string& text) {
    return Json::parse(text, JsonSyntax::relaxed);
  });
  if (root && !root->is_object())
    root = fail(Diagnostic{.code = "wrong_type", .message = "settings must be one JSON object"});
  if (!root) {
    root.error().file = file;
    return loaded.problems.push_back(root.error());
  }
  const auto apply_value = [&](std::string_view name, const Json& value) {
    apply(loaded, name, as_text(value),
          {.code = "bad_setting", .file = file, .line = value.line(), .column = value.column()});
  };
  for (const Json& value : *root) {
    const std::string group = plain_name(value.key());
    if (value.is_object() && (group == "director" || group == "waves")) {
      for (const Json& rule : value) apply_value(fmt::format("{}_{}", group, rule.key()), rule);
    } else {
      apply_value(value.key(), value);
    }
  }
}

}  // namespace

std::vector<std::string> Settings::missing_model_settings() const {
  std::vector<std::string> missing;
  if (planner_url.empty()) missing.emplace_back("WORLD_NPC_PLANNER_URL");
  if (planner_api_key.empty()) missing.emplace_back("WORLD_NPC_PLANNER_API_KEY");
  if (planner_model.empty()) missing.emplace_back("WORLD_NPC_PLANNER_MODEL");
  return missing;
}

bool Settings::is_production() const {
  return env.empty() ? !is_loopback(host) || has_token_key() : env == "production";
}

std::string Settings::state_file(std::string_view world_id) const {
  if (hosts_many()) return fmt::format("{}/worlds.db", data.empty() ? "data" : data);
  return state_path.empty() ? fmt::format("data/{}.db", world_id) : state_path;
}

LoadedSettings load_settings(const SettingSources& sources) {
  LoadedSettings loaded;
  if (!sources.config_file.empty()) apply_file(loaded, sources.config_file);
  for (const auto& [name, value] : sources.environment) {
    if (name.starts_with(kPrefix)) apply(loaded, name, value, {.code = "bad_setting"});
  }
  for (const auto& [name, value] : sources.flags) apply(loaded, name, value, {.code = "bad_flag"});
  if (has_errors(loaded.problems)) return loaded;
  check_rules(loaded.problems, "DIRECTOR", loaded.settings.director);
  check_rules(loaded.problems, "WAVES", loaded.settings.waves);
  return loaded;
}

Diagnostics check_for_serving(const Settings& settings) {
  Diagnostics problems;
  const auto refuse = [&](std::string message, std::string hint) {
    problems.push_back({.code = "bad_setting", .message = std::move(message), .hint = std::move(hint)});
  };
  if (settings.hosts_many() && !settings.persistence)
    refuse("many worlds need WORLD_NPC_PERSISTENCE, since they sleep on disk",
           "unset it, and give --data a scratch folder");
  if (!settings.data.empty() && !settings.database_url.empty())
    refuse("WORLD_NPC_DATABASE_URL and --data both say where the worlds are",
           "keep one; `world-npc import-state` copies a folder's worlds into the database");
  if (!settings.is_production()) {
    if (settings.test_controls && settings.test_control_token.empty()) {
      refuse("WORLD_NPC_TEST_CONTROLS is on without WORLD_NPC_TEST_CONTROL_TOKEN", "set the token to any text");
    }
    return problems;
  }
  const std::string or_develop = ", or set WORLD_NPC_ENV=development";
  if (settings.time_scale != 1)
    refuse("production refuses a time scale (WORLD_NPC_TIME_SCALE)", "unset it" + or_develop);
  if (!settings.start_time.empty())
    refuse("production refuses a start time (WORLD_NPC_START_TIME)", "unset it" + or_develop);
  if (!settings.record.empty()) refuse("production refuses to record (WORLD_NPC_RECORD)", "unset it" + or_develop);
  if (!settings.has_token_key()) {
    refuse("production needs a key to check tokens with",
           "set WORLD_NPC_JWT_SECRET, WORLD_NPC_JWT_PUBLIC_KEY or WORLD_NPC_JWT_JWKS" + or_develop);
  }
  return problems;
}

std::vector<std::string_view> setting_names() {
  std::vector<std::string_view> names(kSettings.size());
  std::ranges::transform(kSettings, names.begin(), &Setting::name);
  return names;
}

std::string host_in_a_url(const std::string& host) {
  return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

bool is_loopback(std::string_view host) {
  if (host.starts_with("::ffff:")) host.remove_prefix(7);
  const bool is_address = host.find_first_not_of("0123456789.") == std::string_view::npos;
  return equals_ignoring_case(host, "localhost") || host == "::1" || host == "[::1]" ||
         (is_address && host.starts_with("127."));
}

}  // namespace world_npc::config
