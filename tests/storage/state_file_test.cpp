#include <fstream>
#include <future>

#include "storage/sqlite/database.h"
#include "storage/sqlite/pages.h"
#include "storage/sqlite/schema.h"
#include "tests/storage/rig.h"
#include "tests/support/full_disk.h"

#include <fmt/format.h>

namespace world_npc::storage {
namespace {

namespace fs = std::filesystem;
using namespace sqlite;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The files as a crash would leave them.
void copy_live_files(const Rig& rig, const fs::path& to) {
  fs::copy_file(rig.path, to);
  fs::copy_file(rig.path.string() + "-wal", to.string() + "-wal");
}

TEST(StateFile, IsPrivate) {
  const Rig rig;
  rig.write(put("a"));
  for (const auto& file : fs::directory_iterator(rig.path.parent_path())) {
    EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write) << file;
  }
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
      Database(path.string()).execute(sql);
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
    const auto store = open_store(path, c.world, rig.workers);
    ASSERT_FALSE(store);
    EXPECT_THAT(store.error(), testing::AllOf(HasSubstr(c.error), HasSubstr(path.string())));
    EXPECT_TRUE(files_in(folder.path()) == before);
  }
  EXPECT_THAT(open_store(rig.folder.path(), "hamlet", rig.workers).error(), HasSubstr("is a folder"));
  EXPECT_THAT(open_store(rig.path / "below.db", "hamlet", rig.workers).error(), HasSubstr("its folder"));
}

TEST(StateFile, KeepsOutASecondServerButNotAReader) {
  Rig rig;
  rig.write(put("a"));
  EXPECT_EQ(Database(rig.path.string()).integer("SELECT count(*) FROM records"), 1);
  EXPECT_THAT(open_store(rig.path, "hamlet", rig.workers).error(), HasSubstr("in use by another world-npc process"));
  rig.restart();
  EXPECT_THAT(keys(*rig.store), ElementsAre("a"));
}

TEST(StateFile, HoldsEveryAnsweredWriteAfterACrash) {
  Rig rig;
  rig.write(put("a"));
  const fs::path copy = rig.folder.path() / "crashed.db";
  copy_live_files(rig, copy);
  rig.path = copy;
  rig.restart();
  EXPECT_THAT(keys(*rig.store), ElementsAre("a"));
}

class EachFormat : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(StateFile, EachFormat, testing::Range(1, static_cast<int>(kFormat) + 1));

TEST_P(EachFormat, OpensWhole) {
  Rig rig;
  rig.path = rig.folder.write("old.db", "");
  Database(rig.path.string()).execute(read_bytes(fmt::format("tests/fixtures/state-format-{}.sql", GetParam())));
  rig.restart();
  rig.write([](Tables& t) {
    const Pair pair{"npc_ada", "kim"};
    EXPECT_FALSE(t.records_of("").empty());
    EXPECT_THAT(t.all_spending(), ElementsAre(Spending{20517, "purpose:plan", 1800}));
    EXPECT_EQ(t.find_receipts("kim", "r1", 0).size(), 1);
    t.add_turns(pair, exchange("Hello.", "Well met."), 100);
    const Talk talk = t.read_talk(pair, {.turns = 5});
    EXPECT_EQ(talk.threads[0].summary, "Kim keeps bees.");
    EXPECT_THAT(texts(t.turns_numbered(talk.id, {1, 2})), ElementsAre("I keep bees.", "Good for you."));
    EXPECT_EQ(t.export_talk("kim").at(0).turns.back().number, 6);
    if (GetParam() >= 3) {
      EXPECT_EQ(t.saved_parts_of("kim").at("evening").talks.at(0).summaries[0].text, "Kim keeps bees.");
    }
  });
}

// Every page is tried, so those of each index are too.
TEST(StateFile, FindsAChangedByteInAnyPageWhileItIsServed) {
  Rig rig;
  rig.write([](Tables& t) {
    for (int i = 0; i < 300; ++i) {
      t.put_record({"account", std::to_string(i), "1", std::to_string(i)});
      t.put_receipt(receipt(std::to_string(i), "r", "{}"), 1000, 0);
    }
  });
  rig.restart();
  rig.store.reset();
  const std::string whole = read_bytes(rig.path);
  for (std::size_t at = 2 * kPageBytes - 9; at < whole.size(); at += kPageBytes) {
    std::ofstream(rig.path, std::ios::binary) << whole;
    rig.restart();
    rig.write({}, Access::erase);  // Empties SQLite's cache.
    std::fstream(rig.path, std::ios::in | std::ios::out)
        .seekp(static_cast<std::streamoff>(at))
        .put(static_cast<char>(~whole[at]));
    const auto read_all = [](Tables& t) {
      for (int i = 0; i < 300; ++i)
        EXPECT_EQ(t.records_of(std::to_string(i)).size() + t.find_receipts(std::to_string(i), "r", 0).size(), 2);
    };
    (void)rig.store->run(read_all, Access::read);
    rig.store->patrol();
    rig.store->patrol();
    (void)rig.store->run({}, Access::read);
    EXPECT_THAT(rig.store->health().damage, HasSubstr(fmt::format("page {} is not", at / kPageBytes + 1)));
    rig.store.reset();
    fs::remove(rig.path.string() + "-wal");
  }
}

