#include "config/settings.h"

#include <gmock/gmock.h>

#include "tests/support/scratch_folder.h"

namespace world_npc::config {
namespace {

using testing::HasSubstr;
using Values = std::map<std::string, std::string>;

TEST(Settings, LaterSourcesWinAndEmptyMeansUnset) {
  const ScratchFolder folder;
  const auto file = folder.write("a.json", R"({"port": 1, "gatewayPort": 2.0, "SEED": 3, // three
      "socialEnabled": false, "allowedOrigins": ["http://a", "http://b"], "modelExtraBody": {"top_k": 1},})");
  const auto [settings, problems] = load_settings({file.string(),
                                                   {{"WORLD_NPC_PORT", "10"},
                                                    {"WORLD_NPC_SEED", " 30\r"},
                                                    {"WORLD_NPC_GATEWAY_PORT", ""},
                                                    {"WORLD_NPC_PERSISTENCE", "Disabled"}},
                                                   {{"--port", "100"}, {"--state", "x.db"}}});
  EXPECT_EQ(to_string(problems), "");
  EXPECT_EQ(std::tuple(settings.port, settings.gateway_port, settings.seed), std::tuple(100, 2, 30));
  EXPECT_FALSE(settings.social_enabled || settings.persistence);
  EXPECT_EQ(settings.allowed_origins, "http://a,http://b");
  EXPECT_EQ(settings.model_extra_body, R"({"top_k":1})");
  EXPECT_EQ(settings.state_file("w"), "x.db");
}

TEST(Settings, ABadValueIsNamedAndASecretIsNotShown) {
  for (const auto& [name, value] : Values{{"WORLD_NPC_TIME_SCALE", "fast"},
                                          {"WORLD_NPC_MODEL_CONCURRENCY", "0"},
                                          {"WORLD_NPC_PORT", "80.5"},
                                          {"WORLD_NPC_SOCIAL_ENABLED", "maybe"},
                                          {"WORLD_NPC_START_TIME", "noon"},
                                          {"WORLD_NPC_ENV", "staging"},
                                          {"WORLD_NPC_DIRECTOR_SPAWN_BURST", "-1"},
                                          {"WORLD_NPC_WAVES_STYLE", "tides"},
                                          {"WORLD_NPC_PLANNER_URL", "hunter2.example"},
                                          {"WORLD_NPC_PLANNER_API_KEY", "hunter2\nHost: x"},
                                          {"WORLD_NPC_MODEL_EXTRA_HEADERS", R"({"a": "hunter2\nb"})"},
                                          {"WORLD_NPC_ALLOWED_ORIGINS", "https://a.example, b.example"},
                                          {"WORLD_NPC_ALLOWED_ORIGINS", "https://a.example/play"},
                                          {"WORLD_NPC_ALLOWED_ORIGINS", "https://*.example"},
                                          {"WORLD_NPC_JWT_SECRET", "hunter2"}}) {
    const Diagnostics problems = load_settings({.environment = {{name, value}}}).problems;
    EXPECT_TRUE(has_errors(problems)) << name;
    EXPECT_THAT(to_string(problems), testing::AllOf(HasSubstr(name), testing::Not(HasSubstr("hunter2"))));
  }
}

TEST(Settings, AnyOriginThatABrowserSendsMayBeAllowed) {
  const Values environment{
      {"WORLD_NPC_ALLOWED_ORIGINS", "*, null,https://A.example/ http://[::1]:3000,app://x,file://"}};
  EXPECT_EQ(to_string(load_settings({.environment = environment}).problems), "");
}

TEST(Settings, AnUnknownNameGetsAWarningWithTheNearest) {
  const Diagnostics problems = load_settings({.environment = {{"WORLD_NPC_TIMESCAL", "2"}, {"HOME", "/"}}}).problems;
  EXPECT_FALSE(has_errors(problems));
  EXPECT_THAT(to_string(problems), HasSubstr("did you mean \"TIME_SCALE\""));
}

TEST(Settings, ARuleComesFromTheFileThenTheEnvironmentThenAFlag) {
  const ScratchFolder folder;
  SettingSources sources{
      folder.write("a.json", R"({"director": {"peak_per_player": 20}, "wavesStyle": "CYCLE"})").string(),
      {{"WORLD_NPC_DIRECTOR_PEAK_PER_PLAYER", "8"}},
      {{"--director-peak-per-player", "9"}}};
  EXPECT_EQ(load_settings(sources).settings.director.peak_per_player, 9);
  sources.flags.clear();
  EXPECT_EQ(load_settings(sources).settings.director.peak_per_player, 8);
  sources.environment.clear();
  EXPECT_EQ(load_settings(sources).settings.director.peak_per_player, 20);
  EXPECT_EQ(load_settings(sources).settings.waves.style, director::Style::cycle);
}

TEST(Settings, RulesAreCheckedOnceMerged) {
  SettingSources sources{.environment = {{"WORLD_NPC_DIRECTOR_SPAWN_MIN_DISTANCE", "70"}}};
  EXPECT_THAT(to_string(load_settings(sources).problems), HasSubstr("WORLD_NPC_DIRECTOR_SPAWN_MIN_DISTANCE (70)"));
  sources.flags = {{"--director-spawn-max-distance", "71"}};
  EXPECT_EQ(to_string(load_settings(sources).problems), "");
}

TEST(Settings, DevelopmentIsTheDefaultOnlyOnLoopbackWithNoKey) {
  EXPECT_FALSE(Settings{}.is_production());
  EXPECT_TRUE(Settings{.host = "0.0.0.0"}.is_production());
  EXPECT_TRUE(Settings{.host = "127.example.com"}.is_production());
  EXPECT_TRUE(Settings{.jwt_secret = "k"}.is_production());
  EXPECT_FALSE((Settings{.host = "0.0.0.0", .env = "development"}.is_production()));
}

TEST(Settings, ProductionRefusesDevelopmentAidsAndNeedsAKey) {
  Settings settings;
  settings.time_scale = 2;
  settings.start_time = "2026-01-01";
  EXPECT_EQ(check_for_serving(settings).size(), 0U);
  settings.env = "production";
  EXPECT_EQ(check_for_serving(settings).size(), 3U);
}

}  // namespace
}  // namespace world_npc::config
