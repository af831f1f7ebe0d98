#include <fstream>
#include <future>

#include "memory/database.h"
#include "memory/schema.h"
#include "tests/memory/rig.h"
#include "tests/support/full_disk.h"

#include <fmt/format.h>

namespace world_npc::memory {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Store::Task put(const std::string& key) {
  return [key](Tables& tables) { tables.put_record({"kind", key, "1"}); };
}

std::vector<std::string> keys(Rig& rig) {
  std::vector<std::string> all;
  for (const Record& record : rig.read([](Tables& t) { return t.records_of(""); })) all.push_back(record.key);
  return all;
}

// Keeps the store's thread busy, so that what is submitted meanwhile forms one group.
std::promise<void> hold(Store& store) {
  std::promise<void> release;
  const auto entered = std::make_shared<std::promise<void>>();
  const auto wait = [entered, released = release.get_future().share()](Tables&) {
    entered->set_value();
    released.wait();
  };
  store.submit(wait, {}, Access::read);
  entered->get_future().wait();
  return release;
}

// The files as a crash would leave them.
void copy_live_files(const Rig& rig, const fs::path& to) {
  fs::copy_file(rig.path, to);
  fs::copy_file(rig.path.string() + "-wal", to.string() + "-wal");
}

TEST(StateFile, IsPrivateAndKeepsRecordsSpendingAndReceipts) {
  Rig rig({.receipts = 2});
  rig.write([](Tables& t) {
    t.put_record({"plan", "ada", "1"});
    t.put_record({"plan", "bo", "2"});
    t.put_record({"plan", "ada", "3"});
    t.put_record({"account", "kim'; --", "4", "kim"});
    t.put_record({"plan", "bo", ""});
    for (const Spending& row : {Spending{1, "a", 5}, {7, "a", 6}, {8, "a", 7}, {8, "a", 8}}) t.put_spending(row);
    for (const char* id : {"r1", "r2", "r3"}) t.put_receipt(receipt("kim", id, "first"), 0);
    t.put_receipt(receipt("kim", "r3", "second"), 0);
  });
  for (const auto& file : fs::directory_iterator(rig.path.parent_path())) {
    EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write) << file;
  }
  rig.restart();
  rig.write([](Tables& t) {
    const Record account{"account", "kim'; --", "4", "kim"};
    EXPECT_THAT(t.records_of(""), ElementsAre(Record{"plan", "ada", "3"}));
    EXPECT_THAT(t.records_of("kim"), ElementsAre(account));
    EXPECT_THAT(t.all_spending(), ElementsAre(Spending{7, "a", 6}, Spending{8, "a", 8}));
    EXPECT_THAT(t.find_receipts("kim", "r1", 0), IsEmpty());
    EXPECT_EQ(t.find_receipts("kim", "r3", 0).at(0).answer, "first");
    EXPECT_THAT(t.find_receipts("lee", "r3", 0), IsEmpty());
  });
}

TEST(StateFile, RefusesWhatIsNotItsOwnAndLeavesItUntouched) {
  Rig rig;
  rig.write(put("a"));
  rig.restart();
  const std::string whole = read_bytes(rig.path);
  rig.write(put("b"));
  const auto bytes = [](const std::string& content) {
    return [content](const fs::path& path) { std::ofstream(path, std::ios::binary) << content; };
  };
  const auto edited = [&](const std::string& content, const char* sql) {
    return [=](const fs::path& path) {
      bytes(content)(path);
      Database(path.string()).script(sql);
    };
  };
  const auto crashed = [&](const fs::path& path) { copy_live_files(rig, path); };
  const auto crashed_and_cut = [&](std::uintmax_t size) {
    return [&, size](const fs::path& path) {
      crashed(path);
      fs::resize_file(path, size);
    };
  };
  const struct {
    const char* why;
    std::function<void(const fs::path&)> make;
    const char* world;
    const char* error;
  } cases[] = {
      {"text", bytes("{\"format\": 1}"), "hamlet", "is not a world-npc state file"},
      {"another program's", edited("", "PRAGMA journal_mode = WAL; CREATE TABLE t(x)"), "hamlet", "is not a world-npc"},
      {"cut in the header", bytes(whole.substr(0, 50)), "hamlet", "cut short"},
      {"cut at a page", bytes(whole.substr(0, 8192)), "hamlet", "cut short"},
      {"one byte short", bytes(whole.substr(0, whole.size() - 1)), "hamlet", "cut short"},
      {"cut, with a log", crashed_and_cut(8192), "hamlet", "is damaged"},
      {"emptied, with a log", crashed_and_cut(0), "hamlet", "cut short"},
      {"newer", edited(whole, "PRAGMA user_version = 99"), "hamlet", "has format 99, from a newer"},
      {"another world's", bytes(whole), "harbor", R"(belongs to the world "hamlet", not "harbor")"},
      {"another world's, with a log", crashed, "harbor", "belongs to the world"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.why);
    const ScratchFolder folder;
    const fs::path path = folder.path() / "a%20#?.db";
    c.make(path);
    const auto before = files_in(folder.path());
    const auto store = Store::open(path, c.world);
    ASSERT_FALSE(store);
    EXPECT_THAT(store.error(), testing::AllOf(HasSubstr(c.error), HasSubstr(path.string())));
    EXPECT_TRUE(files_in(folder.path()) == before);
  }
  EXPECT_THAT(Store::open(rig.folder.path(), "hamlet").error(), HasSubstr("is a folder"));
  EXPECT_THAT(Store::open(rig.path / "below.db", "hamlet").error(), HasSubstr("its folder"));
}

