#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <unistd.h>

#include <array>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text_file.h"
#include "service/auth/tokens.h"

namespace world_npc::auth {
namespace {

constexpr std::size_t kMaxKeyBytes = 65'536;
constexpr std::size_t kSecretBytes = 32;

// Other curves have 256 bits too, and cpp-jwt would take any of them for ES256.
bool is_p256(const EVP_PKEY& key) {
  std::array<char, 64> curve{};
  return EVP_PKEY_get_group_name(&key, curve.data(), curve.size(), nullptr) == 1 &&
         std::string_view(curve.data()) == SN_X9_62_prime256v1;
}

Result<std::string> algorithm_of(const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> bytes(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                        &BIO_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PUBKEY(bytes.get(), nullptr, nullptr, nullptr), &EVP_PKEY_free);
  if (!key) return fail("it holds no \"BEGIN PUBLIC KEY\" block");
  if (EVP_PKEY_base_id(key.get()) == EVP_PKEY_RSA && EVP_PKEY_bits(key.get()) >= 2048) return "RS256";
  if (EVP_PKEY_base_id(key.get()) == EVP_PKEY_EC && is_p256(*key)) return "ES256";
  return fail("the key must be RSA of 2048 bits or more, or P-256");
}

// Written under another name and then linked, so that `serve` and `token` can race and still agree.
Result<void> make_secret(const std::filesystem::path& file) {
  std::array<unsigned char, kSecretBytes> random{};
  if (RAND_bytes(random.data(), random.size()) != 1) return fail("the system gave no random bytes");
  const std::string secret = fmt::format("{:02x}\n", fmt::join(random, ""));
  std::error_code shown_by_open;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), shown_by_open);
  std::string draft = file.string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());  // With mode 0600.
  const bool written =
      descriptor >= 0 && write(descriptor, secret.data(), secret.size()) == std::ssize(secret) &&
      fsync(descriptor) == 0 &&
      (link(draft.c_str(), file.c_str()) == 0 || errno == EEXIST || rename(draft.c_str(), file.c_str()) == 0);
  const std::string cause = std::generic_category().message(errno);
  if (descriptor >= 0) {
    close(descriptor);
    unlink(draft.c_str());
  }
  if (written) return {};
  return fail(fmt::format("cannot write {}: {}", file.string(), cause));
}

Result<std::string> development_secret(const std::filesystem::path& file) {
  std::error_code absent;
  if (!std::filesystem::exists(file, absent)) {
    if (const auto made = make_secret(file); !made) return fail(made.error());
  }
  const auto text = read_text_file(file, kMaxKeyBytes);
  if (!text) return fail(to_string(text.error()));
  if (trim(*text).size() < kSecretBytes)
    return fail(file.string() + " is too short for a secret: remove it, and a new one is made");
  return std::string(trim(*text));
}

}  // namespace

std::filesystem::path secret_file_of(const std::filesystem::path& state_file) {
  return state_file.string() + ".secret";
}

Result<Keys> load_keys(const config::Settings& settings, const std::filesystem::path& state_file) {
  Keys keys{.secret = settings.jwt_secret, .issuer = settings.jwt_issuer, .audience = settings.jwt_audience};
  if (!settings.jwt_public_key.empty()) {
    const auto pem = read_text_file(settings.jwt_public_key, kMaxKeyBytes);
    const auto algorithm = pem ? algorithm_of(*pem) : fail(pem.error().message);
    if (!algorithm)
      return fail(fmt::format("WORLD_NPC_JWT_PUBLIC_KEY names {}, but {}", in_quotes(settings.jwt_public_key),
                              algorithm.error()));
    keys.public_key = *pem;
    keys.public_algorithm = *algorithm;
  }
  if (settings.has_token_key()) return keys;
  if (settings.is_production()) return fail("production needs WORLD_NPC_JWT_SECRET or WORLD_NPC_JWT_PUBLIC_KEY");
  return development_secret(secret_file_of(state_file)).map([&](const std::string& secret) {
    keys.secret = secret;
    return keys;
  });
}

}  // namespace world_npc::auth
