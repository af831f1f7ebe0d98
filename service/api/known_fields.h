#pragma once

#include <span>
#include <string_view>

#include "service/api/route.h"

// A field that would be ignored is refused, since its sender believes that it does something.
namespace world_npc::api {

// By the OpenAPI document, for the top of the body and for the query.
[[nodiscard]] Answer<> check_fields(const Route& route, const Call& call);

// Keys match in any letter case.
[[nodiscard]] Answer<> check_keys(const Json& object, std::span<const std::string_view> known, std::string_view what);

}  // namespace world_npc::api
