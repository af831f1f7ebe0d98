#include "tests/service/model_rig.h"

#include <future>
#include <thread>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "service/api/route.h"
#include "storage/sqlite/store.h"

namespace world_npc {
namespace {

constexpr std::string_view kMessageMark = "Message ";
constexpr std::string_view kPlan = R"({"goal": "Idle", "activities": [
    {"start": "00:00", "end": "20:00", "locationName": "Stone Well", "kind": "leisure", "title": "Idling"},
    {"start": "20:00", "end": "24:00", "locationName": "Stone Well", "kind": "social", "title": "Gossip"}]})";

void wait_until(const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("the town never got there");
    std::this_thread::yield();
  }
}

}  // namespace

Edits crowd(int count, Edits more) {
  std::string people;
  for (int n = 0; n < count; ++n)
    people += fmt::format(R"({{"id": "npc_{0}", "name": "Person {0}", "home": "loc_well"}},)", n);
  more.emplace_back(R"({"id": "npc_ada")", people + R"({"id": "npc_ada")");
  more.emplace_back(R"("interactRadius": 150)", R"("interactRadius": 5000)");
  return more;
}

ModelRig::ModelRig(const Edits& edits, std::string_view start, Server server, config::Settings settings)
    : server_(std::move(server)), setup_{.town = hamlet(edits), .settings = std::move(settings)} {
  now_ = setup_.town->zone.parse(start).value().instant;
  setup_.settings.planner_url = model_.url();
  setup_.settings.planner_api_key = setup_.settings.planner_model = "stand-in";
  setup_.settings.social_enabled = false;
  setup_.state_file = folder_.path() / "state.db";
  setup_.clock = {[this] { return now(); }, [this] { return now(); }};
  setup_.encode = wire::to_json;
  disk_.store = storage::sqlite::open_store(setup_.state_file, setup_.town->id, disk_.threads).value();
  setup_.store = &disk_;
  setup_.workers = &disk_;
  restart();
}

void ModelRig::Counted::submit(Task task, Done done, storage::Access access) {
  ++tasks_begun;
  const auto count = [this, done = std::move(done)](bool ok) {
    if (done) done(ok);
    ++tasks_done;
  };
  store->submit(std::move(task), count, access);
}

void ModelRig::Counted::post(std::function<void()> work) {
  ++tasks_begun;
  threads.post([this, work = std::move(work)] {
    work();
    ++tasks_done;
  });
}

void ModelRig::restart() {
  if (host_) calls_before_restart_ += client().stats().calls;
  host_.reset();
  host_ = hosting::Host::open(setup_).value();
  settle();
}

ModelAnswer ModelRig::answer(const ModelCall& call) {
  const std::string prompt = call.prompt();
  const bool is_dialogue = call.purpose == "dialogue";
  const std::scoped_lock lock(mutex_);
  arrived_.push_back({call.index, call.purpose,
                      is_dialogue ? std::stoul(prompt.substr(prompt.rfind(kMessageMark) + kMessageMark.size())) : 0});
  // An NPC may not repeat itself.
  const std::string text = is_dialogue                 ? fmt::format("Try {}.", mix(call.index, 1))
                           : call.purpose == "summary" ? "They talked."
                                                       : std::string(kPlan);
  return ModelAnswer::raw(200, fmt::format(R"({{"choices": [{{"message": {{"content": {}}}, "finish_reason": "stop"}}],
                                               "usage": {{"prompt_tokens": {}, "completion_tokens": 100}}}})",
                                           JsonWriter().value(text).take(), server_.tokens - 100))
      .held();
}

// Until the world, the disk and the client's thread have nothing more to hand to each other.
void ModelRig::wait_until_quiet() {
  for (bool is_busy = true; is_busy;) {
    const int begun = disk_.tasks_begun;
    wait_until([&] { return disk_.tasks_done >= begun; });
    client().sync();
    {
      const auto locked = host_->world().lock();
      is_busy = !locked->time.step_towards(locked->world->now() + locked->time.lag_ms()) || locked->plans.has_more();
    }
    client().sync();
    is_busy |= disk_.tasks_begun != begun;
  }
}

