#include "service/auth/tokens.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <future>

#include <fmt/format.h>
#include <jwt/jwt.hpp>

#include "service/auth/base64url.h"

// cpp-jwt makes and splits tokens, and does their signatures. Its jwt::decode cannot be used: it refuses `typ: at+jwt`,
// asserts on an unknown `alg`, rounds a long numeric `sub`, and does not compare HS256 signatures in constant time.
namespace world_npc::auth {
namespace {

constexpr std::size_t kMaxRemembered = 4096;
constexpr std::int64_t kClockSkewMs = 60'000;

auto unauthenticated(std::string why) { return refuse(refused::kUnauthenticated, std::move(why)); }

std::string hs256(const std::string& secret, const std::string& signed_text) {
  const std::string bytes = jwt::HMACSign<jwt::algo::HS256>::sign(secret, signed_text).first;
  std::string text = jwt::base64_encode(bytes.data(), bytes.size());
  return text.erase(jwt::base64_uri_encode(text.data(), text.size()));
}

bool is_given(const Json& claim) { return claim.exists() && !claim.is_null(); }

bool names(const Json& claim, std::string_view wanted) {
  for (const Json& item : claim) {
    if (claim.is_array() && item.text() == wanted) return true;
  }
  return claim.text() == wanted;
}

std::int64_t seconds_to_ms(const Json& claim) {
  return static_cast<std::int64_t>(std::clamp(claim.number() * 1000, 0.0, static_cast<double>(kNever)));
}

Answer<Caller> unexpired(const Caller& caller, std::int64_t now_utc_ms) {
  if (caller.expires_utc_ms <= now_utc_ms) return unauthenticated("the token has expired");
  return caller;
}

}  // namespace

// A token taken apart. Nothing in it is trusted yet.
struct TokenChecker::Parts {
  static Answer<Parts> of(std::string_view token) {
    if (token.size() > kMaxTokenBytes || std::ranges::count(token, '.') != 2)
      return unauthenticated("the token is not a JWT");
    const auto [header_text, claims_text, signature] = jwt::jwt_object::three_parts(token);
    const auto header = from_base64url(header_text);
    const auto claims = from_base64url(claims_text);
    if (!header || !claims || !from_base64url(signature)) return unauthenticated("the token is not a signed JWT");
    const Json parameters = Json::parse(*header).value_or(Json());
    const std::string algorithm = parameters["alg"].string();
    if (parameters["crit"].exists() || (algorithm != "HS256" && algorithm != "RS256" && algorithm != "ES256"))
      return unauthenticated("the token must be signed by plain HS256, RS256 or ES256");
    // Such as logout+jwt and secevent+jwt, which a provider signs with the same key, for the same audience.
    const std::string type = ascii_lower(parameters["typ"].text());
    if (type.ends_with("+jwt") && type != "at+jwt" && type != "application/at+jwt")
      return unauthenticated("the token's \"typ\" says that it is meant for something else");
    return Parts{algorithm, parameters["kid"].string(), Json::parse(*claims).value_or(Json()),
                 std::string(token.substr(0, token.rfind('.'))), std::string(signature)};
  }

  [[nodiscard]] bool is_signed_by(const std::string& secret) const {
    return algorithm == "HS256" && !secret.empty() && equals_in_constant_time(hs256(secret, signed_text), signature);
  }

  [[nodiscard]] bool is_signed_by(const std::vector<PublicKey>& keys) const {
    const auto verify =
        algorithm == "RS256" ? jwt::PEMSign<jwt::algo::RS256>::verify : jwt::PEMSign<jwt::algo::ES256>::verify;
    return std::ranges::any_of(keys, [&](const PublicKey& key) {
      return key.algorithm == algorithm && verify(key.pem, signed_text, signature).first;
    });
  }

  std::string algorithm;
  std::string key_id;
  Json claims;
  std::string signed_text;
  std::string signature;
};

bool equals_in_constant_time(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string issue_token(const Keys& keys, const Caller& caller, std::int64_t now_utc_ms, std::string_view world_id) {
  jwt::jwt_object token{jwt::params::algorithm(jwt::algorithm::HS256), jwt::params::secret(keys.secret)};
  // The library throws on text that is not UTF-8, which a setting may hold.
  const auto add = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) token.add_claim(repair_utf8(name), repair_utf8(text));
  };
  token.add_claim("iat", now_utc_ms / 1000).add_claim("exp", (caller.expires_utc_ms + 999) / 1000);
  add("sub", caller.subject);
  add(keys.subject_claim, caller.subject);
  if (caller.role != Role::resident) add("npc_role", caller.role == Role::backend ? "backend" : "monitor");
  add("npc_world", world_id);
  add("iss", keys.issuer);
  if (!keys.audiences.empty()) add("aud", keys.audiences.front());
  return token.signature();
}

TokenChecker::TokenChecker(Keys keys, std::string world_id, std::function<std::int64_t()> steady_ms)
    : keys_(std::move(keys)),
      world_id_(std::move(world_id)),
      key_set_(keys_.key_set ? std::make_unique<KeySet>(*keys_.key_set, std::move(steady_ms)) : nullptr) {}

