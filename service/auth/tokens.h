#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/refusal.h"
#include "base/string_map.h"
#include "config/settings.h"
#include "service/auth/caller.h"
#include "service/auth/key_set.h"

namespace world_npc::auth {

// What tokens are checked against.
struct Keys {
  std::string secret;  // For HS256.
  std::vector<PublicKey> public_keys;
  std::optional<KeySetSource> key_set;
  std::string issuer;
  std::vector<std::string> audiences;
  std::string subject_claim = "sub";
};

// Development with no key makes a secret and keeps it beside `state_file`. Opens no connection.
[[nodiscard]] Result<Keys> load_keys(const config::Settings& settings, const std::filesystem::path& state_file);
[[nodiscard]] std::filesystem::path secret_file_of(const std::filesystem::path& state_file);

// An HS256 token. `keys` has a secret. With a `world_id`, no other world takes it.
[[nodiscard]] std::string issue_token(const Keys& keys, const Caller& caller, std::int64_t now_utc_ms,
                                      std::string_view world_id = {});

[[nodiscard]] bool equals_in_constant_time(std::string_view a, std::string_view b);

// Safe from any thread. Tokens expire by the real clock, whatever the world's says.
class TokenChecker {
 public:
  static constexpr std::size_t kMaxTokenBytes = 8192;

  // With no `world_id`, it is for whoever uses the caller to check its `worlds`.
  TokenChecker(Keys keys, std::string world_id, std::function<std::int64_t()> steady_ms);

  // By the keys now at hand.
  [[nodiscard]] Answer<Caller> check(std::string_view token, std::int64_t now_utc_ms) const;
  // The same, unless all that the token lacks is a key that the provider may have added. Then this gives nullopt, and
  // `fetched` is called from another thread when it is time to check() again.
  [[nodiscard]] std::optional<Answer<Caller>> check_or_fetch(std::string_view token, std::int64_t now_utc_ms,
                                                             std::function<void()> fetched) const;
  // Both steps, for a thread that may wait some seconds.
  [[nodiscard]] Answer<Caller> check_and_wait(std::string_view token, std::int64_t now_utc_ms) const;

 private:
  struct Parts;
  struct Checked {
    Caller caller;
    KeySet::Snapshot key_set;  // That vouched for it; null if one of the service's own keys did.
  };

  [[nodiscard]] Answer<Checked> verify(const Parts& token, std::int64_t now_utc_ms) const;
  [[nodiscard]] Answer<> check_recipient(const Json& claims) const;
  [[nodiscard]] Answer<Caller> read_claims(const Json& claims, std::int64_t now_utc_ms) const;

  Keys keys_;
  std::string world_id_;
  // A backend sends one token a million times, and a signature costs more than most requests.
  mutable std::mutex mutex_;
  mutable StringMap<Checked> checked_;
  std::unique_ptr<KeySet> key_set_;  // Null without JWT_JWKS.
};

}  // namespace world_npc::auth
