#include "service/auth/key_set.h"

#include <future>
#include <semaphore>

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace world_npc::auth {
namespace {

std::string set_of(std::string_view id, std::string_view more = "") {
  return fmt::format(R"({{"keys": [{{{} "kid": "{}", "kty": "EC", "crv": "P-256",
      "x": "bsT4jouUFepxYcdW4R-spG7pl6qWl8z33r2UvztsxiU", "y": "grw5vl1vrlPlJSpw_OiQHpsmBFRSnO1dw7NPsHT94Po"}}]}})",
                     more, id);
}

// A provider that answers only when the test lets it, and a clock that only the test moves.
class KeySetReads : public testing::Test {
 protected:
  void SetUp() override { answer_with(set_of("first")); }

  // Waits for the next read, and then for the set to have dealt with the answer.
  void answer_with(Result<std::string> text) {
    ASSERT_TRUE(begun.try_acquire_for(std::chrono::seconds(20)));
    const auto waiter = look_for("first");
    answer = std::move(text);
    may_end.release();
    waiter->get_future().wait();
  }

  // Null if it will not look.
  std::shared_ptr<std::promise<void>> look_for(const std::string& id) {
    const auto done = std::make_shared<std::promise<void>>();
    return set.look_for(id, [done] { done->set_value(); }) ? done : nullptr;
  }

  bool finds(const std::string& id, Result<std::string> text) {
    const auto waiter = look_for(id);
    if (!waiter) return false;
    begun.acquire();
    answer = std::move(text);
    may_end.release();
    waiter->get_future().wait();
    return has(id);
  }

  bool has(const std::string& id) { return !keys_for(set.keys(), id).empty(); }

  std::atomic<std::int64_t> now_ms = 0;
  std::atomic<int> reads = 0;
  std::counting_semaphore<> begun{0};
  std::counting_semaphore<> may_end{0};
  Result<std::string> answer;
  KeySet set{{[this](const std::stop_token& stop) {
               const std::stop_callback on_stop(stop, [this] { may_end.release(); });
               ++reads;
               begun.release();
               may_end.acquire();
               return answer;
             }},
             [this] { return now_ms.load(); }};
};

TEST_F(KeySetReads, ComeEveryFiveMinutesAndSoonerAfterAFailureWhichKeepsTheKeys) {
  const KeySet::Snapshot first = set.keys();
  now_ms += 300'000;
  answer_with(fail("down"));
  for (const char* not_a_set : {"<html>", "{}", R"({"error": "busy"})"}) {
    now_ms += 15'000;
    answer_with(not_a_set);
  }
  now_ms += 15'000;
  answer_with(set_of("first"));
  EXPECT_EQ(set.keys(), first);
  EXPECT_EQ(reads, 6);
}

TEST_F(KeySetReads, ForUnknownKeysComeAtABoundedRate) {
  for (int junk = 0; junk < 100; ++junk) EXPECT_FALSE(finds(std::to_string(junk), set_of("first")));
  EXPECT_EQ(reads, 1 + 3);
  now_ms += 10'000;
  EXPECT_TRUE(finds("second", set_of("second")));
  EXPECT_FALSE(has("first"));
  EXPECT_FALSE(finds("third", set_of("third")));
}

TEST_F(KeySetReads, ThatBeganBeforeAKeyWasAskedForAreNotTheLastWord) {
  now_ms += 300'000;
  begun.acquire();
  const auto waiter = look_for("second");
  may_end.release();
  begun.acquire();
  answer = set_of("second");
  may_end.release();
  waiter->get_future().wait();
  EXPECT_TRUE(has("second"));
}

TEST(KeySetText, LeavesOutKeysThatAreUnsoundOrMeantForSomethingElse) {
  EXPECT_EQ(read_key_set(set_of("k", R"("use": "sig", "alg": "ES256",)"))->size(), 1U);
  const std::string rsa = fmt::format(R"("kty": "RSA", "n": "{}",)", std::string(344, '_'));
  EXPECT_EQ(read_key_set(set_of("k", rsa + R"("e": "AQAB",)"))->size(), 1U);
  for (const std::string& change : std::vector<std::string>{
           R"("use": "enc",)", R"("alg": "ES384",)", R"("crv": "secp256k1",)", R"("y": "AQAB",)", R"("x": "é",)",
           R"("kty": "oct", "k": "AQAB",)", R"("kty": "RSA", "n": "AQAB", "e": "AQAB",)", rsa + R"("e": "AQ",)", rsa}) {
    EXPECT_EQ(read_key_set(set_of("k", change))->size(), 0U) << change;
  }
}

}  // namespace
}  // namespace world_npc::auth
