#include "dialogue/clean.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.h"
#include "base/text.h"
#include "dialogue/summary.h"

namespace world_npc::dialogue {
namespace {

const ReplyRules kRules{"Mira Voss", "Kim", 80};

std::string times(int count, std::string_view text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

struct Case {
  std::string raw;
  std::optional<std::string> clean;  // Nullopt if it stays as it is.
  bool cut = false;
};

std::vector<Case> cases() {
  return {
      {"Mira: *waves* Hello.\nPlayer: Hi", "Hello."},
      {"**Mira Voss:** Hello. Kim: Hi! Mira: Well?", "Hello."},
      {"Mira (smiling): \"Come in.\"", "Come in."},
      {"User: Hi\nAssistant: Hello.", "Hello."},
      {"<think>Be brief.</think>\nHello.\n\nCome in.", "Hello. Come in."},
      {"(She wipes her hands.) Well *sighs* all right. [turns away]", "Well all right."},
      {"*puts down the net* Yes? *Hums a tune*", "Yes?"},
      {"Good morning *smiles*, Kim.", "Good morning, Kim."},
      {"Hello. *waves", "Hello."},
      {"\"Hello,\" she said. \"Come in.\"", "Hello, Come in."},
      {"\"Hello.\"\nPlayer: \"Hi.\"", "Hello."},
      {"\"They call it \"the Deep\" here.\"", "They call it \"the Deep\" here."},
      {"Mira：（擦了擦手）你好呀！（笑）进来吧。\n玩家：好的", "你好呀！进来吧。"},
      {"「你好。」", "你好。"},
      {"*waves*", ""},
      {"Player: Hi", ""},
      {"I *really* mean it (the blue one), and 2 * 3 is 6."},
      {"*That* is the one. (It's the blue door.) See [1]."},
      {"Listen: Dr. Ames opens at 8:30 and charges 2.50!"},
      {"Mira is my name. You: that's who I wanted.", "Mira is my name."},
      {"\"Fish\" is all he ever says."},
      {"码头（东边那个）今天不开。"},
      {"No. No. Never"},
      {"..."},
      {"The tide is out. We could walk to the", "The tide is out.", true},
      {"Ask Dr. Ames about the", "Ask Dr. Ames about the…", true},
      {"潮水退了。我们可以走到", "潮水退了。", true},
      {"The tide is out.", std::nullopt, true},
      {"The tide is out. We could walk to the lighthouse and back before it turns, if we are quick.",
       "The tide is out."},
      {"We could walk to the lighthouse and back again before the tide turns, provided nobody dawdles.",
       "We could walk to the lighthouse and back again before the tide turns, provided…"},
      {"Hello. " + times(5, "I mend the nets. "), "Hello. I mend the nets."},
      {times(9, "Yes. "), "Yes. Yes."},
      {"It is " + times(30, "very, "), "It is very…", true},
      {"好" + times(40, "哈"), "好哈…"},
  };
}

// What a player has seen once the text has come a character at a time.
std::string streamed(std::string_view raw, std::string_view last = {}) {
  StreamCleaner cleaner(kRules, last);
  std::string shown;
  for (std::size_t count = 1; count <= count_characters(raw); ++count)
    shown += cleaner.next(first_characters(raw, count));
  return shown;
}

TEST(CleanReply, KeepsOnlyWhatIsSaidAloud) {
  for (const Case& c : cases()) EXPECT_EQ(clean_reply(c.raw, kRules, c.cut), c.clean.value_or(c.raw)) << c.raw;
}

TEST(StreamCleaner, NeverShowsWhatCleanUpRemoves) {
  for (const Case& c : cases()) EXPECT_THAT(c.clean.value_or(c.raw), testing::StartsWith(streamed(c.raw))) << c.raw;
}

TEST(StreamCleaner, HoldsForAnyMixOfPieces) {
  const std::vector<std::string> pieces{"Mira: ", "Kim: ",   "Hello",  " there", ". ",       "! ",  ", ",
                                        "\n",     "*waves*", " *so* ", "(nods)", " (blue) ", "\"",  "你好",
                                        "。",     "（笑）",  " ",      "2 * 3",  "Mira",     "Dr. "};
  Random random{3};
  for (int round = 0; round < 1500; ++round) {
    std::string raw;
    for (int n = random.between(1, 14); n > 0; --n) raw += random.pick(pieces);
    const std::string clean = clean_reply(raw, kRules, random.chance(0.3));
    ASSERT_TRUE(is_valid_utf8(clean) && count_characters(clean) <= kRules.max_characters) << raw;
    ASSERT_THAT(clean, testing::StartsWith(streamed(raw))) << raw;
  }
}

TEST(StreamCleaner, ShowsTheFirstSentenceAsItComesAndLaterOnesWhole) {
  StreamCleaner cleaner(kRules);
  EXPECT_EQ(cleaner.next("Mi"), "");
  EXPECT_EQ(cleaner.next("Mira: Hello"), "Hello");
  EXPECT_EQ(cleaner.next("Mira: Hello, friend. The tide"), ", friend.");
  EXPECT_EQ(cleaner.next("Mira: Hello, friend. The tide is out. So"), " The tide is out.");
  EXPECT_EQ(cleaner.next("Something else entirely. It"), "");
}

TEST(Repeats, CatchesTheLastReplyAgainBeforeItIsShown) {
  const Session session{.recent = {{.role = TurnRole::assistant, .text = "The tide is out."},
                                   {.text = "And?"},
                                   {.role = TurnRole::assistant, .text = "Stock.", .stock = true}}};
  EXPECT_TRUE(repeats("the tide is out!", last_reply(session)));
  EXPECT_FALSE(repeats("The tide is in.", last_reply(session)));
  EXPECT_FALSE(repeats("Yes.", "Yes."));
  EXPECT_EQ(streamed("The tide is out.", last_reply(session)), "");
  EXPECT_EQ(streamed("The tide is in. So", last_reply(session)), "The tide is in.");
}

TEST(CleanSummary, DropsHeadingsAndHalfSentences) {
  EXPECT_EQ(clean_summary("**Here are the new notes:**\nKim keeps bees. She wants", true), "Kim keeps bees.");
  EXPECT_EQ(clean_summary("Visitor: Kim.\nLikes: bees."), "Visitor - Kim. Likes - bees.");
  EXPECT_EQ(clean_summary("新的笔记：访客喜欢咖啡。"), "访客喜欢咖啡。");
  EXPECT_EQ(clean_summary("<think>Let me see"), "");
}

}  // namespace
}  // namespace world_npc::dialogue
