// What only PostgreSQL has: leases, claims and a schema that several nodes share.

#include <fmt/format.h>

#include "base/random.h"
#include "storage/postgres/import.h"
#include "tests/storage/rig.h"

namespace world_npc::storage {
namespace {

using postgres::Cluster;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::int64_t kLeaseMs = 600'000;

class Postgres : public testing::Test {
 protected:
  void SetUp() override {
    if (database_url().empty()) GTEST_SKIP() << "run by scripts/scratch_postgres.py";
    run_sql("DROP SCHEMA IF EXISTS world_npc CASCADE");
  }

  Result<std::unique_ptr<Cluster>> try_to_join(const std::string& name, const std::string& url = database_url()) {
    return Cluster::join({.database_url = url,
                          .lease_ms = kLeaseMs,
                          .self = {.url = name},
                          .spender = static_cast<std::int64_t>(stable_hash(name)),
                          .clock = {.steady_ms = [this] { return now_ms.load(); }}},
                         workers);
  }
  std::unique_ptr<Cluster> join(const std::string& name) { return try_to_join(name).value(); }

  // As the database sees it. The node's own clock has stood still, as a paused machine's does.
  static void end_lease_of(const std::string& name) {
    run_sql("UPDATE world_npc.nodes SET lease_until = clock_timestamp() WHERE url = '" + name + "'");
  }

