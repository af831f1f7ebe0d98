#include "service/auth/tokens.h"

#include <openssl/crypto.h>

#include <algorithm>

#include <jwt/algorithm.hpp>

#include "base/json_writer.h"

// cpp-jwt does the signatures. Its own decoder takes a token with no expiry and refuses `typ: at+jwt`, so the claims
// are read here.
namespace world_npc::auth {
namespace {

constexpr std::size_t kMaxRemembered = 4096;
constexpr std::int64_t kClockSkewMs = 60'000;

auto unauthenticated(std::string why) { return refuse(refused::kUnauthenticated, std::move(why)); }

std::string encode_part(const std::string& bytes) {
  std::string text = jwt::base64_encode(bytes.data(), bytes.size());
  text.resize(jwt::base64_uri_encode(text.data(), text.size()));
  return text;
}

// The library's decoder trusts its input.
bool is_part(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  return !text.empty() && text.size() % 4 != 1 && text.find_first_not_of(kAlphabet) == std::string_view::npos;
}

Json decode_part(const std::string& text) {
  return Json::parse(jwt::base64_uri_decode(text.data(), text.size())).value_or(Json());
}

std::string hs256(const std::string& secret, const std::string& signed_text) {
  return encode_part(jwt::HMACSign<jwt::algo::HS256>::sign(secret, signed_text).first);
}

bool is_signed(const Keys& keys, std::string_view algorithm, const std::string& signed_text,
               const std::string& signature) {
  if (algorithm == "HS256")
    return !keys.secret.empty() && equals_in_constant_time(hs256(keys.secret, signed_text), signature);
  if (keys.public_key.empty() || algorithm != keys.public_algorithm) return false;
  const auto verify =
      algorithm == "RS256" ? jwt::PEMSign<jwt::algo::RS256>::verify : jwt::PEMSign<jwt::algo::ES256>::verify;
  return verify(keys.public_key, signed_text, signature).first;
}

bool names(const Json& claim, std::string_view wanted) {
  for (const Json& item : claim) {
    if (claim.is_array() && item.text() == wanted) return true;
  }
  return claim.text() == wanted;
}

std::int64_t seconds_to_ms(const Json& claim) {
  return static_cast<std::int64_t>(std::clamp(claim.number() * 1000, 0.0, static_cast<double>(kNever)));
}

}  // namespace

bool equals_in_constant_time(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string issue_token(const Keys& keys, const Caller& caller, std::int64_t now_utc_ms) {
  JsonWriter claims;
  claims.begin_object().field("sub", caller.subject).field("iat", now_utc_ms / 1000);
  claims.field("exp", (caller.expires_utc_ms + 999) / 1000);
  if (caller.role != Role::resident) claims.field("npc_role", caller.role == Role::backend ? "backend" : "monitor");
  if (!keys.issuer.empty()) claims.field("iss", keys.issuer);
  if (!keys.audience.empty()) claims.field("aud", keys.audience);
  const std::string signed_text =
      encode_part(R"({"alg":"HS256","typ":"JWT"})") + "." + encode_part(claims.end_object().take());
  return signed_text + "." + hs256(keys.secret, signed_text);
}

Answer<Json> TokenChecker::signed_claims(std::string_view token) const {
  const std::size_t first_dot = token.find('.');
  const std::size_t last_dot = token.rfind('.');
  if (token.size() > kMaxTokenBytes || first_dot == last_dot) return unauthenticated("the token is not a JWT");
  const std::string header(token.substr(0, first_dot));
  const std::string claims(token.substr(first_dot + 1, last_dot - first_dot - 1));
  const std::string signature(token.substr(last_dot + 1));
  if (!is_part(header) || !is_part(claims) || !is_part(signature))
    return unauthenticated("the token is not a signed JWT");
  const Json parameters = decode_part(header);
  if (parameters["crit"].exists() || !is_signed(keys_, parameters["alg"].text(), header + "." + claims, signature)) {
    return unauthenticated("the token was not signed with this service's key");
  }
  return decode_part(claims);
}

Answer<Caller> TokenChecker::read_claims(const Json& claims, std::int64_t now_utc_ms) const {
  Caller caller{id_in(claims["sub"])};
  if (!is_user_id(caller.subject)) return unauthenticated("the token needs \"sub\": a number, or up to 200 characters");
  if (!claims["exp"].is_number()) return unauthenticated("the token needs \"exp\"");
  caller.expires_utc_ms = seconds_to_ms(claims["exp"]);
  if (seconds_to_ms(claims["nbf"]) > now_utc_ms + kClockSkewMs) return unauthenticated("the token is not valid yet");
  if (!keys_.issuer.empty() && claims["iss"].text() != keys_.issuer)
    return unauthenticated("the token has another issuer");
  if (!keys_.audience.empty() && !names(claims["aud"], keys_.audience))
    return unauthenticated("the token has another audience");
  if (claims["npc_world"].exists() && !names(claims["npc_world"], world_id_))
    return unauthenticated("the token is for another world");

  const Json role = claims["npc_role"];
  if (role.text() == "backend" || role.text() == "monitor") {
    caller.role = role.text() == "backend" ? Role::backend : Role::monitor;
  } else if (role.exists() && !role.is_null() && role.text() != "resident") {
    return unauthenticated(R"("npc_role" must be "backend" or "monitor", or be left out)");
  }
  return caller;
}

Answer<Caller> TokenChecker::check(std::string_view token, std::int64_t now_utc_ms) const {
  const auto unexpired = [&](const Caller& caller) -> Answer<Caller> {
    if (caller.expires_utc_ms <= now_utc_ms) return unauthenticated("the token has expired");
    return caller;
  };
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = checked_.find(token); known != checked_.end()) return unexpired(known->second);
  }
  auto caller = signed_claims(token)
                    .and_then([&](const Json& claims) { return read_claims(claims, now_utc_ms); })
                    .and_then(unexpired);
  if (caller) {
    const std::scoped_lock lock(mutex_);
    if (checked_.size() == kMaxRemembered) checked_.clear();
    checked_.emplace(token, *caller);
  }
  return caller;
}

}  // namespace world_npc::auth