Answer<> TokenChecker::check_recipient(const Json& claims) const {
  if (!keys_.issuer.empty() && claims["iss"].text() != keys_.issuer)
    return unauthenticated("the token has another issuer");
  const Json audience = is_given(claims["aud"]) ? claims["aud"] : claims["client_id"];
  if (keys_.audiences.empty() && is_given(audience))
    return unauthenticated("the token has an audience, and WORLD_NPC_JWT_AUDIENCE does not name it");
  const auto is_named = [&](const std::string& ours) { return names(audience, ours); };
  if (!keys_.audiences.empty() && std::ranges::none_of(keys_.audiences, is_named))
    return unauthenticated("the token has another audience");
  if (!world_id_.empty() && claims["npc_world"].exists() && !names(claims["npc_world"], world_id_))
    return unauthenticated("the token is for another world");
  return {};
}

Answer<Caller> TokenChecker::read_claims(const Json& claims, std::int64_t now_utc_ms) const {
  Caller caller{id_in(claims[keys_.subject_claim])};
  const Json role = claims["npc_role"];
  if (role.text() == "backend" || role.text() == "monitor") {
    caller.role = role.text() == "backend" ? Role::backend : Role::monitor;
    if (caller.subject.empty()) caller.subject = id_in(claims["sub"]);  // The other claim is the players'.
  } else if (is_given(role) && role.text() != "resident") {
    return unauthenticated(R"("npc_role" must be "backend" or "monitor", or be left out)");
  }
  if (!is_user_id(caller.subject))
    return unauthenticated(
        fmt::format("the token needs \"{}\": a number, or up to 200 characters", keys_.subject_claim));
  if (!claims["exp"].is_number()) return unauthenticated("the token needs \"exp\"");
  caller.expires_utc_ms = seconds_to_ms(claims["exp"]);
  if (const Json worlds = claims["npc_world"]; worlds.exists() && world_id_.empty()) {
    caller.worlds.emplace().push_back(id_in(worlds));
    for (const Json& world : worlds.is_array() ? worlds : Json()) caller.worlds->push_back(id_in(world));
  }
  if (seconds_to_ms(claims["nbf"]) > now_utc_ms + kClockSkewMs) return unauthenticated("the token is not valid yet");
  return check_recipient(claims).and_then([&] { return unexpired(caller, now_utc_ms); });
}

Answer<TokenChecker::Checked> TokenChecker::verify(const Parts& token, std::int64_t now_utc_ms) const {
  KeySet::Snapshot key_set;
  if (!token.is_signed_by(keys_.secret) && !token.is_signed_by(keys_.public_keys)) {
    const bool may_be_the_providers = key_set_ && token.algorithm != "HS256";
    if (may_be_the_providers) key_set = key_set_->keys();
    if (may_be_the_providers && !key_set) return refuse(refused::kOverloaded, "the key set could not be read yet");
    if (!token.is_signed_by(keys_for(key_set, token.key_id)))
      return unauthenticated("the token was not signed with this service's key");
  }
  const auto caller = read_claims(token.claims, now_utc_ms);
  if (!caller) return fail(caller.error());
  // Where tenants share keys, each can add claims to its own tokens, and only the issuer tells them apart.
  if (key_set && caller->role != Role::resident && keys_.issuer.empty() && is_given(token.claims["iss"]))
    return unauthenticated("a key set's token may have \"npc_role\" only if WORLD_NPC_JWT_ISSUER names its issuer");
  return Checked{*caller, key_set};
}

Answer<Caller> TokenChecker::check(std::string_view token, std::int64_t now_utc_ms) const {
  {
    const std::scoped_lock lock(mutex_);
    const auto known = checked_.find(token);
    if (known != checked_.end() && (!known->second.key_set || known->second.key_set == key_set_->keys()))
      return unexpired(known->second.caller, now_utc_ms);
  }
  const auto checked = Parts::of(token).and_then([&](const Parts& parts) { return verify(parts, now_utc_ms); });
  if (!checked) return fail(checked.error());
  const std::scoped_lock lock(mutex_);
  if (checked_.size() == kMaxRemembered) checked_.clear();
  checked_[std::string(token)] = *checked;
  return checked->caller;
}

std::optional<Answer<Caller>> TokenChecker::check_or_fetch(std::string_view token, std::int64_t now_utc_ms,
                                                           std::function<void()> fetched) const {
  const KeySet::Snapshot before = key_set_ ? key_set_->keys() : nullptr;
  auto caller = check(token, now_utc_ms);
  if (caller || !key_set_) return caller;
  const auto parts = Parts::of(token);
  const bool lacks_only_a_key = parts && parts->algorithm != "HS256" && read_claims(parts->claims, now_utc_ms) &&
                                keys_for(key_set_->keys(), parts->key_id).empty();
  if (lacks_only_a_key && key_set_->look_for(parts->key_id, std::move(fetched))) return std::nullopt;
  return key_set_->keys() == before ? caller : check(token, now_utc_ms);
}

Answer<Caller> TokenChecker::check_and_wait(std::string_view token, std::int64_t now_utc_ms) const {
  if (auto caller = check(token, now_utc_ms); caller || !key_set_) return caller;
  const auto fetched = std::make_shared<std::promise<void>>();
  const std::future<void> done = fetched->get_future();
  if (auto caller = check_or_fetch(token, now_utc_ms, [fetched] { fetched->set_value(); })) return *std::move(caller);
  done.wait();
  return check(token, now_utc_ms);
}

}  // namespace world_npc::auth