TEST(StateFile, KeepsOutASecondServerButNotAReader) {
  Rig rig;
  rig.write(put("a"));
  EXPECT_EQ(Database(rig.path.string()).integer("SELECT count(*) FROM records"), 1);
  EXPECT_THAT(Store::open(rig.path, "hamlet").error(), HasSubstr("in use by another world-npc process"));
  rig.restart();
  EXPECT_THAT(keys(rig), ElementsAre("a"));
}

TEST(StateFile, HoldsEveryAnsweredWriteAfterACrash) {
  Rig rig;
  rig.write(put("a"));
  const fs::path copy = rig.folder.path() / "crashed.db";
  copy_live_files(rig, copy);
  rig.path = copy;
  rig.restart();
  EXPECT_THAT(keys(rig), ElementsAre("a"));
}

class EachFormat : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(StateFile, EachFormat, testing::Range(1, static_cast<int>(kFormat) + 1));

TEST_P(EachFormat, OpensWhole) {
  Rig rig;
  rig.path = rig.folder.write("old.db", "");
  Database(rig.path.string()).script(read_bytes(fmt::format("tests/fixtures/state-format-{}.sql", GetParam())));
  rig.restart();
  rig.write([](Tables& t) {
    const Pair pair{"npc_ada", "kim"};
    EXPECT_FALSE(t.records_of("").empty());
    EXPECT_THAT(t.all_spending(), ElementsAre(Spending{20517, "purpose:plan", 1800}));
    EXPECT_EQ(t.find_receipts("kim", "r1", 0).size(), 1);
    t.add_turns(pair, exchange("Hello.", "Well met."));
    const Session session = t.session(pair, "bees", false);
    EXPECT_EQ(session.summary, "Kim keeps bees.");
    EXPECT_THAT(texts(session.recalled), ElementsAre("I keep bees.", "Good for you."));
    EXPECT_EQ(t.export_talk("kim").at(0).turns.back().number, 6);
  });
}

// The id stands in the row and in an index, and either may be what is damaged.
TEST(StateFile, NeverTakesAResidentWithADamagedIdForANewOne) {
  Rig rig;
  rig.write([](Tables& t) {
    for (int i = 100; i < 200; ++i) t.put_record({"account", fmt::format("k{}", i), "1", fmt::format("<{}>", i)});
  });
  rig.store.reset();
  const std::string whole = read_bytes(rig.path);
  for (std::size_t at = whole.find("<149>"); at != std::string::npos; at = whole.find("<149>", at + 1)) {
    for (const char digit : {'0', '9'}) {
      std::ofstream(rig.path, std::ios::binary) << std::string(whole).replace(at + 1, 1, 1, digit);
      Database database(rig.path, Database::Mode::main_file_alone);
      add_sound_views(database);
      for (int i = 100; i < 200; ++i) {
        try {
          EXPECT_EQ(Tables(database, {}).records_of(fmt::format("<{}>", i)).size(), 1) << i;
          EXPECT_NE(i, 149);
        } catch (const DatabaseDamaged&) {
          continue;
        }
      }
    }
  }
}

