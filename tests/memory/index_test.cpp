#include <set>

#include <fmt/format.h>

#include "base/random.h"
#include "language/search_terms.h"
#include "language/term_hasher.h"
#include "tests/memory/rig.h"

namespace world_npc::memory {
namespace {

using testing::ElementsAre;

std::string sentence(Random& random) {
  std::string text = "the";
  for (int left = random.between(2, 12); left > 0; --left)
    text += fmt::format(" w{}", random.below(1 + random.below(900)));
  return text + (random.chance(0.3) ? "?" : ".");
}

TEST(TermHasher, GivesTheHashesOfATextsIndexTermsInAnyScriptAndOrder) {
  const std::vector<std::string> pieces{
      "Will", "will", "puppies.", "Café",    "don't",   "I", "猫", "咖啡", "𠮷", "㐀", "コーヒー", "です", "고양이가",
      "IŞIK", "ΟΔΟΣ", "الكتاب",   "ภาษาไทย", "\u0301a", "?", " ",  " ",    " ",  "\n", "\xff\xfe", "3",    "\"Yes.\""};
  for (const char* tag : {"en", "tr", "zh", "el"}) {
    const Language language(tag);
    language::TermHasher hasher(language);
    Random random{1};
    for (int round = 0; round < 2000; ++round) {
      std::string text;
      for (int left = random.between(0, 7); left > 0; --left) text += pieces[random.below(pieces.size())];
      std::set<language::TermHash> expected;
      for (const std::string& term : language::index_terms(text, language))
        expected.insert(language::hash_of_term(term));
      const auto& found = hasher.hashes_of(text);
      ASSERT_EQ(std::set(found.begin(), found.end()), expected) << tag << ": " << text;
    }
  }
}

TEST(Recall, RanksAlikeWhetherItsIndexGrewTurnByTurnOrWasBuiltAtOnce) {
  Rig rig({.turns_per_pair = 700});
  rig.write([](Memory& t) {
    const Pair pair{"ada", "kim"};
    Random random{1};
    std::size_t recalled = 0;
    for (WorldTime step = 0, at = 0; step < 330; ++step) {
      auto turns = exchange(sentence(random), sentence(random), random.chance(0.2));
      at += random.chance(0.1) ? kMsPerDay : kMsPerMinute;
      for (Turn& turn : turns) turn.at = turn.said.ms = at;
      t.add_turns(pair, turns);
      if (const auto work = t.summary_work(pair)) t.put_summary(*work, "Notes.");
      const std::string message = sentence(random) + " in January";
      for (const bool is_private : {false, true}) {
        const auto grown = texts(t.session(pair, message, is_private).recalled);
        if (step % 10 != 0) continue;
        ASSERT_EQ(grown, texts(Memory(t.tables, {}).session(pair, message, is_private).recalled)) << step;
        recalled += grown.size();
      }
    }
    EXPECT_GT(recalled, 300);
  });
}

TEST(Recall, AWordCountsForItsNeighboursOnlyWithinASitting) {
  Rig().write([](Memory& t) {
    const Pair pair{"ada", "kim"};
    const auto say = [&](const char* text, WorldTime at) { t.add_turns(pair, {{.text = text, .at = at}}); };
    for (int turn = 0; turn < 200; ++turn) say("long ago", 0);
    for (const char* text : {"one before", "quince", "one after", "two after", "three after"}) say(text, kMsPerDay);
    say("quince again", 2 * kMsPerDay);
    say("next day", 3 * kMsPerDay);
    EXPECT_THAT(texts(t.recall(pair, "quince", 10)),
                ElementsAre("quince again", "quince", "one after", "one before", "two after"));
  });
}

TEST(IndexCache, KeepsToItsBytesAndLetsGoOfAResidentOrAWorld) {
  constexpr std::size_t kMost = 100'000;
  const auto indexes = std::make_shared<IndexCache>(kMost);
  Rig().write([&](Memory& t) {
    Random random{1};
    const auto talk_and_recall = [&](Memory& world, const std::string& user_id) {
      t.add_turns({"ada", user_id}, exchange("quince for " + user_id, "Mm."));
      for (int turn = 0; turn < 100; ++turn)
        t.add_turns({"ada", user_id}, exchange(sentence(random), sentence(random)));
      EXPECT_THAT(texts(world.recall({"ada", user_id}, "quince", 1)), ElementsAre("quince for " + user_id));
    };
    Memory lasting(t.tables, {.indexes = indexes});
    talk_and_recall(lasting, "kim");
    const std::size_t of_kim = indexes->bytes();
    {
      Memory passing(t.tables, {.indexes = indexes});
      talk_and_recall(passing, "lee");
      passing.forget("kim");
      EXPECT_GT(indexes->bytes(), of_kim * 3 / 2);
    }
    EXPECT_EQ(indexes->bytes(), of_kim);
    lasting.forget("kim");
    EXPECT_EQ(indexes->bytes(), 0);
    for (std::size_t resident = 0; resident < 2 * kMost / of_kim; ++resident) {
      talk_and_recall(lasting, std::to_string(resident));
      EXPECT_LE(indexes->bytes(), kMost);
    }
    EXPECT_GT(indexes->bytes(), kMost / 2);
  });
}

}  // namespace
}  // namespace world_npc::memory
