// Random calls, model faults, disk faults, clock jumps, reloads and crashes, against the real executor, jobs and store.
// SIMULATION_SEEDS=FIRST-LAST chooses the seeds, and a seed always does the same.
#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/log.h"
#include "base/random.h"
#include "runtime/recording/replay.h"
#include "service/wire/events.h"
#include "tests/simulation/deeds.h"
#include "tests/simulation/secrets.h"
#include "tests/simulation/stand.h"
#include "tests/support/event_follower.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/towns.h"

namespace world_npc::simulation {
namespace {

using wire::Reply;

constexpr std::array kUsers{"user_a", "user_b", "user_c"};
constexpr std::array kTraders{"trader_a", "trader_b"};
constexpr int kSteps = 400;

// In accounts, markets and escrow.
std::int64_t credits_in(const Json& json) {
  std::int64_t sum = json.key() == "credits" ? json.integer() : 0;
  for (const Json& part : json) sum += credits_in(part);
  return sum;
}

class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : random_{seed}, is_harbor_(seed % 3 == 0), has_game_clock_(seed % 2 == 0) {}

  // Gives every event's text.
  std::vector<std::string> run() {
    if (is_harbor_) std::filesystem::copy("config/towns/harbor", folder_.path());
    write_world();
    stand_.on_model_call = [&](const model::Request& request) {
      secrets_.check_prompt(request);
      Deeds::check_prompt(request, stand_.world());
    };
    stand_.start();
    if (is_harbor_) check_credits();
    for (int step = 0; step < kSteps && !testing::Test::HasFailure(); ++step) do_something();
    restart();
    stand_.stop();
    std::vector<std::string> replayed;
    const Diagnostics problems = recording::replay(
        settings_.record, wire::to_json, [&](std::string_view event) { return !replayed.emplace_back(event).empty(); });
    EXPECT_EQ(to_string(problems), "");
    EXPECT_TRUE(replayed == events_);
    return events_;
  }

