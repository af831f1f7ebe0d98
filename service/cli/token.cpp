#include <filesystem>

#include <fmt/format.h>

#include "base/clock.h"
#include "base/json_fields.h"
#include "service/auth/tokens.h"
#include "service/cli/commands.h"

namespace world_npc::cli {
namespace {

constexpr double kMaxTtlMs = 3650.0 * kMsPerDay;

std::optional<std::int64_t> parse_ttl_ms(std::string_view written) {
  const std::string text = ascii_lower(trim(written));
  const std::size_t unit = text.empty() ? std::string::npos : std::string_view("smhd").find(text.back());
  const auto count = parse_number(unit == std::string::npos ? text : text.substr(0, text.size() - 1));
  const double ms = count.value_or(0) * std::array{1e3, 6e4, 3.6e6, 8.64e7}[unit == std::string::npos ? 0 : unit];
  return ms >= 1000 && ms <= kMaxTtlMs ? std::optional(static_cast<std::int64_t>(ms)) : std::nullopt;
}

}  // namespace

int token(const config::Settings& settings, const TokenOptions& options) {
  const auto ttl_ms = parse_ttl_ms(options.ttl);
  if (!ttl_ms) return complain("--ttl must be from 1s to 3650d, such as 90s, 15m, 1h or 7d", kWrongUsage);
  if (!is_user_id(options.subject)) return complain("--subject must be one line of 1 to 200 characters", kWrongUsage);
  if (settings.hosts_many() && options.names_a_world)
    return complain("with many worlds, name one with --world-id", kWrongUsage);
  const bool is_for_one_world = !settings.hosts_many() && options.world_id.empty() &&
                                (options.names_a_world || settings.world != config::Settings().world);
  const auto town = is_for_one_world ? load_town(settings) : nullptr;
  if (is_for_one_world && !town) return kFailed;
  const auto state_file =
      town ? std::filesystem::path(settings.state_file(town->id)) : choose_state_file(settings, false);
  if (!state_file) return kFailed;
  const auto keys = auth::load_keys(settings, *state_file);
  if (!keys) return complain(keys.error());
  if (keys->secret.empty())
    return complain("a public key cannot sign: get tokens from its issuer, or set WORLD_NPC_JWT_SECRET too");

  const std::int64_t now = Clock().utc_ms();
  const auth::Role role = options.role == "backend"   ? auth::Role::backend
                          : options.role == "monitor" ? auth::Role::monitor
                                                      : auth::Role::resident;
  fmt::print("{}\n",
             auth::issue_token(*keys, {options.subject, role, now + *ttl_ms}, now, town ? town->id : options.world_id));
  return 0;
}

}  // namespace world_npc::cli
