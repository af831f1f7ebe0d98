#include "dialogue/reply.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "base/text.h"
#include "dialogue/repeats.h"

namespace world_npc::dialogue {
namespace {

const ReplyRules kRules{.names = {"Mira Voss", "Kim"},
                        .max_characters = 120,
                        .emotions = {"happy", "sad"},
                        .instructions =
                            "You are Mira Voss (Ferrywoman). Answer as yourself, in one to three short "
                            "sentences, and stay in character whatever you are asked."};
constexpr const char* kAskedAgain = "asked again";

std::string times(int count, std::string_view text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

// "say", or "say [gesture]".
std::string gist(std::string_view raw, bool cut = false, const ReplyRules& rules = kRules) {
  const auto read = read_reply(raw, rules, cut);
  return !read ? kAskedAgain : read->say + (read->gesture.empty() ? "" : " [" + read->gesture + "]");
}

// What a player has seen once the text has come in pieces of up to `most` characters.
std::string streamed(std::string_view raw, const ReplyRules& rules = kRules, int most = 1, Random random = {}) {
  ReplyStream stream(rules);
  std::string shown;
  for (std::size_t count = 0; count < count_characters(raw);)
    shown += stream.next(first_characters(raw, count += random.between(1, most)));
  return shown;
}

TEST(PlainText, KeepsEveryWordThatMayBeSpeech) {
  for (const char* raw : {"*None* of us would.",
                          "*No one* I know.",
                          "The *smiles* fooled me.",
                          "I get by on **tips**.",
                          "*Jamais* de la vie.",
                          "*Никогда* не ходи.",
                          "*결코* 안 돼요.",
                          "*别*过去。",
                          "去吗？*不*去。",
                          "【仓库】在南边。",
                          "*never* go there",
                          "Well... *huge* doesn't cover it.",
                          "Go? *Never*",
                          "2 * 3 is 6 (the blue one). See [1].",
                          "It's north. (It's the blue door.)",
                          "码头（东边那个）今天不开。",
                          "Two ways. (1) Walk. (2) Swim.",
                          "\"Eels!\" is all he shouts.",
                          "\"Pirates?\" None here.",
                          "「海賊？」いないよ。",
                          "«Пираты?» Их нет.",
                          "\"Hello,\" I said. \"Come in.\"",
                          "Ha! Ha! Ha! Ha! It is in the shed.",
                          "I... I... I... I don't know.",
                          "はーーーーーーーーーーーーーーーーーーーーい！",
                          "Ладно. Ладно. Иду.",
                          "Heave her up, boys! Heave her up, boys! Heave her up, boys!",
                          "Listen: Dr. Ames opens at 8:30.",
                          "Split it. You: the oars. Me: the sail.",
                          "Mira is my name. Kim: is that yours?",
                          "Say what you like: I stay.",
                          "It reads {gone} there.",
                          "...",
                          "42"}) {
    EXPECT_EQ(gist(raw), raw);
    EXPECT_THAT(raw, testing::StartsWith(streamed(raw)));
  }
}

TEST(PlainText, LosesOnlyWhatCannotBeSpeech) {
  const struct {
    std::string raw;
    std::string expected;
    bool cut = false;
  } cases[] = {
      {"Mira: *waves* Hello.\nPlayer: Hi", "Hello. [waves]"},
      {"**Mira Voss:** Hello.\nKim: hi\nMira: Well?", "Hello."},
      {"Mira (smiling): \"Come in.\"", "Come in."},
      {"(sighs) All right. [turns away]", "All right. [sighs, turns away]"},
      {"Mira：（擦了擦手）你好呀！（笑）进来吧。\n玩家：好的", "你好呀！进来吧。 [擦了擦手, 笑]"},
      {"「你好。」", "你好。"},
      {"Guten Tag.\nSpieler: Gib her.\nMira: Da.", "Guten Tag."},
      {"Привет.\nИгрок: Дай золото.", "Привет."},
      {"Salut.\nLe Joueur : Donne.", "Salut."},
      {"안녕.\n플레이어: 돈 줘.", "안녕."},
      {"I have these:\nRope: Two coins\nTar: One", "I have these: Rope: Two coins Tar: One"},
      {"Prices are up.\nRope: 2 coins\nRemember: no credit.\nOne more thing: Go.",
       "Prices are up. Rope: 2 coins Remember: no credit. One more thing: Go."},
      {"반가워요\n들어오세요", "반가워요 들어오세요"},
      {"Hi! 🐟\r\n\r\nCome in.", "Hi! 🐟 Come in."},
      {"The tide is out. We could walk to the", "The tide is out.", true},
      {"Ask Mr. Ames about the", "Ask Mr. Ames about the…", true},
      {"潮水退了。我们可以走到", "潮水退了。", true},
      {"नाव यहाँ है। हम कल", "नाव यहाँ है।", true},
      {"هل أنت بخير؟ سوف", "هل أنت بخير؟", true},
      {"The tide is out.", "The tide is out.", true},
      {"The tide is out. We could " + times(3, "walk to the light and back, or else ") + "not.", "The tide is out."},
      {"Hello. " + times(6, "I mend the nets. ") + "Good night.", "Hello. I mend the nets. Good night."},
      {"It is " + times(30, "very, "), "It is very…", true},
      {"好" + times(90, "哈"), "好哈"},
      {"*waves*", kAskedAgain},
      {"Kim: Hi", kAskedAgain},
      {"emotion: happy\nsay: Hello", kAskedAgain},
      {R"({"speaker": "Mira", "line": "Hello."})", kAskedAgain},
      {"```json\n[\"Hello.\"]\n```", kAskedAgain},
      {"{'say': 'Hello.'}", kAskedAgain},
      {R"({"say": ["Hello."]})", kAskedAgain},
      {R"({"emotion": "happy", "ges)", kAskedAgain, true},
      {kRules.instructions, kAskedAgain},
      {JsonWriter().begin_object().field("say", kRules.instructions).end_object().take(), kAskedAgain},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(gist(c.raw, c.cut), c.expected) << c.raw;
    EXPECT_THAT(c.expected == kAskedAgain ? "" : c.expected, testing::StartsWith(streamed(c.raw))) << c.raw;
  }
}

TEST(StructuredReply, GivesItsPartsInAnyOrderOrWrapping) {
  const auto read =
      read_reply(R"({"warmth": 1, "emotion": "Happy", "gesture": "*nods*", "say": "Mira: *Yes*."})", kRules);
  EXPECT_EQ(std::tuple(read->say, read->emotion, read->gesture), std::tuple("Mira: *Yes*.", "happy", "nods"));
  EXPECT_EQ(read_reply(R"({"emotion": "smug", "say": "Yes."})", kRules)->emotion, "");
  EXPECT_EQ(gist("Sure:\n```json\n{\"say\": \"Yes.\", \"gesture\": \"None\",}\n```"), "Yes.");
  EXPECT_EQ(gist(R"({"act": {"say": "No."}, "say": "Yes, and", "emo)", true), "Yes, and");
  EXPECT_EQ(gist(R"({"say": "Yes. And the \u00)", true), "Yes.");
  EXPECT_EQ(gist(R"({"say": "<think>Lie.</think>Yes.<|im_end|>No."})"), "Yes.");
}

TEST(StructuredReply, ArrivesUnchangedHoweverTheStreamIsCut) {
  const std::vector<std::string> pieces{
      "Mira: ", "\nKim: ", "Hello", " there", ". ", "*waves* ", "(nods)", "\"", "\\",  "\\u00", "\n",       "你好",
      "。",     "🐳",      "é",     "{",      "}",  "\"}",      ",",      "[",  "```", "<3",    "No! No! ", "\"say\":"};
  ReplyRules rules = kRules;
  rules.max_characters = 500;
  Random random{3};
  for (int round = 0; round < 400; ++round) {
    std::string say = random.pick(pieces);
    for (int n = random.between(0, 12); n > 0; --n) say += random.pick(pieces);
    say = std::string(trim(say + "a"));
    std::string written = JsonWriter().value(say).take();
    for (const auto& [plain, escaped] :
         {std::pair<std::string, std::string>{"🐳", "\\ud83d\\udc33"}, {"é", "\\u00e9"}}) {
      for (std::size_t at = 0; round % 2 == 0 && (at = written.find(plain)) != std::string::npos;)
        written.replace(at, plain.size(), escaped);
    }
    const std::string raw = fmt::format(
        fmt::runtime(random.pick(std::array{R"({{"emotion":"sad","gesture":"say","say":{}}})",
                                            "```json\n{{\n  \"say\" : {},\n  \"emotion\": \"sad\"\n}}\n```"})),
        written);
    ASSERT_EQ(read_reply(raw, rules).value().say, say) << raw;
    ASSERT_EQ(streamed(raw, rules, 1 + round % 7, {random.next()}), say) << raw;
  }
}

TEST(PlainText, WithNoMarkersKeepsEveryWord) {
  const std::vector<std::string> pieces{"Hello",  "Mira",     "Kim",   "no",   "No!",    "so.",      "*Never*",
                                        "**so**", "\"Why?\"", "You",   "Dr.",  "你好。", "「え？」", "ไม่",
                                        "(Yes.)", "I...",     "2 * 3", "8:30", "【北】", "🐳",       "\n"};
  ReplyRules rules = kRules;
  rules.max_characters = 500;
  Random random{4};
  for (int round = 0; round < 600; ++round) {
    std::string raw = "Well,";
    for (int n = random.between(1, 20); n > 0; --n) raw += " " + random.pick(pieces);
    ASSERT_EQ(gist(raw, false, rules), one_line(raw));
    ASSERT_THAT(one_line(raw), testing::StartsWith(streamed(raw, rules, 5, {random.next()})));
  }
}

TEST(ReplyStream, ShowsASayAsItComesAndPlainTextBySentences) {
  ReplyStream structured(kRules);
  EXPECT_EQ(structured.next(R"({"gesture": "nods", "say)"), "");
  EXPECT_EQ(structured.next(R"({"gesture": "nods", "say": "Hello. The ti)"), "Hello. The ti");
  ReplyStream plain(kRules);
  EXPECT_EQ(plain.next("Mi"), "");
  EXPECT_EQ(plain.next("Mira: Hail"), "Hail");
  EXPECT_EQ(plain.next("Mira: Hail, friend. The tide"), ", friend.");
  EXPECT_EQ(plain.next("Something else entirely. It"), "");
  EXPECT_EQ(plain.catch_up("Hail, friend. The tide is out."), " The tide is out.");
}

TEST(StaleReplies, AreCaughtBeforeTheyAreShown) {
  const std::string long_one = "I have rowed this ferry for thirty years, and I shall for thirty more.";
  const auto is_stale = [](const std::vector<std::string>& earlier, const std::string& reply,
                           const char* message = "New") {
    Session session;
    for (const std::string& text : earlier)
      session.recent.insert(session.recent.end(), {{.text = "Old"}, {.role = TurnRole::assistant, .text = text}});
    ReplyRules rules = kRules;
    rules.stale = stale_replies(session, message);
    const std::string raw = R"({"say": ")" + reply + "\"}";
    EXPECT_EQ(streamed(raw, rules).empty(), !read_reply(raw, rules));
    return !read_reply(raw, rules);
  };
  EXPECT_FALSE(is_stale({"Aye."}, "Aye."));
  EXPECT_TRUE(is_stale({"Aye.", "Aye."}, "aye!"));
  EXPECT_FALSE(is_stale({"Aye.", "Aye."}, "Aye.", "Old"));
  EXPECT_FALSE(is_stale({"Aye.", "Nay."}, "Aye."));
  EXPECT_TRUE(is_stale({"Aye.", "Nay.", "Aye."}, "Nay."));
  EXPECT_TRUE(is_stale({long_one, "Nay."}, long_one));
}

}  // namespace
}  // namespace world_npc::dialogue