void ModelRig::take_calls() {
  wait_until_quiet();
  const model::Stats stats = client().stats();
  if (!model_.wait_for_calls(calls_before_restart_ + stats.calls)) throw std::runtime_error("a call never came");
  const std::scoped_lock lock(mutex_);
  std::ranges::stable_sort(arrived_, {}, &Call::message);
  const auto abandon_if = [&](auto has_left) {
    abandoned += static_cast<int>(std::erase_if(open_, [&](const Call& call) {
      if (has_left(call)) model_.release(call.index);
      return has_left(call);
    }));
  };
  abandon_if([&](const Call& call) { return call.purpose == "dialogue" && messages[call.message].took_ms >= 0; });
  // The client stops all its background calls together.
  if (std::ssize(open_) + std::ssize(arrived_) > stats.in_flight)
    abandon_if([](const Call& call) { return call.purpose != "dialogue"; });
  std::ranges::move(std::exchange(arrived_, {}), std::back_inserter(open_));
}

void ModelRig::settle() {
  while (true) {
    take_calls();
    for (std::size_t slot = 0; slot < std::min(server_.slots, open_.size()); ++slot) {
      if (open_[slot].ends_at == kNever) open_[slot].ends_at = now_ + server_.takes_ms(open_[slot].purpose);
    }
    const auto due = std::ranges::find_if(open_, [&](const Call& call) { return call.ends_at <= now_; });
    if (due == open_.end()) return;
    const auto totals = [&] {
      std::int64_t tokens = 0;
      for (const auto& [kind, total] : client().stats().totals) tokens += total.output;
      return tokens;
    };
    const std::int64_t before = totals();
    model_.release(due->index);
    wait_until([&] { return totals() > before; });
    ++answered[due->purpose];
    billed[now_ / kMsPerDay] += server_.tokens;
    open_.erase(due);
  }
}

void ModelRig::run_for(std::int64_t ms, std::int64_t step_ms) {
  settle();
  for (const std::int64_t end = now_ + ms; now_ < end; settle()) now_ += std::min(step_ms, end - now_);
}

void ModelRig::run_to_hour(int hour) {
  const Calendar calendar(setup_.town->zone);
  do {
    run_for(60 * kMsPerMinute, 60 * kMsPerMinute);
  } while (calendar.reading(now_).minute() / 60 != hour);
}

void ModelRig::dispatch(std::string_view method, const std::string& path, const std::string& body,
                        wire::Respond respond) {
  api::Call call{.caller = {"game", auth::Role::backend}, .body = *Json::parse(body)};
  call.respond = std::move(respond);
  api::dispatch(*host_, method, "/world-npcs" + path, call);
}

Json ModelRig::call(std::string_view method, const std::string& path, const std::string& body) {
  const auto answer = std::make_shared<std::promise<wire::Reply>>();
  dispatch(method, path, body, [answer](wire::Reply reply) { answer->set_value(std::move(reply)); });
  const std::string text = answer->get_future().get().body;
  settle();
  return Json::parse(text).value_or(Json());
}

void ModelRig::say(const std::string& user_id, const std::string& npc_id) {
  const std::string body =
      fmt::format(R"({{"userId": "{}", "message": "{}{}", "presence": {{"mapId": "map_green", "x": 0, "y": 0}}}})",
                  user_id, kMessageMark, messages.size());
  dispatch("POST", "/npcs/" + npc_id + "/interact", body,
           [this, &message = messages.emplace_back(Message{user_id, now_})](const wire::Reply& reply) {
             const Json spoke = Json::parse(reply.body).value_or(Json());
             message.outcome = reply.refusal                       ? reply.refusal->code.name
                               : spoke["source"].text() == "model" ? "model"
                                                                   : spoke["fallbackReason"].text();
             message.took_ms = now_ - message.sent_at;
           });
}

}  // namespace world_npc
