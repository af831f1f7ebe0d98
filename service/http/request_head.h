#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/refusal.h"

namespace world_npc::http {

// A request's first line and headers. cpp-httplib is not given them: it refuses a second '?', percent-decodes values,
// drops lines that it cannot read and takes the first of two lengths, so it can disagree with a proxy about where a
// request ends.
struct RequestHead {
  // `read_line` gives each line with its ending, or without one if the request is cut short.
  [[nodiscard]] static RequestHead read(const std::function<std::string()>& read_line);

  // Empty if there is no such header.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  [[nodiscard]] bool client_closes() const;

  std::string method = "GET";
  std::string target;
  std::string version = "HTTP/1.1";
  std::vector<std::pair<std::string, std::string>> headers;
  std::optional<Refusal> fault;  // Why the request must be refused and its connection closed.
};

// Why a request whose head is sound may get no proper answer.
[[nodiscard]] Refusal body_too_large(std::size_t max_bytes);
[[nodiscard]] Refusal body_is_broken();
[[nodiscard]] Refusal not_carried_out();

}  // namespace world_npc::http
