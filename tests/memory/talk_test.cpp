#include <fmt/format.h>

#include "base/random.h"
#include "storage/sqlite/database.h"
#include "tests/memory/rig.h"

namespace world_npc::memory {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const Pair kKim{"ada", "kim"};

void chatter(Memory& tables, const Pair& pair, int exchanges, bool is_private = false) {
  for (int i = 0; i < exchanges; ++i) {
    tables.add_turns(pair,
                     exchange(fmt::format("今天天气 weather {}", i), fmt::format("是啊 indeed {}", i), is_private));
  }
}

TEST(Recall, FindsWordsAHundredTurnsAndARestartLater) {
  const struct {
    const char* said;
    const char* query;
  } cases[] = {
      {"我最喜欢喝咖啡了", "咖啡"},
      {"我家有一只猫", "你还记得我的猫吗？"},
      {"我在学Python编程", "python"},
      {"I adopted two puppies", "How is the PUPPY?"},
      {"We met at the Café", "cafe"},
      {"コーヒーが好きです", "コーヒー"},
      {"My boat leaks", R"(boat" OR NEAR(x y) AND words: * ^ -{a} '; --)"},
  };
  Rig rig;
  rig.write([&](Memory& t) {
    for (const auto& c : cases) {
      t.add_turns(kKim, exchange(c.said, "Mm."));
      chatter(t, kKim, 50);
    }
  });
  rig.restart();
  rig.write([&](Memory& t) {
    for (const auto& c : cases) {
      SCOPED_TRACE(c.query);
      EXPECT_THAT(texts(t.recall(kKim, c.query, 1)), ElementsAre(c.said));
      EXPECT_THAT(texts(t.session(kKim, c.query, false).recalled), Contains(c.said));
    }
    for (const char* query : {"", "\"", "*", "of an", "zebra", "\xff\xfe"}) {
      EXPECT_THAT(t.recall(kKim, query, 5), IsEmpty()) << query;
    }
  });
}

TEST(Recall, KnowsWhatAWordIsInEachScript) {
  const struct {
    const char *language, *said, *query;
    bool is_found;
  } cases[] = {
      {"ja", "パンが好き", "ハンター", false},
      {"ja", "昨日パンを買った", "パンはどこ？", true},
      {"ja", "魚を食べた", "食べる", true},
      {"hi", "पानी दो", "पान", true},
      {"hi", "यह दाम है", "दम", false},
      {"th", "พี่ชายมีเรือสีแดง", "เรืออยู่ที่ไหน", true},
      {"ru", "Моя лодка протекает", "Почини лодку", true},
      {"en", "Моя лодка протекает", "лодку", true},
      {"ar", "عندي سفينة كبيرة", "أين السفينة؟", true},
      {"ar", "رأيت بطة", "البطة", true},
      {"he", "יש שוק גדול", "איפה השוק?", true},
      {"uk", "Моя корова хвора", "корову", true},
      {"de", "Die Boote sind alt", "Boot", true},
      {"fr", "Je lis les journaux", "journal", true},
      {"es", "Me gustan las canciones", "cancion", true},
      {"es", "Fue un buen año", "ano", false},
      {"tr", "Irmak çok soğuk", "ırmak", true},
      {"ko", "고양이를 키워요", "고양이는 잘 있어요?", true},
      {"ko", "사과를 샀다", "사람", false},
      {"vi", "Anh tôi là Hùng", "Hưng", false},
      {"en", "Meet Hùng", "Hưng", false},
      {"zh", "我喜欢你", "欢迎", false},
      {"zh", "我养了一只小猫", "猫", true},
      {"en", "We went dancing", "dance", true},
      {"en", "my uncle is called will", "who is will?", true},
  };
  Rig rig;
  rig.write([&](Memory& t) {
    for (const auto& c : cases) {
      const Pair pair{c.said, c.language};
      if (!t.have_met(pair)) t.add_turns(pair, {{.text = c.said}});
      EXPECT_EQ(t.recall(pair, c.query, 1, Language(c.language)).size(), c.is_found ? 1 : 0) << c.said << c.query;
    }
  });
}

TEST(Recall, FindsANameThatIsAlsoACommonWord) {
  Rig rig;
  rig.write([](Memory& t) {
    t.add_turns(kKim, exchange("I have a cousin, Will.", "Mm."));
    for (int i = 0; i < 40; ++i) t.add_turns(kKim, exchange("Who is it? I will go.", "It is me, and I will too."));
    EXPECT_THAT(texts(t.recall(kKim, "Who is Will?", 1)), ElementsAre("I have a cousin, Will."));
    EXPECT_THAT(t.recall(kKim, "who is it", 1), IsEmpty());
  });
}

TEST(Recall, BringsTheAnswerToAQuestionAndFavoursANamedMonth) {
  Rig rig;
  rig.write([](Memory& t) {
    t.add_turns(kKim, exchange("What is your favourite fish?", "Mackerel."));
    for (const char* day : {"2026-03-05", "2026-06-05", "2026-09-05"}) {
      const CalendarTime said = parse_iso_time(day)->reading;
      t.add_turns(kKim, {{.text = fmt::format("I went sailing #{}", day[6]), .at = said.ms, .said = said}});
    }
    EXPECT_THAT(texts(t.recall(kKim, "fish", 9)), ElementsAre("What is your favourite fish?", "Mackerel."));
    EXPECT_THAT(texts(t.recall(kKim, "sailing in June", 1)), ElementsAre("I went sailing #6"));
  });
}

TEST(Recall, StaysWithinThePairAndFollowsItsChanges) {
  Rig rig({.turns_per_pair = 10, .indexes = std::make_shared<IndexCache>(3000)});
  rig.write([](Memory& t) {
    t.add_turns(kKim, exchange("quince", "Mm."));
    for (const Pair& other : {Pair{"ada", "lee"}, Pair{"bo", "kim"}}) {
      chatter(t, other, 5);
      EXPECT_THAT(t.recall(other, "quince", 5), IsEmpty());
    }
    EXPECT_THAT(t.recall({"cy", "kim"}, "quince", 5), IsEmpty());
    for (int i = 0; i < 30; ++i) {
      EXPECT_EQ(t.recall(kKim, "quince", 5).empty(), i >= 5) << i;
      t.add_turns(kKim, exchange(fmt::format("word{}", i), "Mm."));
      EXPECT_THAT(texts(t.recall(kKim, fmt::format("word{}", i), 1)), ElementsAre(fmt::format("word{}", i)));
    }
  });
}

TEST(Session, ForAPublicReplyIsTheSameWithOrWithoutPrivateTalk) {
  Rig rig;
  rig.write([](Memory& t) {
    const Pair plain{"ada", "lee"};
    Random random{1};
    const auto words = [&] { return fmt::format("w{} w{}", random.below(40), random.below(40)); };
    std::size_t recalled = 0;
    for (int i = 0; i < 150; ++i) {
      const bool is_private = random.chance(0.4);
      const auto turns = exchange(words() + (is_private ? " secret" : ""), words(), is_private);
      t.add_turns(kKim, turns);
      if (!is_private) t.add_turns(plain, turns);
      for (const Pair& pair : {kKim, plain}) {
        if (const auto work = t.summary_work(pair)) t.put_summary(*work, work->summary + work->turns[0].text);
      }
      const std::string message = words() + " secret";
      (void)t.session(kKim, message, true);
      const Session mixed = t.session(kKim, message, false);
      const Session expected = t.session(plain, message, false);
      ASSERT_EQ(mixed.summary, expected.summary);
      ASSERT_EQ(texts(mixed.recent), texts(expected.recent));
      ASSERT_EQ(texts(mixed.recalled), texts(expected.recalled));
      recalled += mixed.recalled.size();
    }
    EXPECT_GT(recalled, 100);
    const Session both = t.session(kKim, "secret", true);
    EXPECT_THAT(both.summary, HasSubstr("secret"));
    EXPECT_THAT(texts(both.recalled), Contains(HasSubstr("secret")));
  });
}

TEST(Session, HoldsRecentTurnsOnceAndRecallsNoStockLine) {
  Rig rig;
  rig.write([](Memory& t) {
    EXPECT_FALSE(t.have_met(kKim));
    EXPECT_FALSE(t.session(kKim, "hello", true).have_met);
    t.add_turns(kKim,
                {{.text = "old quince"}, {.role = TurnRole::assistant, .text = "stock quince", .withheld = true}});
    chatter(t, kKim, 20);
    t.add_turns(kKim, exchange("new quince", "Mm."));
    const Session session = t.session(kKim, "quince", false);
    EXPECT_TRUE(session.have_met && t.have_met(kKim));
    EXPECT_EQ(session.recent.size(), Recall::kRecentTurns);
    EXPECT_EQ(session.recent.back().text, "Mm.");
    EXPECT_THAT(texts(session.recalled), Contains("old quince"));
    EXPECT_THAT(texts(session.recalled), Each(Not(testing::AnyOf("new quince", "stock quince"))));
  });
}

TEST(Summary, FoldsOldTurnsAndLosesNothingWhenItFailsOrComesLate) {
  Rig rig;
  rig.write([](Memory& t) {
    chatter(t, kKim, 9);
    EXPECT_FALSE(t.summary_work(kKim));
    chatter(t, kKim, 1);
    const SummaryWork first = t.summary_work(kKim).value();
    EXPECT_EQ(first.turns.size(), 14);
    t.put_summary(first, "");
    EXPECT_EQ(texts(t.summary_work(kKim)->turns), texts(first.turns));

    t.put_summary(first, "Talks of weather.");
    t.put_summary(first, "A second answer.");
    EXPECT_EQ(t.session(kKim, "", false).summary, "Talks of weather.");
    EXPECT_EQ(t.session(kKim, "", false).recent.size(), 6);
    EXPECT_EQ(t.tables.export_talk("kim").at(0).turns.size(), 20);

    chatter(t, kKim, 7);
    const SummaryWork second = t.summary_work(kKim).value();
    EXPECT_EQ(second.summary, "Talks of weather.");
    EXPECT_EQ(second.turns.front().number, 15);
    t.tables.erase_talk("kim");
    chatter(t, kKim, 1);
    t.put_summary(second, "Back from the dead.");
    EXPECT_EQ(t.session(kKim, "", true).summary, "");
  });
}

TEST(Turns, AreBoundedForEachPairAndForTheStore) {
  Rig rig({.turns_per_pair = 6, .stored_turns = 10});
  const auto held = [](Memory& t, const char* user) {
    const auto talks = t.tables.export_talk(user);
    return talks.empty() ? 0 : talks[0].turns.size();
  };
  rig.write([&](Memory& t) {
    chatter(t, {"ada", "old"}, 1);
    chatter(t, kKim, 50);
    EXPECT_EQ(t.tables.export_talk("kim").at(0).turns.front().number, 95);
    EXPECT_EQ(held(t, "old"), 2);
    chatter(t, {"ada", "lee"}, 3);
    EXPECT_EQ(std::tuple(held(t, "old"), held(t, "kim"), held(t, "lee")), std::tuple(2, 4, 4));
    t.tables.erase_talk("lee");
    chatter(t, {"ada", "new"}, 2);
    EXPECT_EQ(std::tuple(held(t, "kim"), t.tables.stored_turns()), std::tuple(4, 10));
  });
  rig.limits = {.turns_per_pair = 6, .stored_turns = 3};
  rig.restart();
  rig.write([&](Memory& t) {
    chatter(t, kKim, 1);
    EXPECT_EQ(held(t, "old") + held(t, "kim") + held(t, "new"), 3);
  });
}

TEST(Turns, AFullStoreDropsStockRepliesFirstAndNoSummary) {
  Rig rig({.stored_turns = 30});
  rig.write([&](Memory& t) {
    chatter(t, kKim, 12);
    t.put_summary(*t.summary_work(kKim), "Kim keeps bees.");
    std::vector<Turn> stock = exchange("Hello?", "Mm.");
    stock[1].withheld = true;
    for (int i = 0; i < 4; ++i) t.add_turns({"ada", "lee"}, stock);
    EXPECT_EQ(t.tables.export_talk("kim").at(0).turns.size(), 24);
    EXPECT_THAT(texts(t.tables.export_talk("lee").at(0).turns),
                ElementsAre("Hello?", "Hello?", "Hello?", "Mm.", "Hello?", "Mm."));
    for (int i = 0; i < 100; ++i) chatter(t, {"ada", std::to_string(i)}, 1);
    EXPECT_EQ(t.session(kKim, "", false).summary, "Kim keeps bees.");
  });
}

// Rows of many sizes, trimmed and erased between each other, make SQLite move cells from page to page.
TEST(Erase, LeavesNoWordOnDiskAmongManyResidents) {
  constexpr int kResidents = 40;
  Rig rig({.turns_per_pair = 60, .stored_turns = 3000});
  Random random{7};
  std::vector<int> lives(kResidents);
  const auto marker = [&](int resident) { return fmt::format("<{}.{}>", resident, lives[resident]); };
  const auto words = [&](int resident) {
    std::string text;
    for (int n = random.between(1, random.chance(0.02) ? 900 : 40); n > 0; --n) text += marker(resident);
    return text;
  };
  const auto talk = [&](Memory& t) {
    for (int i = 0; i < 100; ++i) {
      const int resident = static_cast<int>(random.below(1 + random.below(kResidents)));
      const Pair pair{fmt::format("npc{}", random.below(3)), std::to_string(resident)};
      t.add_turns(pair, exchange(words(resident), words(resident), random.chance(0.3)));
      t.tables.put_receipt(
          storage::receipt(pair.user_id, marker(resident) + std::to_string(random.next()), words(resident)), 1500, 0);
      if (const auto work = t.summary_work(pair)) t.put_summary(*work, words(resident));
    }
  };
  const auto on_disk = [&](const std::string& word) {
    return std::ranges::any_of(storage::files_in(rig.path.parent_path()),
                               [&](const auto& file) { return file.second.find(word) != std::string::npos; });
  };

  for (int i = 0; i < 15; ++i) rig.write(talk);
  for (int round = 0; round < 80; ++round) {
    const int resident = static_cast<int>(random.below(kResidents));
    const std::string user = std::to_string(resident);
    rig.write([&](Memory& t) { t.add_turns({"npc0", user}, exchange(words(resident), "Mm.")); });
    const std::string erased = marker(resident);
    ASSERT_TRUE(on_disk(erased));
    rig.write([&](Memory& t) { t.tables.erase_talk(user); }, storage::Access::erase);
    ++lives[resident];
    ASSERT_FALSE(on_disk(erased)) << "round " << round;
    rig.write(talk);
    ASSERT_FALSE(on_disk(erased)) << "written again in round " << round;
  }
  rig.store.reset();
  EXPECT_EQ(
      storage::sqlite::Database(rig.path.string()).integer("SELECT integrity_check = 'ok' FROM pragma_integrity_check"),
      1);
}

TEST(Erase, TakesOneResidentsTalkReceiptsAndIndexes) {
  const auto task = [](Memory& t) {
    for (const Pair& pair : {kKim, Pair{"bo", "kim"}, Pair{"ada", "lee"}}) {
      t.add_turns(pair, exchange("quince", "Mm.", true));
      t.tables.put_receipt(storage::receipt(pair.user_id, "r", "{}"), 1500, 0);
      EXPECT_THAT(t.recall(pair, "quince", 5), Not(IsEmpty()));
    }
    EXPECT_EQ(t.tables.export_talk("kim").size(), 2);
    t.tables.erase_talk("kim");
    EXPECT_THAT(t.tables.export_talk("kim"), IsEmpty());
    EXPECT_THAT(t.tables.find_receipts("kim", "r", 0), IsEmpty());
    chatter(t, kKim, 1);
    EXPECT_THAT(t.recall(kKim, "quince", 5), IsEmpty());
    EXPECT_TRUE(t.tables.find_receipts("lee", "r", 0).size() == 1 && t.have_met({"ada", "lee"}));
  };
  Rig().write(task, storage::Access::erase);
}

}  // namespace
}  // namespace world_npc::memory
