#include "service/auth/origins.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc::auth {

std::string_view without_port(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  return colon == std::string_view::npos || host.ends_with(']') ? host : host.substr(0, colon);
}

Origins::Origins(std::string_view allowed) {
  while (!allowed.empty()) {
    const std::size_t end = std::min(allowed.find_first_of(", "), allowed.size());
    std::string_view origin = allowed.substr(0, end);
    if (origin.ends_with('/')) origin.remove_suffix(1);
    if (!origin.empty()) allowed_.push_back(ascii_lower(origin));
    allowed.remove_prefix(std::min(end + 1, allowed.size()));
  }
}

bool Origins::allow(std::string_view origin, std::string_view host, int http_port) const {
  if (origin.empty()) return true;
  const std::string page = ascii_lower(origin);
  if (std::ranges::any_of(allowed_, [&](const std::string& listed) { return listed == "*" || listed == page; }))
    return true;
  const std::string here = ascii_lower(host);
  return page == "http://" + here || page == "https://" + here ||
         page == fmt::format("http://{}:{}", without_port(here), http_port);
}

}  // namespace world_npc::auth
