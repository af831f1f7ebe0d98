#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "director/rules.h"

namespace world_npc::config {

// Each member is the setting of the same name; docs/settings.md explains them.

// Those that one running world goes by.
struct WorldSettings {
  std::int64_t seed = 1;
  std::int64_t turns_per_pair = 2000;
  std::int64_t stored_turns = 2'000'000;
  std::int64_t event_backlog = 50'000;
  std::int64_t replan_cooldown_ms = 300'000;
  bool social_enabled = true;
  std::int64_t social_cooldown_ms = 30'000;
  std::int64_t interact_cooldown_ms = 1000;
  std::int64_t message_characters = 1000;
  std::int64_t reply_characters = 500;
  double time_scale = 1;
  std::string start_time;
  std::string record;
  std::uint64_t largest_town = 2000;  // Only tests set it. See executor::Options.
};

// With those of the process: its ports, keys, model, budget, storage and matches.
struct Settings : WorldSettings {
  std::string world = "harbor";
  std::string templates;
  std::string data;
  std::int64_t world_idle_ms = 60'000;
  std::int64_t world_event_backlog = 256;
  std::int64_t max_worlds = 1'000'000;
  std::int64_t max_awake_worlds = 5000;
  std::string database_url;
  std::int64_t database_connections = 8;
  std::string node_url;
  std::string node_gateway_url;
  std::int64_t lease_ms = 10'000;
  std::string host = "127.0.0.1";
  std::int64_t port = 8080;
  std::int64_t gateway_port = 8081;

  std::string planner_url;
  std::string planner_api_key;
  std::string planner_model;
  std::string dialogue_model;
  std::string model_extra_body;
  std::string model_extra_headers;
  std::int64_t model_timeout_ms = 60'000;
  std::int64_t model_concurrency = 4;
  std::int64_t model_context_tokens = 4096;
  std::int64_t dialogue_timeout_ms = 15'000;
  std::int64_t daily_token_budget = 2'000'000;
  double dialogue_budget_share = 0.5;
  std::int64_t resident_daily_tokens = 100'000;

  std::string moderation_url;
  std::string moderation_api_key;

  std::string state_path;
  bool persistence = true;

  std::int64_t max_matches = 5000;
  std::int64_t match_idle_ms = 3'600'000;
  director::Rules director;   // DIRECTOR_...
  director::WaveRules waves;  // WAVES_...

  bool test_controls = false;
  std::string test_control_token;

  std::string env;
  std::string jwt_secret;
  std::string jwt_public_key;
  std::string jwt_jwks;
  std::string jwt_subject_claim = "sub";
  std::string jwt_issuer;
  std::string jwt_audience;
  std::string allowed_origins;
  std::optional<bool> client_presence;
  bool client_chat = true;
  std::string log_level = "info";
  std::string log_format = "text";

  [[nodiscard]] bool has_model() const { return missing_model_settings().empty(); }
  // The full names of those among the model's three that are not set.
  [[nodiscard]] std::vector<std::string> missing_model_settings() const;
  [[nodiscard]] bool has_token_key() const {
    return !jwt_secret.empty() || !jwt_public_key.empty() || !jwt_jwks.empty();
  }
  [[nodiscard]] bool is_production() const;
  [[nodiscard]] bool hosts_many() const { return !templates.empty() || !data.empty() || !database_url.empty(); }
  [[nodiscard]] bool keeps_files() const { return persistence && database_url.empty(); }
  // With many worlds, that of the list of them.
  [[nodiscard]] std::string state_file(std::string_view world_id) const;
};

// Later wins.
struct SettingSources {
  std::string config_file;                         // May be empty.
  std::map<std::string, std::string> environment;  // Only WORLD_NPC_... is read.
  std::map<std::string, std::string> flags;        // Such as "--time-scale".
};

struct LoadedSettings {
  Settings settings;
  Diagnostics problems;  // A flag's have the code "bad_flag".
};

[[nodiscard]] LoadedSettings load_settings(const SettingSources& sources);

// What stops these settings from serving: development aids in production, or a missing or weak token key.
[[nodiscard]] Diagnostics check_for_serving(const Settings& settings);

// Every setting's name, without WORLD_NPC_, other than the rules of directors and waves.
[[nodiscard]] std::vector<std::string_view> setting_names();

// Whether a host name or address, without a port, means this machine.
[[nodiscard]] bool is_loopback(std::string_view host);
// An IPv6 address gets its brackets.
[[nodiscard]] std::string host_in_a_url(const std::string& host);

}  // namespace world_npc::config
