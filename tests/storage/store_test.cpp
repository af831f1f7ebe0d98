// What holds of every kind of storage. They are run on each.

#include "tests/storage/rig.h"

namespace world_npc::storage {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

const Pair kKim{"ada", "kim"};

TEST(Tables, KeepRecordsSpendingAndReceipts) {
  Rig rig;
  rig.write([](Tables& t) {
    t.put_record({"plan", "ada", "1"});
    t.put_record({"plan", "bo", "2"});
    t.put_record({"plan", "ada", "3"});
    t.put_record({"account", "kim'; --", "4", "kim"});
    t.put_record({"plan", "bo", ""});
    for (const Spending& row : {Spending{1, "a", 5}, {7, "a", 6}, {8, "a", 7}, {8, "a", 8}}) t.put_spending(row);
    for (const char* id : {"r1", "r2", "r3"}) t.put_receipt(receipt("kim", id, "first"), 2, 0);
    t.put_receipt(receipt("kim", "r3", "second"), 2, 0);
  });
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
  release.set_value();
  rig.restart();
  ASSERT_EQ(order.size(), 1200);
  for (int i = 0; i < 1200; ++i) ASSERT_EQ(order[i], i);
  EXPECT_EQ(keys(*rig.store).size(), 801);
}

TEST(Store, TakesBackAGroupWhoseTaskThrows) {
  Rig rig;
  std::promise<void> release = hold(*rig.store);
  rig.store->submit(put("lost"), [](bool ok) { EXPECT_FALSE(ok); }, Access::write);
  rig.store->submit([](Tables&) { throw std::runtime_error("no luck"); }, {}, Access::write);
  release.set_value();
  EXPECT_THAT(keys(*rig.store), IsEmpty());
  EXPECT_EQ(rig.store->health().last_error, "no luck");
}

TEST(Store, RefusesWritesAfterAFailureUntilAProbeSucceeds) {
  Rig rig;
  const auto fails_late = [](Tables& t) {
    t.add_turns(kKim, exchange("lost", "lost"), 100);
    throw std::runtime_error("no luck");
  };
  EXPECT_FALSE(rig.store->run(fails_late, Access::write));
  EXPECT_FALSE(rig.store->run(put("refused"), Access::write));
  EXPECT_TRUE(rig.store->health().failing && !rig.store->health().is_lost);
  rig.write(put("probe"), Access::probe);
  rig.write(put("then"));
  EXPECT_THAT(keys(*rig.store), ElementsAre("probe", "then"));
  EXPECT_EQ(rig.store->health().stored_turns, 0);
}

TEST(Tables, TakeAnyByteAndSortByBytes) {
  const std::string odd("a\0'\\x$1 é", 10);
  Rig().write([&](Tables& t) {
    for (const std::string& key : {std::string("é"), odd, std::string("Z"), std::string("a")})
      t.put_record({"kind", key, odd});
    t.add_turns({odd, odd}, storage::exchange(odd, ""), 10);
    EXPECT_THAT(t.records_after("kind", "Z", 5),
                ElementsAre(Record{"kind", "a", odd}, Record{"kind", odd, odd}, Record{"kind", "é", odd}));
    EXPECT_THAT(texts(t.export_talk(odd).at(0).turns), ElementsAre(odd, ""));
  });
}

TEST(Tables, KeepEventsUntilTheyExpireAndSaySo) {
  Rig rig;
  rig.write([](Tables& t) {
    t.put_event({5, "kim", "inn", "five"}, 100, 0);
    t.put_event({9, "lee", "green", "nine"}, 200, 0);
    EXPECT_THAT(t.events_after(0, "green", 10, 0).events, ElementsAre(Field(&KeptEvent::json, "nine")));
    EXPECT_FALSE(t.events_after(0, "", 10, 0).some_have_expired);
    EXPECT_TRUE(t.events_after(0, "", 10, 150).some_have_expired);
  });
  rig.write([](Tables& t) { t.put_event({12, "kim", "inn", "twelve"}, 300, 150); });
  rig.restart();
  rig.write([](Tables& t) {
    EXPECT_THAT(t.events_of("kim"), ElementsAre(Field(&KeptEvent::seq, 12)));
    EXPECT_TRUE(t.events_after(4, "", 10, 0).some_have_expired);
    EXPECT_FALSE(t.events_after(5, "", 10, 0).some_have_expired);
  });
}

TEST(Tables, PutASaveBackWithoutWhatWasErasedSince) {
  Rig rig;
  rig.write([](Tables& t) {
    for (const char* user : {"kim", "lee"}) {
      t.add_turns({"ada", user}, exchange("Before", "Yes"), 100);
      t.put_record({"account", user, "5", user});
    }
    t.put_save({"s", "hamlet"}, t.read_world());
    t.add_turns(kKim, exchange("After", "Yes"), 100);
    t.erase_whole("lee");
    t.replace_world(t.read_save("s").value().parts);
  });
  rig.restart();
  rig.write([](Tables& t) {
    EXPECT_THAT(texts(t.export_talk("kim").at(0).turns), ElementsAre("Before", "Yes"));
    EXPECT_THAT(t.records_of_kind("account"), ElementsAre(Record{"account", "kim", "5", "kim"}));
    EXPECT_EQ(t.stored_turns(), 2);
  });
}

}  // namespace
}  // namespace world_npc::storage
