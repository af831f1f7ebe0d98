#pragma once

#include <future>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "hosting/host.h"
#include "service/api/route.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/towns.h"

namespace world_npc {

// The rules that go by real time, on a clock that only the test moves.
class RealTime : public testing::Test {
 protected:
  void start(double time_scale, const Edits& edits = {}) { serve(hamlet(edits), time_scale); }

  // Ada sells swords.
  void start_with_a_shop(double time_scale) {
    const std::string shop = R"({"format": 1, "start": "hi", "nodes": {
        "hi": {"line": "Sword?", "choices": [{"text": "Yes", "to": "sold"}]},
        "sold": {"line": "More?", "do": ["credits -= 30", "raise give_sword"],
                 "choices": [{"text": "Yes", "to": "sold"}]}}})";
    serve(hamlet_with({{"shop.json", shop}}, {{R"("name": "Ada",)", R"("name": "Ada", "dialog": "shop.json",)"}}),
          time_scale);
  }

  void serve(std::shared_ptr<const Town> loaded, double time_scale) {
    town.reset();
    hosting::Setup setup{
        .town = std::move(loaded), .settings = settings, .state_file = settings.state_path, .encode = wire::to_json};
    setup.settings.time_scale = time_scale;
    setup.clock = {[this] { return steady_ms.load(); }, [this] { return steady_ms + wall_offset_ms; }};
    town = std::move(hosting::Host::open(setup).value());
  }

  Json call(std::string_view method, const std::string& path, std::string_view body = "{}") {
    const auto answer = std::make_shared<std::promise<wire::Reply>>();
    api::Call call{.caller = {"game", auth::Role::backend}, .body = *Json::parse(body)};
    call.respond = [answer](wire::Reply reply) { answer->set_value(std::move(reply)); };
    api::dispatch(*town, method, "/world-npcs" + path, call);
    return Json::parse(answer->get_future().get().body).value_or(Json());
  }

  Json interact(std::string_view body) {
    const Json ada = call("GET", "/npcs/npc_ada");
    call("PUT", "/residents/u/presence",
         fmt::format(R"({{"mapId": {}, "x": {}, "y": {}}})", ada["mapId"].dump(), ada["x"].dump(), ada["y"].dump()));
    return call("POST", "/npcs/npc_ada/interact", body);
  }

  Json say() { return interact(R"({"userId": "u", "message": "Hello"})"); }
  Json press() { return interact(R"({"userId": "u"})"); }
  Json pick(int choice, int entered) {
    return call("POST", "/npcs/npc_ada/choose",
                fmt::format(R"({{"userId": "u", "choice": {}, "entered": {}}})", choice, entered));
  }

  std::string ada_is() { return call("GET", "/npcs/npc_ada")["activeAction"]["activityKind"].string(); }

  ScratchFolder folder;
  config::Settings settings{{.start_time = "2026-03-05T08:01"}};
  std::atomic<std::int64_t> steady_ms = 5;
  std::atomic<std::int64_t> wall_offset_ms = 1'800'000'000'000;
  std::unique_ptr<hosting::Host> town;
};

}  // namespace world_npc
