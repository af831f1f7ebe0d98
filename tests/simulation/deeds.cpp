#include "tests/simulation/deeds.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "runtime/jobs/summary_jobs.h"
#include "tests/simulation/secrets.h"

namespace world_npc::simulation {

using testing::HasSubstr;
using testing::Not;

std::string Deeds::added_to(std::string hamlet) {
  hamlet.insert(hamlet.find(R"("name": "Ada",)"), R"("acts": ["follow", "lead", "meet", "sell", "wave"],
      "secrets": [{"text": "GUARDED", "when": "trusted"}, {"text": "BURIED"}], )");
  return hamlet.insert(hamlet.find(R"("interactRadius")"), R"("account": {"credits": 7}, "goods": ["apple"],
      "flags": {"trusted": false, "sales": 0}, "worldFlags": {"open": true},
      "acts": [{"id": "sell", "description": "Sell", "when": "world.open", "args": {"kind": ["red", "green"]},
                "do": ["credits -= 2", "goods.apple += 1", "sales += 1"]},
               {"id": "wave", "description": "Wave", "cooldownMinutes": 60},
               {"id": "bribe", "description": "Bribe", "do": "credits += 100"}], )");
}

std::pair<std::string, std::string> Deeds::pick(const model::Request& request, const Town& town, Random& random) {
  schemas_.push_back(Json::parse(request.schema)->member("properties")["act"].dump());
  const char* name =
      random.pick(std::array{"none", "none", "follow", "lead", "stop", "meet", "meet", "sell", "wave", "bribe", "fly"});
  const std::string place = random.pick(town.locations).name;
  const std::string time = format_minute(random.between(0, kMinutesPerDay));
  const char* kind = random.pick(std::array{"red", "green", "gold"});
  return {fmt::format(R"("act": {{"name": "{}", "place": "{}", "time": "{}", "kind": "{}"}}, "warmth": {})", name,
                      place, time, kind, random.between(-2, 2)),
          fmt::format("#{}", schemas_.size() - 1)};
}

void Deeds::check_prompt(const model::Request& request, const executor::World& world) {
  const std::string text = Secrets::text_of(request);
  EXPECT_THAT(text, Not(HasSubstr("BURIED")));
  if (text.find("GUARDED") == std::string::npos) return;
  EXPECT_EQ(request.purpose, model::Purpose::dialogue);
  EXPECT_EQ(request.resident, runtime::budget_key(kTrusted));
  EXPECT_EQ(world.holdings(std::string(kTrusted)).flags["trusted"], 1);
}

void Deeds::check_event(const executor::Event& event) {
  const auto* spoke = std::get_if<executor::Spoke>(&event.what);
  if (spoke == nullptr || !spoke->act) return;
  const std::size_t reply = std::stoul(spoke->speech->text.substr(spoke->speech->text.find('#') + 1));
  EXPECT_TRUE(acted_.insert(reply).second) << "an act ran twice";
  EXPECT_THAT(schemas_.at(reply), HasSubstr(fmt::format(R"(["{}"])", spoke->act->call.name)));
  EXPECT_NE(spoke->act->call.name, "bribe");
  for (const auto& argument : spoke->act->call.args) EXPECT_NE(argument.second, "gold");
}

void Deeds::check_export(const Json& held) {
  std::map<std::string, std::int64_t> counts;
  for (const Json& event : held["events"])
    ++counts[(event["act"].exists() ? event["act"]["name"] : event["type"]).string()];
  EXPECT_EQ(held["account"]["goods"]["apple"].integer(), counts["sell"]);
  EXPECT_EQ(held["flags"]["sales"].integer(), counts["sell"]);
  EXPECT_EQ(held["account"]["credits"].integer(), 7 - 2 * counts["sell"]);
  EXPECT_EQ(counts["meet"], counts["npc_promise"] + static_cast<std::int64_t>(held["promises"].size()))
      << held["events"].dump();
}

}  // namespace world_npc::simulation
