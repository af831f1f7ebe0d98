#include "base/text.h"

#include <gtest/gtest.h>

#include "base/text_file.h"
#include "tests/support/scratch_folder.h"

namespace world_npc {
namespace {

using namespace std::string_literals;

TEST(Text, CutsAndCountsByCharacter) {
  EXPECT_EQ(count_characters("a鲸é"), 3U);
  EXPECT_EQ(first_characters("a鲸é", 2), "a鲸");
  EXPECT_EQ(trim("\u3000 鲸 a\u00a0\n"), "鲸 a");
  EXPECT_EQ(one_line(" a\r\n\x1b b "), "a b");
}

TEST(TextFile, ReadsEveryCommonEncodingAlike) {
  const ScratchFolder folder;
  for (const std::string& bytes :
       {"a\n鲸"s, "\xEF\xBB\xBF\x61\r\n鲸"s, "a\r鲸"s, "\xFF\xFE\x61\0\r\0\n\0\xB8\x9C"s, "\xFE\xFF\0a\0\n\x9C\xB8"s}) {
    EXPECT_EQ(read_text_file(folder.write("a.txt", bytes), 100).value(), "a\n鲸");
  }
}

TEST(TextFile, RefusesWhatItCannotRead) {
  const ScratchFolder folder;
  EXPECT_EQ(read_text_file(folder.write("a.txt", "ok\ncaf\xE9\n"), 100).error().line, 2);
  EXPECT_EQ(read_text_file(folder.write("a.txt", "\xEF\xBB\xBFok\ncaf\xE9\n"), 100).error().line, 2);
  EXPECT_EQ(read_text_file(folder.write("a.txt", "a\0\n\0"s), 100).error().code, "encoding");  // UTF-16 with no mark.
  EXPECT_EQ(read_text_file(folder.write("a.txt", "abcd"), 3).error().code, "too_large");
  EXPECT_EQ(read_text_file(folder.path() / "absent", 3).error().code, "unreadable");
}

}  // namespace
}  // namespace world_npc
