#include "service/api/known_fields.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostic.h"
#include "service/documents/documents.h"

namespace world_npc::api {
namespace {

using Names = std::vector<std::string_view>;

struct Fields {
  Names body;
  Names query;
  bool has_own_names = false;  // The body's keys are the world's, and its handler checks them.
};

const std::map<const Route*, Fields>& documented_fields() {
  static const Json api = Json::parse(document("openapi.json")).value();
  static const std::map<const Route*, Fields> by_route = [] {
    const auto resolved = [](const Json& part, std::string_view section) {
      const std::string_view reference = part["$ref"].text();
      return reference.empty() ? part : api["components"][section][reference.substr(reference.rfind('/') + 1)];
    };
    std::map<const Route*, Fields> all;
    for (const Route& route : routes()) {
      const Json operation = api["paths"][route.path][ascii_lower(route.method)];
      Fields& fields = all[&route];
      const Json body = resolved(operation["requestBody"]["content"]["application/json"]["schema"], "schemas");
      for (const Json& field : body["properties"]) fields.body.push_back(field.key());
      fields.has_own_names = body["additionalProperties"].is_object();
      for (const Json& listed : operation["parameters"]) {
        const Json parameter = resolved(listed, "parameters");
        if (parameter["in"].text() == "query") fields.query.push_back(parameter["name"].text());
      }
      // Any write takes one, even where a repeat would change nothing.
      if (route.method != "GET" && std::ranges::count(fields.body, "requestId") == 0)
        fields.body.emplace_back("requestId");
    }
    return all;
  }();
  return by_route;
}

auto unknown(std::string_view name, std::span<const std::string_view> known, std::string_view what) {
  const std::string listed = known.empty() ? "it takes none" : fmt::format("it takes {}", fmt::join(known, ", "));
  return refuse(refused::kInvalidRequest,
                fmt::format("{} has no field {}; {}", what, in_quotes(name), did_you_mean(name, known, listed)));
}

}  // namespace

Answer<> check_keys(const Json& object, std::span<const std::string_view> known, std::string_view what) {
  if (!object.is_object()) return {};
  for (const Json& member : object) {
    const auto is_it = [&](std::string_view name) { return equals_ignoring_case(name, trim(member.key())); };
    if (std::ranges::none_of(known, is_it)) return unknown(member.key(), known, what);
  }
  return {};
}

Answer<> check_fields(const Route& route, const Call& call) {
  // Browsers and probes add queries of their own to pages and health checks.
  if (route.access == Access::anyone || (call.query.empty() && call.body.size() == 0)) return {};
  const Fields& fields = documented_fields().at(&route);
  for (const auto& [name, value] : call.query) {
    if (std::ranges::count(fields.query, name) == 0) return unknown(name, fields.query, "the query");
  }
  if (fields.has_own_names) return {};
  if (call.envelope.empty()) return check_keys(call.body, fields.body, "the body");
  Names known = fields.body;
  known.insert(known.end(), call.envelope.begin(), call.envelope.end());
  return check_keys(call.body, known, "the message");
}

}  // namespace world_npc::api
