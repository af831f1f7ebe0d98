#include "service/api/console.h"

#include <fmt/format.h>

#include "base/clock.h"
#include "base/diagnostic.h"
#include "base/embedded_file.h"
#include "service/auth/tokens.h"

namespace world_npc {

std::span<const EmbeddedFile> console_files();

namespace console {
namespace {

constexpr std::int64_t kLinkLifeMs = 7 * kMsPerDay;

std::string_view content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "text/html; charset=utf-8";
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text)
    escaped += std::isalnum(c) != 0 ? fmt::format("{:c}", c) : fmt::format("%{:02X}", c);
  return escaped;
}

}  // namespace

Answer<> get_file(api::Call& call) {
  const std::string name = call.params.empty() ? "index.html" : call.params[0];
  const EmbeddedFile* file = find_embedded(console_files(), name);
  if (file == nullptr) return refuse(refused::kNotFound, "the console has no file " + in_quotes(name));
  call.respond({.body = std::string(file->bytes), .content_type = content_type_of(name)});
  return {};
}

// The secrets go in the fragment, which a browser sends to no server.
std::string development_link(const config::Settings& settings, std::string_view world_id, std::string_view address) {
  std::string link = fmt::format("{}/console", address);
  const auto keys = auth::load_keys(settings, settings.state_file(world_id));
  if (!keys || keys->secret.empty()) return link;
  const std::int64_t now = Clock().utc_ms();
  link += "#token=" + auth::issue_token(*keys, {"console", auth::Role::backend, now + kLinkLifeMs}, now, world_id);
  if (settings.test_controls) link += "&time=" + escape(settings.test_control_token);
  return link;
}

}  // namespace console
}  // namespace world_npc
