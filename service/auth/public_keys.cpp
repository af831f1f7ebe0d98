#include "service/auth/public_keys.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <array>
#include <memory>

#include <fmt/format.h>

#include "base/json.h"
#include "service/auth/base64url.h"

namespace world_npc::auth {
namespace {

// A token is tried against each of a file's keys, since they have no ids.
constexpr std::size_t kMaxPemKeys = 16;

template <class Object, auto Free>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(Free), Free>>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

// Other curves have 256 bits too, and cpp-jwt would take any of them for ES256.
bool is_p256(const EVP_PKEY& key) {
  std::array<char, 64> curve{};
  return EVP_PKEY_get_group_name(&key, curve.data(), curve.size(), nullptr) == 1 &&
         std::string_view(curve.data()) == SN_X9_62_prime256v1;
}

Result<PublicKey> usable(const EVP_PKEY* key) {
  ERR_clear_error();  // What failed to parse must not be taken for this thread's next TLS error.
  if (key == nullptr) return fail("it holds something other than a public key or a certificate");
  const bool is_rsa = EVP_PKEY_base_id(key) == EVP_PKEY_RSA && EVP_PKEY_bits(key) >= 2048;
  if (!is_rsa && !is_p256(*key)) return fail("a key must be RSA of 2048 bits or more, or P-256");
  const Owned<BIO, BIO_free> out(BIO_new(BIO_s_mem()));
  if (PEM_write_bio_PUBKEY(out.get(), key) != 1) return fail("a key could not be read");
  char* pem = nullptr;
  const long size = BIO_get_mem_data(out.get(), &pem);
  return PublicKey{.algorithm = is_rsa ? "RS256" : "ES256", .pem = std::string(pem, size)};
}

Key key_in_block(std::string_view label, const unsigned char* der, long size) {
  if (label == PEM_STRING_PUBLIC) return Key(d2i_PUBKEY(nullptr, &der, size));
  if (label == PEM_STRING_RSA_PUBLIC) return Key(d2i_PublicKey(EVP_PKEY_RSA, nullptr, &der, size));
  const Owned<X509, X509_free> certificate(label == PEM_STRING_X509 ? d2i_X509(nullptr, &der, size) : nullptr);
  return Key(certificate ? X509_get_pubkey(certificate.get()) : nullptr);
}

// Some providers pad these, though the standard says not to.
std::string bytes_of(const Json& field) {
  return from_base64url(field.text().substr(0, field.text().find('='))).value_or("");
}

Owned<BIGNUM, BN_free> number_of(const Json& field) {
  const std::string bytes = bytes_of(field);
  return Owned<BIGNUM, BN_free>(
      BN_bin2bn(reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), nullptr));
}

Key key_from(const char* type, OSSL_PARAM_BLD* parts) {
  const Owned<OSSL_PARAM, OSSL_PARAM_free> parameters(OSSL_PARAM_BLD_to_param(parts));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr));
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1)
    EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
  return Key(key);
}

Key key_in_jwk(const Json& jwk) {
  const Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> parts(OSSL_PARAM_BLD_new());
  if (jwk["kty"].text() == "RSA") {
    const auto modulus = number_of(jwk["n"]);
    const auto exponent = number_of(jwk["e"]);
    // With an exponent of 1, anyone could sign.
    if (BN_num_bits(exponent.get()) < 2) return nullptr;
    OSSL_PARAM_BLD_push_BN(parts.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    OSSL_PARAM_BLD_push_BN(parts.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    return key_from("RSA", parts.get());
  }
  if (jwk["kty"].text() != "EC" || jwk["crv"].text() != "P-256") return nullptr;
  const std::string point = char{POINT_CONVERSION_UNCOMPRESSED} + bytes_of(jwk["x"]) + bytes_of(jwk["y"]);
  OSSL_PARAM_BLD_push_utf8_string(parts.get(), OSSL_PKEY_PARAM_GROUP_NAME, SN_X9_62_prime256v1, 0);
  OSSL_PARAM_BLD_push_octet_string(parts.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
  return key_from("EC", parts.get());
}

std::vector<PublicKey> read_jwks(const Json& list) {
  std::vector<PublicKey> keys;
  for (const Json& jwk : list) {
    const auto allows = [&](std::string_view field, std::string_view value) {
      return jwk[field].text().empty() || jwk[field].text() == value;
    };
    auto key = usable(key_in_jwk(jwk).get());
    if (!key || !allows("use", "sig") || !allows("alg", key->algorithm)) continue;
    keys.emplace_back(*std::move(key)).id = jwk["kid"].string();
  }
  return keys;
}

}  // namespace

Result<std::vector<PublicKey>> read_pem_keys(std::string_view text) {
  const Owned<BIO, BIO_free> in(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
  std::vector<PublicKey> keys;
  char* label = nullptr;
  char* header = nullptr;
  unsigned char* der = nullptr;
  long size = 0;
  while (in && PEM_read_bio(in.get(), &label, &header, &der, &size) == 1) {
    auto key = usable(key_in_block(label, der, size).get());
    for (void* part : std::array<void*, 3>{label, header, der}) OPENSSL_free(part);
    if (!key) return fail(key.error());
    keys.push_back(*std::move(key));
  }
  const bool read_to_the_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  ERR_clear_error();
  if (keys.empty()) return fail(R"(it holds no whole "BEGIN PUBLIC KEY" or "BEGIN CERTIFICATE" block)");
  if (!read_to_the_end) return fail(fmt::format("its block number {} is damaged", keys.size() + 1));
  if (keys.size() > kMaxPemKeys) return fail(fmt::format("it holds more than {} keys", kMaxPemKeys));
  return keys;
}

Result<std::vector<PublicKey>> read_key_set(std::string_view text) {
  const Json set = Json::parse(text).value_or(Json());
  if (set["keys"].is_array()) return read_jwks(set["keys"]);
  std::vector<PublicKey> keys;
  for (const Json& certificate : set.is_object() ? set : Json()) {
    if (auto read = read_pem_keys(certificate.text()))
      keys.emplace_back(std::move(read->front())).id = certificate.key();
  }
  if (keys.empty()) return fail(R"(it is neither {"keys": [...]} nor an object of certificates)");
  return keys;
}

}  // namespace world_npc::auth