 private:
  void write_world() {
    std::string text = is_harbor_ ? read_bytes("config/towns/harbor/world.json") : Deeds::added_to(hamlet_text());
    const auto edit = [&](std::string_view from, std::string_view to) {
      if (const std::size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
    };
    if (has_game_clock_) edit(R"("maps")", R"("clock": {"dayLengthMinutes": 20}, "maps")");
    edit(random_.pick(
             std::array{R"(["n_cross", "n_mill_a"],)", R"(["n_cross", "n_well_a"],)", "Old ", R"("speed": 45,)"}),
         "");
    folder_.write("world.json", text);
    if (!is_harbor_) return;
    text = read_bytes("config/towns/harbor/crowd.dream");
    edit(random_.pick(std::array{"side=left,", ",wait_s=4", ",junction=true", ",heading_deg=-20"}), "");
    folder_.write("crowd.dream", text);
  }

  void take(const std::vector<executor::Event>& events) {
    for (const executor::Event& event : events) {
      follower_.follow(event);
      deeds_.check_event(event);
      const auto* spoke = std::get_if<executor::Spoke>(&event.what);
      events_.push_back(wire::to_json(event));
      if (spoke == nullptr || !spoke->speech->is_private) secrets_.check_public(events_.back());
      check_society(event);
      const auto* end = std::get_if<executor::ActionCompleted>(&event.what);
      if (end != nullptr && event.town->id_of(end->npc) == "yard_cat") {
        EXPECT_LE(distance(end->at, {1140, 615}), 40.001);
      }
    }
  }

  void check_society(const executor::Event& event) {
    const auto* learned = std::get_if<executor::Learned>(&event.what);
    if (const auto* talk = std::get_if<executor::Conversation>(&event.what)) {
      last_talk_ = {event.at, talk->npcs[0], talk->npcs[1]};
    } else if (learned == nullptr) {
      return;
    }
    EXPECT_EQ(Secrets::marks_in(events_.back()).size(), 0U) << events_.back();
    EXPECT_EQ(events_.back().find("user_"), std::string::npos) << events_.back();
    EXPECT_TRUE(learned == nullptr || learned->was_seen ||
                last_talk_ == std::tuple(event.at, learned->teller, learned->npc));
  }

  const Town& town() { return *stand_.world().town(); }
  std::string any_npc() { return town().npcs[random_.chance(0.5) ? 0 : random_.below(town().npcs.size())].id; }
  std::string any_place() { return random_.pick(town().locations).id; }

  std::string soon() {
    const executor::World& world = stand_.world();
    const CalendarTime time{world.calendar().reading(world.now()).ms + random_.between(-200, 900) * kMsPerMinute};
    return format_date(time.date()) + "T" + format_minute(time.minute());
  }

  std::string beside(const std::string& npc_id) {
    const auto locked = stand_.runtime().lock();
    const executor::View view = stand_.world().view(stand_.world().find_npc(npc_id).value());
    return fmt::format(R"({{"mapId": "{}", "x": {}, "y": {}}})", town().graph.map(view.map).id, view.at.x + 5,
                       view.at.y);
  }

  void chat(const std::string& user, const std::string& npc) {
    const bool is_private = random_.chance(0.3) || user == Deeds::kTrusted;  // A secret would make it so.
    const std::string mark = secrets_.sent(user, is_private);
    const std::string body =
        fmt::format(R"({{"userId": "{}", "message": "{} fish", "private": {}, "requestId": "{}", "presence": {}}})",
                    user, mark, is_private, random_.next(), beside(npc));
    stand_.call("POST", "/npcs/" + npc + "/interact", body,
                [this, mark](const Reply& reply) { secrets_.answered(mark, reply.status == 200); });
  }

  void erase(const std::string& user) {
    stand_.call("DELETE", "/residents/" + user + "/memory", "",
                [this, user, before = secrets_.erase_sent(user)](const Reply& reply) {
                  if (reply.status == 204) secrets_.erased(user, before);
                });
  }

  // The saver talks to no shop, so only grants change their account. Each is sent again until it has been answered.
  void grant(std::int64_t amount) {
    unanswered_grants_.insert(amount);
    stand_.call("POST", "/residents/saver/account", fmt::format(R"({{"credits": {0}, "requestId": {0}}})", amount),
                [this, amount](const Reply& reply) {
                  if (reply.status == 200) unanswered_grants_.erase(amount);
                });
  }

  void use_script(const std::string& user) {
    const std::string npc = is_harbor_ ? random_.pick(std::array{"simao", "gaspar", "graca"}) : any_npc();
    stand_.call("POST", "/npcs/" + npc + "/interact",
                fmt::format(R"({{"userId": "{}", "presence": {}}})", user, beside(npc)));
    for (int entered = 1; random_.chance(0.7); ++entered) {
      stand_.call(
          "POST", "/npcs/" + npc + "/choose",
          fmt::format(R"({{"userId": "{}", "choice": {}, "entered": {}}})", user, random_.between(0, 2), entered));
    }
  }

  // Traders use no dialog shop and get no grant, so they and the port's economy keep their credits between them.
  void trade() {
    const std::string trader = std::string("/residents/") + random_.pick(kTraders);
    const int x = random_.pick(std::array{950, 950, 950, 1115, 1200});
    if (random_.chance(0.6))
      stand_.call("PUT", trader + "/presence", fmt::format(R"({{"mapId": "port", "x": {}, "y": 405}})", x));
    if (random_.chance(0.2))
      return stand_.call("POST", "/maps/port/drive",
                         R"({"from": [1040, 420], "to": [1300, 400], "velocity": [200, 0]})");
    const char* action = random_.pick(std::array{"buy", "buy", "sell", "eat", "work", "work", "repair", "cancel"});
    stand_.call("POST", trader + "/commerce",
                fmt::format(R"({{"action": "{}", "good": "{}"}})", action, random_.pick(std::array{"pie", "plank"})));
  }

  // Watches come and go, and a resident walks up to the cat.
  void stir_the_crowd(const std::string& user) {
    if (random_.chance(0.1))
      return stand_.call("POST", "/npcs/yard_cat/interact", fmt::format(R"({{"userId": "{}"}})", user),
                         [](const Reply& reply) { EXPECT_GE(reply.status, 409); });
    if (random_.chance(0.4))
      return stand_.runtime().lock()->world.apply(executor::WatchMap{"port", random_.chance(0.4)});
    const int x = random_.between(1080, 1200);
    stand_.call("PUT", "/residents/" + user + "/presence", fmt::format(R"({{"mapId": "port", "x": {}, "y": 600}})", x));
  }

  void check_credits() {
    std::int64_t credits = 0;
    stand_.call("GET", "/maps/port/economy", "",
                [&](const Reply& reply) { credits += credits_in(*Json::parse(reply.body)); });
    for (const std::string trader : kTraders)
      stand_.call("GET", "/residents/" + trader + "/account", "",
                  [&](const Reply& reply) { credits += (*Json::parse(reply.body))["credits"].integer(); });
    stand_.settle();
    EXPECT_EQ(credits, std::exchange(credits_, credits).value_or(credits));
  }

  void steer() {
    const std::string npc = "/npcs/" + any_npc();
    const std::string place = any_place();
    const std::string time = soon();
    const bool mostly = random_.chance(0.75);
    switch (random_.below(8)) {
      case 0:
        return stand_.call("POST", npc + "/errands",
                           fmt::format(R"({{"locationId": "{}", "title": "Go", "minutes": 20}})", place));
      case 1: return stand_.call("DELETE", npc + "/errands", "");
      case 2: return stand_.call("PUT", npc + "/presence", fmt::format(R"({{"present": {}}})", mostly));
      case 3:
        return stand_.call(
            "POST", "/notices",
            fmt::format(R"({{"noticeId": "n", "text": "Rain", "tags": ["rain"], "closes": ["{}"], "until": "{}"}})",
                        place, time));
      case 4: return stand_.call("DELETE", "/notices/n", "");
      case 5:
        return stand_.call(
            "POST", "/clock",
            mostly ? fmt::format(R"({{"paused": false, "skipTo": "{}"}})", time) : R"({"paused": true})");
      case 6: return stand_.call("POST", "/test-time", fmt::format(R"({{"now": "{}"}})", time));
      default: write_world(); return stand_.call("POST", "/reload", "");
    }
  }

  void steer_a_mind(const std::string& user) {
    const std::string npc = "/npcs/" + any_npc();
    const bool mostly = random_.chance(0.7);
    const Node& node = town().graph.node(id_at<NodeId>(random_.below(town().graph.node_count())));
    const int aside = random_.between(-60, 60);
    const std::string point = fmt::format(R"({{"mapId": "{}", "x": {}, "y": {}}})", town().graph.map(node.map).id,
                                          node.at.x + aside, node.at.y);
    switch (random_.below(10)) {
      case 0: return stand_.call("PATCH", "/flags", fmt::format(R"({{"open": {}}})", mostly));
      case 1:
        return stand_.call("PATCH", fmt::format("/residents/{}/flags", Deeds::kTrusted),
                           fmt::format(R"({{"trusted": {}}})", mostly));
      case 2: return stand_.call(mostly ? "PUT" : "DELETE", npc + "/hold", fmt::format(R"({{"userId": "{}"}})", user));
      case 3:
        return stand_.call("POST", npc + "/errands",
                           fmt::format(R"({{"follow": "{}", "title": "Go", "minutes": 9}})", user));
      case 4:
        return stand_.call(
            "POST", npc + "/errands",
            fmt::format(R"({{"point": {}, "title": "Go", "minutes": 9, "arriveBy": "{}"}})", point, soon()));
      case 5: return stand_.call("POST", npc + "/say", fmt::format(R"({{"text": "Hey", "userId": "{}"}})", user));
      default: return stand_.call("PUT", "/residents/" + user + "/presence", point);
    }
  }

  void start_a_happening(const std::string& user) {
    const std::string id = fmt::format("h{}", random_.below(6));
    if (random_.chance(0.2)) return stand_.call("DELETE", "/happenings/" + id, "");
    std::string more = random_.chance(0.5) ? fmt::format(R"(, "about": "{}", "liking": -9)", user) : "";
    if (random_.chance(0.4)) {
      const std::string start = soon();
      more +=
          fmt::format(R"(, "invites": {{"locationId": "{}", "start": "{}", "end": "{}"}})", any_place(), start, soon());
    }
    stand_.call("POST", "/happenings",
                fmt::format(R"({{"happeningId": "{}", "text": "News.", "importance": 10, "witnesses": ["{}"]{}}})", id,
                            any_npc(), more));
  }

  model::Completion make_reply(const model::Request& request) {
    if (request.purpose == model::Purpose::dialogue) {
      const auto [members, word] = deeds_.pick(request, town(), random_);
      return {.text = fmt::format(R"({{{}, "say": "I recall {} well. {}"}})", members,
                                  Secrets::marks_in(Secrets::text_of(request)).back(), word)};
    }
    if (request.schema.empty())
      return {.text = "I recall " + Secrets::marks_in(Secrets::text_of(request)).back() + " well."};
    const Json speakers =
        Json::parse(request.schema)->member("properties")["lines"]["items"]["properties"]["speaker"]["enum"];
    const std::string start = format_minute(random_.between(0, 800));
    const std::string end = format_minute(random_.between(700, 1440));
    const std::string text = fmt::format(
        R"({{"goal": "A day", "activities": [{{"start": "{}", "end": "{}", "locationName": "{}", "kind": "work", "title": "Toil"}}],
            "lines": [{{"speaker": "{}", "text": "Well?"}}, {{"speaker": "{}", "text": "Well."}}]}})",
        start, end, random_.pick(town().locations).name, speakers.at(0).text(), speakers.at(1).text());
    return {.text = text, .json = *Json::parse(text)};
  }

  // Any waiting call, however long ago it was made.
  void answer_a_model_call() {
    if (stand_.model_calls.empty()) return;
    const auto chosen =
        stand_.model_calls.begin() + static_cast<std::ptrdiff_t>(random_.below(stand_.model_calls.size()));
    const Stand::ModelCall call = std::move(*chosen);
    stand_.model_calls.erase(chosen);
    model::Outcome outcome{make_reply(call.request), {.calls = 1, .input_tokens = 500}};
    if (call.request.check && call.request.check(*outcome.reply))
      outcome.reply = fail(model::Failure{model::FailureKind::bad_reply});
    if (random_.chance(0.25))
      outcome.reply =
          fail(model::Failure{id_at<model::FailureKind>(random_.below(index(model::FailureKind::cancelled)))});
    call.done(std::move(outcome));
  }

  void check_the_town() {
    stand_.settle();
    follower_.check_against(stand_.world());
  }

  void restart() {
    random_.chance(0.7) ? stand_.crash() : stand_.stop();
    follower_.reconnect();
    stand_.steady_ms += random_.between(0, 100'000);
    stand_.start();
    for (const std::int64_t amount : std::set(unanswered_grants_)) grant(amount);
    stand_.settle();
    stand_.call("GET", "/residents/saver/account", "", [this](const Reply& reply) {
      EXPECT_EQ((*Json::parse(reply.body))["credits"].integer() - town().opening_account.credits,
                grants_ * (grants_ + 1) / 2);
    });
    for (const std::string user : kUsers)
      stand_.call("GET", "/residents/" + user + "/memory", "", [this, user](const Reply& reply) {
        secrets_.check_export(user, reply.body);
        if (!is_harbor_) Deeds::check_export(*Json::parse(reply.body));
      });
    check_the_town();
    if (is_harbor_) check_credits();
    EXPECT_EQ(stand_.unanswered_calls(), 0U);
  }

  void do_something() {
    const std::string user = kUsers[random_.chance(0.6) ? 0 : random_.below(kUsers.size())];
    if (is_harbor_ && random_.chance(0.25)) return trade();
    if (is_harbor_ && random_.chance(0.06)) return stir_the_crowd(user);
    if (random_.chance(0.12)) return steer_a_mind(user);
    if (random_.chance(0.04)) return start_a_happening(user);
    const std::uint64_t roll = random_.below(200);
    if (roll < 40) return chat(user, any_npc());
    if (roll < 46) return use_script(user);
    if (roll < 47) return erase(user);
    if (roll < 52) return grant(++grants_);
    if (roll < 55) return stand_.call("DELETE", "/residents/" + user + "/presence", "");
    if (roll < 73) return steer();
    if (roll < 123) return answer_a_model_call();
    if (roll < 125) return restart();
    if (roll < 140) return check_the_town();
    if (roll < 150) {
      stand_.disk_fails = !stand_.disk_fails && random_.chance(0.3);
    } else if (roll < 175) {
      while (stand_.run_disk() && random_.chance(0.8)) continue;
    } else {
      stand_.steady_ms += random_.between(0, random_.chance(0.8) ? 5000 : 1'000'000);
      if (roll == 199) stand_.wall_offset_ms += random_.between(0, 50'000'000);  // A suspend.
    }
  }

  Random random_;
  bool is_harbor_;
  bool has_game_clock_;
  ScratchFolder folder_;
  // The stand is the model.
  config::Settings settings_ = [&] {
    config::Settings settings{{.interact_cooldown_ms = 0,
                               .start_time = "2026-03-28T16:30",
                               .record = (folder_.path() / "run.jsonl").string()}};
    if (random_.chance(0.4)) settings.largest_town = 0;
    settings.world = folder_.path().string();
    settings.planner_url = settings.planner_api_key = settings.planner_model = "stand-in";
    return settings;
  }();
  executor::EventFollower follower_;
  Secrets secrets_;
  Deeds deeds_;
  std::vector<std::string> events_;
  std::tuple<WorldTime, NpcId, NpcId> last_talk_;
  std::optional<std::int64_t> credits_;
  std::int64_t grants_ = 0;
  std::set<std::int64_t> unanswered_grants_;
  Stand stand_{settings_, (folder_.path() / "state.db").string(), [this](const auto& events) { take(events); }};
};

TEST(Simulation, NoSeedBreaksARuleOfTheDesignAndEachRepeats) {
  log::start("off", "text");
  const char* chosen = std::getenv("SIMULATION_SEEDS");
  const std::string seeds = chosen != nullptr ? chosen : "1-12";
  const std::uint64_t last = std::stoull(seeds.substr(seeds.find('-') + 1));
  for (std::uint64_t seed = std::stoull(seeds); seed <= last && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("SIMULATION_SEEDS={}", seed));
    const std::vector<std::string> events = Simulation(seed).run();
    EXPECT_TRUE(HasFailure() || Simulation(seed).run() == events);
  }
}

}  // namespace
}  // namespace world_npc::simulation
