#include "runtime/core/outbox.h"

#include "tests/executor/bazaar_rig.h"

namespace world_npc::runtime {
namespace {

using namespace executor;

// A disk that answers only when told to.
struct SlowStore : storage::Store {
  void submit(Task /*task*/, Done done, storage::Access /*access*/) override { unanswered.push_back(std::move(done)); }
  [[nodiscard]] storage::Health health() const override { return {}; }

  std::deque<Done> unanswered;
};

// Taking back only the purchase would leave u paid for a batch whose loaves the market never got.
TEST(Outbox, AFailedWriteTakesBackWhatTimersHaveSinceDoneToTheLedger) {
  SlowStore store;
  const runtime::Setup setup{.store = &store, .encode = [](const Event&) { return std::string(); }};
  RecordedWorld world(Start{bazaar_town()}, nullptr);
  Callbacks callbacks([](const auto& work) { work(); });
  const Timekeeper time(setup, world);
  Feed feed(10);
  Surroundings surroundings(setup, world);
  Outbox outbox(setup, callbacks, world, time, feed, surroundings);
  const auto answer_all = [&](bool stored) {
    for (const Outbox::Done& done : std::exchange(store.unanswered, {})) done(stored);
  };
  const auto run_to = [&](WorldTime until) {
    while (!world.advance(until, 100)) outbox.flush();
    outbox.flush();
  };
  for (const char* user : {"u", "v"}) ASSERT_TRUE(world.apply(PlaceResident{user, "main", Bazaar::kBakery}));
  ASSERT_TRUE(world.apply(Trade{.user_id = "u", .action = Deal::work, .task = "bake"}));
  outbox.commit({}, {});
  answer_all(true);

  ASSERT_TRUE(world.apply(Trade{.user_id = "v", .action = Deal::buy, .good = "bread"}));
  outbox.commit({}, {});
  run_to(4000);
  EXPECT_EQ(world->holdings("u").account.credits, 23);
  answer_all(false);
  run_to(5000);
  EXPECT_EQ(std::tuple(world->holdings("u").account.credits, world->holdings("v").account.credits), std::tuple(23, 20));
  EXPECT_EQ(std::tuple(world->economy(MapId{}).treasuries[0], world->economy(MapId{}).stalls[0].goods.at("bread")),
            std::tuple(297, 8));
}

}  // namespace
}  // namespace world_npc::runtime
