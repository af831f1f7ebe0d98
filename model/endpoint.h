#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "model/options.h"

namespace world_npc::model {

// Where requests go and what each one carries, checked once.
struct Endpoint {
  [[nodiscard]] static Result<Endpoint> from(const Options& options, std::string_view route = "/chat/completions");

  // Text from the server, made fit for a log: one short line without the key or an extra header's value.
  [[nodiscard]] std::string quote(std::string_view text) const;

  std::string url;
  bool local = false;                // Never reached through a proxy.
  bool hosted = false;               // Far away and behind TLS, as a service for many customers is.
  std::vector<std::string> headers;  // Whole lines.
  Json extra_body;
  std::vector<std::string> secrets;  // Longest first.
};

}  // namespace world_npc::model
