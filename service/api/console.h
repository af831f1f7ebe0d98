#pragma once

#include <string>
#include <string_view>

#include "config/settings.h"
#include "service/api/route.h"

// The page at /console. Its files, in public/, are compiled into the program; src/ is the source of console.js.
namespace world_npc::console {

// The page may load and call nothing but this service, and no text may become markup.
inline constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

// The file that the call names, or else the page.
Answer<> get_file(api::Call& call);

// A link that signs in as a backend, if this service can sign tokens. Never log it.
[[nodiscard]] std::string development_link(const config::Settings& settings, std::string_view world_id,
                                           std::string_view address);

}  // namespace world_npc::console
