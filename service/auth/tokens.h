#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/refusal.h"
#include "base/string_map.h"
#include "config/settings.h"
#include "service/auth/caller.h"

namespace world_npc::auth {

struct Keys {
  std::string secret;            // For HS256.
  std::string public_key;        // PEM,
  std::string public_algorithm;  // for RS256 or ES256.
  std::string issuer;
  std::string audience;
};

// Development with no key makes a secret and keeps it beside `state_file`.
[[nodiscard]] Result<Keys> load_keys(const config::Settings& settings, const std::filesystem::path& state_file);
[[nodiscard]] std::filesystem::path secret_file_of(const std::filesystem::path& state_file);

// An HS256 token. `keys` has a secret.
[[nodiscard]] std::string issue_token(const Keys& keys, const Caller& caller, std::int64_t now_utc_ms);

[[nodiscard]] bool equals_in_constant_time(std::string_view a, std::string_view b);

// Safe from any thread.
class TokenChecker {
 public:
  static constexpr std::size_t kMaxTokenBytes = 8192;

  TokenChecker(Keys keys, std::string world_id) : keys_(std::move(keys)), world_id_(std::move(world_id)) {}

  // Tokens expire by the real clock, whatever the world's says.
  [[nodiscard]] Answer<Caller> check(std::string_view token, std::int64_t now_utc_ms) const;

 private:
  [[nodiscard]] Answer<Json> signed_claims(std::string_view token) const;
  [[nodiscard]] Answer<Caller> read_claims(const Json& claims, std::int64_t now_utc_ms) const;

  Keys keys_;
  std::string world_id_;
  // A backend sends one token a million times, and a signature costs more than most requests.
  mutable std::mutex mutex_;
  mutable StringMap<Caller> checked_;
};

}  // namespace world_npc::auth
