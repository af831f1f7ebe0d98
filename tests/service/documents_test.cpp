#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "base/text.h"
#include "config/settings.h"
#include "service/api/route.h"
#include "service/documents/documents.h"
#include "tests/support/scratch_folder.h"

namespace world_npc {
namespace {

TEST(OpenApi, HasEveryRouteAndNoOther) {
  std::set<std::string> served;
  for (const api::Route& route : api::routes()) {
    if (route.path.starts_with("/console")) continue;  // A page, not part of the API.
    served.insert(ascii_lower(route.method) + " " + std::string(route.path) +
                  (route.access == api::Access::anyone ? " open" : ""));
  }
  std::set<std::string> documented;
  for (const Json& path : Json::parse(document("openapi.json")).value()["paths"]) {
    for (const Json& operation : path) {
      const bool is_open = operation["security"].dump() == "[]";
      documented.insert(std::string(operation.key()) + " " + std::string(path.key()) + (is_open ? " open" : ""));
    }
  }
  EXPECT_EQ(documented, served);
}

TEST(WorldSchema, HasEveryKeyOfTheStrings) {
  const auto keys = [](const Json& object) {
    std::set<std::string> all;
    for (const Json& member : object) all.emplace(member.key());
    return all;
  };
  EXPECT_EQ(keys(Json::parse(document("world.schema.json")).value()["properties"]["strings"]["properties"]),
            keys(Json::parse(read_bytes("language/strings/en.json")).value()));
}

TEST(Docs, NameEveryKindOfRecord) {
  const std::string page = read_bytes("docs/state-format.md");
  const std::string header = read_bytes("executor/records.h");
  const std::string kinds = header.substr(0, header.find("}  // namespace kind"));
  const std::regex kind(R"re(= "(\w+)")re");
  int found = 0;
  for (std::sregex_iterator at(kinds.begin(), kinds.end(), kind), end; at != end; ++at, ++found)
    EXPECT_THAT(page, testing::HasSubstr("| `" + at->str(1) + "` |"));
  EXPECT_GT(found, 0);
}

TEST(Docs, NameEverySetting) {
  const std::string page = read_bytes("docs/settings.md");
  for (const std::string_view name : config::setting_names())
    EXPECT_THAT(page, testing::HasSubstr("`" + std::string(name) + "`"));
}

}  // namespace
}  // namespace world_npc
