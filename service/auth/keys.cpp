#include <fcntl.h>
#include <openssl/rand.h>
#include <unistd.h>

#include <array>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text_file.h"
#include "service/auth/tokens.h"

namespace world_npc::auth {
namespace {

constexpr std::size_t kMaxKeyBytes = 65'536;
constexpr std::size_t kSecretBytes = 32;

std::vector<std::string> split_at_commas(std::string_view list) {
  std::vector<std::string> items;
  for (const auto part : std::views::split(list, ',')) {
    if (const std::string_view item = trim({part.begin(), part.end()}); !item.empty()) items.emplace_back(item);
  }
  return items;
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
  Keys keys{.secret = settings.jwt_secret,
            .issuer = settings.jwt_issuer,
            .audiences = split_at_commas(settings.jwt_audience),
            .subject_claim = settings.jwt_subject_claim};
  if (!settings.jwt_public_key.empty()) {
    const auto pem = read_text_file(settings.jwt_public_key, kMaxKeyBytes);
    auto read = pem ? read_pem_keys(*pem) : fail(pem.error().message);
    if (!read)
      return fail(
          fmt::format("WORLD_NPC_JWT_PUBLIC_KEY names {}, but {}", in_quotes(settings.jwt_public_key), read.error()));
    keys.public_keys = *std::move(read);
  }
  if (!settings.jwt_jwks.empty()) {
    if (keys.audiences.empty())
      return fail(
          "WORLD_NPC_JWT_JWKS needs WORLD_NPC_JWT_AUDIENCE, since a provider may sign other games' tokens with the "
          "same keys");
    auto source = key_set_source(settings.jwt_jwks, settings.keeps_files() ? state_file.string() + ".jwks" : "");
    if (!source) return fail(source.error());
    keys.key_set = *std::move(source);
  }
  if (settings.has_token_key()) return keys;
  if (settings.is_production())
    return fail("production needs WORLD_NPC_JWT_SECRET, WORLD_NPC_JWT_PUBLIC_KEY or WORLD_NPC_JWT_JWKS");
  return development_secret(secret_file_of(state_file)).map([&](const std::string& secret) {
    keys.secret = secret;
    return keys;
  });
}

}  // namespace world_npc::auth