  std::atomic<std::int64_t> now_ms = 0;
  ThreadPool workers{3};
};

TEST_F(Postgres, NodesThatStartTogetherMakeOneSchemaAndRefuseANewerOne) {
  std::vector<std::future<std::unique_ptr<Cluster>>> starting(6);
  for (auto& node : starting) node = std::async(std::launch::async, [&] { return join("a"); });
  for (auto& node : starting) EXPECT_NE(node.get()->own_id(), 0);
  EXPECT_EQ(run_sql("SELECT count(*) FROM world_npc.states"), 2);
  run_sql("UPDATE world_npc.format SET version = 99");
  EXPECT_THAT(try_to_join("a").error(), HasSubstr("format 99, from a newer"));
}

TEST_F(Postgres, AnErrorHoldsNoPartOfThePassword) {
  const std::string place = database_url().substr(database_url().find('@'));
  for (const char* password : {"xyzzy", "a@xyzzy", "xyzzy/xyzzy", "xyzzy%zz", "xyzzy xyzzy", "a?xyzzy=1", "1/a?xyzzy"})
    EXPECT_THAT(try_to_join("a", fmt::format("postgresql://npc:{}{}", password, place)).error(),
                Not(HasSubstr("xyzzy")));
  EXPECT_THAT(try_to_join("a", "password=a xyzzy").error(), Not(HasSubstr("xyzzy")));
}

TEST_F(Postgres, AStateHasOneOwnerUntilItIsGivenUp) {
  const auto a = join("a"), b = join("b");
  auto store = a->create("w").value();
  EXPECT_EQ(a->claim("w").value(), nullptr);
  EXPECT_EQ(b->claim("w").value(), nullptr);
  EXPECT_EQ(b->owner_of("w").value().value().url, "a");
  store->submit(put("last"), {}, Access::write);
  store.reset();
  EXPECT_FALSE(b->owner_of("w").value());
  EXPECT_THAT(keys(*b->claim("w").value()), ElementsAre("last"));
}

TEST_F(Postgres, AnOldOwnersWriteDoesNotLand) {
  const auto a = join("a"), b = join("b");
  const auto old = a->create("w").value();
  end_lease_of("a");
  const auto taken = b->claim("w").value();
  EXPECT_FALSE(old->run(put("late"), Access::write));
  EXPECT_TRUE(old->health().is_lost);
  EXPECT_FALSE(old->run(put("late"), Access::probe));
  EXPECT_THAT(keys(*taken), IsEmpty());
}

TEST_F(Postgres, AClaimDoesNotPassAWriteThatIsUnderWay) {
  const auto a = join("a"), b = join("b");
  const auto old = a->create("w").value();
  std::promise<void> release = hold(*old, Access::write, put("begun"));
  end_lease_of("a");
  EXPECT_EQ(b->claim("w").value(), nullptr);
  release.set_value();
  must(old->run({}, Access::read));
  EXPECT_THAT(keys(*b->claim("w").value()), ElementsAre("begun"));
}

TEST_F(Postgres, ANodeStopsBeforeItsLeaseEndsAndComesBackOwningNothing) {
  const auto a = join("a");
  auto store = a->create("w").value();
  now_ms = kLeaseMs / 2;
  must(a->renew(0, true));
  now_ms = kLeaseMs;
  must(store->run(put("in time"), Access::write));
  now_ms = kLeaseMs / 2 + kLeaseMs - 1;
  EXPECT_FALSE(store->run({}, Access::read));
  EXPECT_FALSE(a->claim("(matches)"));
  must(a->renew(0, true));
  EXPECT_TRUE(store->health().is_lost);
  EXPECT_FALSE(a->owner_of("w").value());
  store.reset();
  EXPECT_THAT(keys(*a->claim("w").value()), ElementsAre("in time"));
}

TEST_F(Postgres, AConnectionThatDiedIdleCostsNoWrite) {
  const auto a = join("a");
  const auto store = a->create("w").value();
  run_sql(
      "SELECT count(pg_terminate_backend(pid, 5000)) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND "
      "application_name = 'world-npc'");
  must(store->run(put("a"), Access::write));
  must(a->renew(0, true));
  EXPECT_FALSE(store->health().is_lost);
}

TEST_F(Postgres, EachNodeStoresItsOwnSpendingAndSeesTheOthers) {
  const auto a = join("a"), b = join("b");
  for (int i = 0; i < 2; ++i)
    must(a->open_shared()->run([](Tables& t) { t.put_spending({7, "k", 5}); }, Access::write));
  const auto task = [](Tables& t) {
    t.put_spending({7, "k", 3});
    EXPECT_THAT(t.spending_elsewhere(7, "k", "k"), ElementsAre(Spending{7, "k", 5}));
    EXPECT_EQ(t.spent(7, "k"), 8);
  };
  must(b->open_shared()->run(task, Access::write));
}

// Does one thing at random, and gives all that it reads as text.
std::string step(Tables& t, Random& random, std::int64_t now) {
  const std::string user = fmt::format("u{}", random.below(3));
  const Pair pair{fmt::format("n{}", random.below(2)), user};
  const std::string name = fmt::format("s{}", random.below(2));
  const bool flag = random.chance(0.5);
  const int few = random.between(1, 6);
  const auto erase = [&] {
    if (few > 2) return t.forget_talk({user, flag ? pair.npc_id : "", now - 8 * few}, false);
    flag ? t.erase_talk(user) : t.erase_whole(user);
  };
  switch (random.below(14)) {
    case 0: t.put_record({name, user, few > 2 ? std::to_string(now) : "", flag ? user : ""}); break;
    case 1:
      t.put_receipt({user, name, flag ? "talk" : "pay", "backend", now,
                     fmt::format(R"({{"npcId":"{}","at":{}}})", pair.npc_id, now), few > 3 ? now + 1000 : 0},
                    1000, now);
      break;
    case 2: t.put_summary(t.read_talk(pair, {}).id, flag, few, few + 3, "Summed."); break;
    case 3: t.withhold_unanswered(pair, flag, few); break;
    case 4: t.drop_oldest_stock_reply(); break;
    case 5: erase(); break;
    case 6: few > 1 ? t.put_save({name, "hamlet", {now}, now}, t.read_world()) : t.drop_save(name); break;
    case 7:
      if (const auto save = t.read_save(name); save && few == 1) t.replace_world(save->parts);
      break;
    case 8: t.put_event({static_cast<std::uint64_t>(now), user, name, "{}"}, now, now - 60); break;
    default: {
      std::vector<Turn> turns = storage::exchange(std::to_string(now), "Yes", flag);
      turns[0].at = turns[1].at = now;
      turns[1].withheld = few > 4;
      t.add_turns(pair, turns, 9);
    }
  }
  const Talk talk = t.read_talk(pair, {flag, few, random.chance(0.5)});
  const KeptEvents kept = t.events_after(now - 20 * few, flag ? name : "", 3, now - 60);
  std::string seen = fmt::format("{} {} {} {} {} {} {}", t.stored_turns(), t.world_bytes(), talk.oldest_turn,
                                 t.find_receipts(user, name, now).size(), kept.events.size(), kept.some_have_expired,
                                 t.events_of(user).size());
  for (const Thread& thread : talk.threads) seen += to_json({.talks = {{thread.summary, {}, thread.turns}}});
  seen +=
      to_json({.talks = {{"", {}, t.turns_after(talk.id, flag, few)}, {"", {}, t.turns_numbered(talk.id, {9, few})}}});
  for (const SavePart& part : t.read_world()) seen += to_json(part);
  for (const auto& [save, part] : t.saved_parts_of(user)) seen += save + to_json(part);
  return seen;
}

TEST_F(Postgres, AnswersAsAStateFileDoesBeforeAndAfterAnImportOfIt) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Rig file(""), database;
    for (std::int64_t now = 200; now < 500; ++now) {
      if (now == 400) {
        // An import numbers later turns as a load does, so the file has one too. It also keeps what a load drops.
        file.write([](Tables& t) {
          t.replace_world(t.read_world());
          for (const char* user : {"u0", "u1", "u2"}) t.put_receipt(receipt(user, "s0", "{}"), 1000, 0);
        });
        file.store.reset();
        database.store = database.cluster->create("imported").value();
        must(postgres::import_state(file.path, "hamlet", *database.store));
        file.restart();
      }
      const auto seen_in = [&](const Rig& rig) {
        std::string seen;
        Random random{mix(seed, now)};
        rig.write([&](Tables& t) { seen = step(t, random, now); });
        return seen;
      };
      ASSERT_EQ(seen_in(file), seen_in(database)) << "seed " << seed << " at " << now;
    }
  }
}

}  // namespace
}  // namespace world_npc::storage