TEST(Store, AnswersInOrderAndFinishesItsQueueBeforeClosing) {
  Rig rig;
  Store& store = *rig.store;
  std::vector<int> order;
  std::promise<void> release = hold(store);
  for (int i = 0; i < 1200; ++i) {
    const auto done = [&, i](bool ok) {
      order.push_back(ok ? i : -1);
      if (i == 1199) store.submit(put("from a done"), {}, Access::write);
    };
    store.submit(i % 3 == 0 ? Store::Task() : put(std::to_string(i)), done, i % 3 == 0 ? Access::read : Access::write);
  }
  EXPECT_EQ(store.queued(), 1201);
  release.set_value();
  rig.restart();
  ASSERT_EQ(order.size(), 1200);
  for (int i = 0; i < 1200; ++i) ASSERT_EQ(order[i], i);
  EXPECT_EQ(keys(rig).size(), 801);
}

TEST(Store, RefusesWritesFromAFullDiskUntilAProbeSucceeds) {
  Rig rig;
  const Pair pair{"ada", "kim"};
  rig.write(put("before"));
  std::vector<bool> answers;
  const auto note = [&](bool ok) { answers.push_back(ok); };
  std::vector<Turn> seen;
  {
    const FullDisk full;
    std::promise<void> release = hold(*rig.store);
    rig.store->submit([&](Tables& t) { t.add_turns(pair, exchange("lost", "lost")); }, note, Access::write);
    rig.store->submit([&](Tables& t) { seen = t.recall(pair, "lost", 5); }, note, Access::read);
    rig.store->submit(put("lost"), note, Access::write);
    release.set_value();
    note(rig.store->run({}, Access::read).has_value());
    note(rig.store->run({}, Access::probe).has_value());
  }
  EXPECT_THAT(answers, ElementsAre(false, true, false, true, false));
  EXPECT_THAT(seen, IsEmpty());
  EXPECT_TRUE(rig.store->failing());
  EXPECT_THAT(rig.store->last_error(), HasSubstr("disk"));
  EXPECT_FALSE(rig.store->run([](Tables&) { ADD_FAILURE() << "ran a refused write"; }, Access::write));
  EXPECT_FALSE(rig.store->run({}, Access::erase));

  rig.write(put("probe"), Access::probe);
  EXPECT_FALSE(rig.store->failing());
  rig.write([&](Tables& t) { t.add_turns(pair, exchange("kept", "yes")); });
  EXPECT_THAT(rig.read([&](Tables& t) { return t.recall(pair, "lost", 5); }), IsEmpty());
  rig.restart();
  EXPECT_THAT(keys(rig), ElementsAre("before", "probe"));
}

TEST(Store, TakesBackAGroupWhoseTaskThrows) {
  Rig rig;
  std::promise<void> release = hold(*rig.store);
  rig.store->submit(put("lost"), [](bool ok) { EXPECT_FALSE(ok); }, Access::write);
  rig.store->submit([](Tables&) { throw std::runtime_error("no luck"); }, {}, Access::write);
  release.set_value();
  EXPECT_THAT(keys(rig), IsEmpty());
  EXPECT_EQ(rig.store->last_error(), "no luck");
}

TEST(Store, DoesNotCallAnEraseDoneWhileAReaderPinsTheLog) {
  Rig rig;
  rig.write([](Tables& t) { t.add_turns({"ada", "kim"}, exchange("quince", "yes")); });
  Database reader(rig.path.string());
  reader.script("BEGIN; SELECT count(*) FROM turns");
  rig.write([](Tables& t) { t.erase_talk("kim"); }, Access::erase);
  rig.write([](Tables& t) { t.add_turns({"ada", "lee"}, exchange("Others go on", "yes")); });
  EXPECT_TRUE(rig.store->erase_is_unfinished());
  reader.script("COMMIT");
  rig.write({});
  EXPECT_FALSE(rig.store->erase_is_unfinished());
  for (const auto& [name, bytes] : files_in(rig.path.parent_path())) {
    EXPECT_EQ(bytes.find("quince"), std::string::npos) << name;
  }
}

}  // namespace
}  // namespace world_npc::memory
