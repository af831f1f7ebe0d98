#include <gmock/gmock.h>

#include "base/text_file.h"
#include "tests/dream/fixtures.h"

namespace world_npc::dream {
namespace {

std::string page() { return read_text_file("docs/dream.md", 1 << 20).value(); }

// An example that starts with "// name.dream" is a module for those after it.
TEST(DreamDocs, EveryExampleCompiles) {
  constexpr std::string_view kFence = "```dream\n";
  const std::string text = page();
  Modules modules;
  int examples = 0;
  for (std::size_t at = text.find(kFence); at != std::string::npos; at = text.find(kFence, at), ++examples) {
    at += kFence.size();
    const std::string example = text.substr(at, text.find("```", at) - at);
    EXPECT_EQ(verdict(example, modules), "ok") << example;
    if (example.starts_with("// ")) modules[example.substr(3, example.find(".dream") - 3)] = example;
  }
  EXPECT_GE(examples, 4);
}

TEST(DreamDocs, EveryErrorCodeIsExplained) {
  const std::string text = page();
  for (int code = 0; code <= static_cast<int>(ErrorCode::world); ++code) {
    EXPECT_THAT(text, testing::HasSubstr(fmt::format("`{}`", to_string(static_cast<ErrorCode>(code)))));
  }
}

}  // namespace
}  // namespace world_npc::dream