TEST(StateFile, RefusesALogThatHasLostAnsweredWritesButNotOneWhoseLastCommitWasCutOff) {
  Rig rig;
  for (const char* key : {"quince", "b", "c"}) rig.write(put(key));
  const std::string log = read_bytes(rig.path.string() + "-wal");
  const auto open_with = [&](const std::string& edited, bool has_index = false) {
    const ScratchFolder folder;
    fs::copy_file(rig.path, folder.path() / "s.db");
    if (has_index) fs::copy_file(rig.path.string() + "-shm", folder.path() / "s.db-shm");
    folder.write("s.db-wal", edited);
    const auto store = open_store(folder.path() / "s.db", "hamlet", rig.workers);
    return store ? "" : store.error();
  };
  const auto changed = [&](std::size_t at) { return std::string(log).replace(at, 1, 1, static_cast<char>(~log[at])); };
  EXPECT_THAT(open_with(changed(log.find("quince"))), HasSubstr("of its -wal file is not as it was written"));
  EXPECT_THAT(open_with(changed(17)), HasSubstr("the start of its -wal file"));
  EXPECT_THAT(open_with(""), HasSubstr("lacks its latest writes"));
  EXPECT_THAT(open_with(changed(log.size() - 1), true), HasSubstr("of its -wal file is not as it was written"));
  EXPECT_EQ(open_with(changed(log.size() - 1)), "");
}

TEST(StateFile, OpensAfterAnotherProgramHasMovedTheLogIntoIt) {
  Rig rig;
  rig.write(put("a"));
  const fs::path copy = rig.folder.path() / "crashed.db";
  copy_live_files(rig, copy);
  EXPECT_EQ(Database(copy).integer("SELECT count(*) FROM records"), 1);
  rig.path = copy;
  rig.restart();
  rig.store->patrol();
  EXPECT_THAT(keys(*rig.store), ElementsAre("a"));
  EXPECT_EQ(rig.store->health().damage, "");
}

TEST(StateFile, RefusesWritesFromAFullDiskUntilAProbeSucceeds) {
  Rig rig;
  const Pair pair{"ada", "kim"};
  rig.write(put("before"));
  std::vector<bool> answers;
  const auto note = [&](bool ok) { answers.push_back(ok); };
  std::vector<Turn> seen;
  {
    const FullDisk full;
    std::promise<void> release = hold(*rig.store);
    rig.store->submit([&](Tables& t) { t.add_turns(pair, exchange("lost", "lost"), 100); }, note, Access::write);
    rig.store->submit([&](Tables& t) { seen = t.read_talk(pair, {.turns = 5}).threads[0].turns; }, note, Access::read);
    rig.store->submit(put("lost"), note, Access::write);
    release.set_value();
    note(rig.store->run({}, Access::read).has_value());
    note(rig.store->run({}, Access::probe).has_value());
  }
  EXPECT_THAT(answers, ElementsAre(false, true, false, true, false));
  EXPECT_THAT(seen, IsEmpty());
  EXPECT_TRUE(rig.store->health().failing);
  EXPECT_THAT(rig.store->health().last_error, HasSubstr("disk"));
  EXPECT_FALSE(rig.store->run([](Tables&) { ADD_FAILURE() << "ran a refused write"; }, Access::write));
  EXPECT_FALSE(rig.store->run({}, Access::erase));

  rig.write(put("probe"), Access::probe);
  EXPECT_FALSE(rig.store->health().failing);
  rig.write([&](Tables& t) { t.add_turns(pair, exchange("kept", "yes"), 100); });
  EXPECT_EQ(rig.read([](Tables& t) { return t.stored_turns(); }), 2);
  rig.restart();
  EXPECT_THAT(keys(*rig.store), ElementsAre("before", "probe"));
}

TEST(StateFile, DoesNotCallAnEraseDoneWhileAReaderPinsTheLog) {
  Rig rig;
  rig.write([](Tables& t) { t.add_turns({"ada", "kim"}, exchange("quince", "yes"), 100); });
  Database reader(rig.path.string());
  reader.execute("BEGIN; SELECT count(*) FROM turns");
  rig.write([](Tables& t) { t.erase_talk("kim"); }, Access::erase);
  rig.write([](Tables& t) { t.add_turns({"ada", "lee"}, exchange("Others go on", "yes"), 100); });
  EXPECT_TRUE(rig.store->health().erase_is_unfinished);
  reader.execute("COMMIT");
  rig.write({});
  EXPECT_FALSE(rig.store->health().erase_is_unfinished);
  for (const auto& [name, bytes] : files_in(rig.path.parent_path())) {
    EXPECT_EQ(bytes.find("quince"), std::string::npos) << name;
  }
}

}  // namespace
}  // namespace world_npc::storage
