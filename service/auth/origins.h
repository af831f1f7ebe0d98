#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace world_npc::auth {

// "example.com:8080" gives "example.com", and "[::1]:8080" gives "[::1]".
[[nodiscard]] std::string_view without_port(std::string_view host);

// Which web pages may call the service.
class Origins {
 public:
  // `allowed` is a list with commas, or "*". The service's own pages are always allowed.
  explicit Origins(std::string_view allowed);

  // `host` is the request's Host header. A request with no Origin comes from no browser, and is allowed.
  [[nodiscard]] bool allow(std::string_view origin, std::string_view host, int http_port) const;

 private:
  std::vector<std::string> allowed_;
};

}  // namespace world_npc::auth
