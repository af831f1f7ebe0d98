#include "town/ledger.h"

#include <gmock/gmock.h>

namespace world_npc {
namespace {

TEST(Ledger, ATradeChangesBothAccountsOrNeither) {
  const Account shop_before{.credits = 5, .capacity = 9, .goods = {{"bun", 4}}};
  const Account buyer_before{.credits = 10, .capacity = 3, .goods = {{"rope", 1}}};
  const struct {
    std::int64_t price, buns;
    const char* refusal;
  } cases[] = {{10, 2, ""},     {11, 1, "funds"}, {-6, 0, "funds"},        {1, 3, "full"},
               {1, 5, "stock"}, {1, -1, "stock"}, {-INT64_MAX, 0, "funds"}};
  for (const auto& c : cases) {
    Account shop = shop_before;
    Account buyer = buyer_before;
    const std::array postings{Posting{&shop, c.price, {{"bun", -c.buns}}},
                              Posting{&buyer, -c.price, {{"bun", c.buns}}}};
    const auto done = transfer(postings);
    EXPECT_EQ(done ? "" : done.error().code.name, c.refusal) << c.price << " for " << c.buns;
    EXPECT_EQ(shop, done ? (Account{15, 9, 100, {{"bun", 2}}}) : shop_before);
    EXPECT_EQ(buyer, done ? (Account{0, 3, 100, {{"bun", 2}, {"rope", 1}}}) : buyer_before);
  }
}

TEST(Ledger, ABagThatHasShrunkCanStillBeEmptied) {
  Account account{.capacity = 1, .goods = {{"bun", 3}, {"rope", 1}}};
  EXPECT_FALSE(transfer(std::array{Posting{&account, 0, {{"bun", 1}}}}));
  EXPECT_TRUE(transfer(std::array{Posting{&account, 0, {{"rope", -1}}}}));
  EXPECT_EQ(account.goods, (Goods{{"bun", 3}}));
}

TEST(Ledger, CreditsAndKindsOfGoodsHaveLimits) {
  Account account{.credits = kMaxAmount};
  EXPECT_EQ(transfer(std::array{Posting{&account, 1}}).error().code, refused::kFull);
  Posting one_of_each{&account};
  for (std::size_t kind = 0; kind < kMaxKindsOfGoods; ++kind) one_of_each.goods[std::to_string(kind)] = 1;
  EXPECT_TRUE(transfer({&one_of_each, 1}));
  EXPECT_EQ(transfer(std::array{Posting{&account, 0, {{"another", 1}}}}).error().code, refused::kFull);
}

}  // namespace
}  // namespace world_npc
