#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "model/client.h"
#include "tests/support/stand_in_model.h"

namespace world_npc::model {

using Answer = ModelAnswer;
using Pending = std::shared_future<Outcome>;

inline constexpr const char* kKey = "sk-test-4f9a1c77e2b0";
inline constexpr const char* kSchema = R"({"type":"object","minProperties":1})";
inline constexpr const char* kGoal = R"({"goal":"fish"})";
inline constexpr std::int64_t kDayMs = 86'400'000;
inline constexpr std::int64_t kToday = 20'000;  // 2024-10-04.

inline Request text_request(Purpose purpose = Purpose::dialogue, const std::string& words = "Good morning.") {
  return {.purpose = purpose,
          .messages = {{Role::system, "You are Mira."}, {Role::user, words}},
          .max_output_tokens = 200,
          .temperature = 0.7};
}

inline Request plan_request() {
  Request request = text_request(Purpose::plan, "Plan your day.");
  request.schema = kSchema;
  return request;
}

// A plan whose prompt takes all the room that it is given.
inline Request filling_the_context() {
  Request request = plan_request();
  request.build_messages = [](int limit) { return std::vector<Message>{{Role::user, std::string(limit, '7')}}; };
  return request;
}

// Gives the answers in order, and the last one ever after.
inline StandInModel::Handler in_turn(std::vector<Answer> answers) {
  return [all = std::move(answers)](const ModelCall& call) { return all[std::min(call.index, all.size() - 1)]; };
}

// The reply's JSON or text, or "!" and the failure's name.
inline std::string gist(const Outcome& outcome) {
  if (!outcome.reply) return "!" + std::string(name(outcome.reply.error().kind));
  return outcome.reply->json.exists() ? outcome.reply->json.dump() : outcome.reply->text;
}

inline bool is_ready(const Pending& pending) {
  return pending.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// What a player would see of a streamed reply.
struct Screen {
  Request request(bool shows = true) {
    Request asked = text_request();
    asked.on_delta = [this, shows](std::string_view piece, std::string_view so_far) {
      if (piece == so_far) text.clear();
      text += piece;
      ever += piece;
      ++deltas;
      EXPECT_EQ(text, so_far);
      return shows;
    };
    return asked;
  }

  std::string text;
  std::string ever;
  std::atomic<int> deltas = 0;
};

// A client on a fake clock that starts at noon, and its server.
struct Rig {
  explicit Rig(StandInModel::Handler handler, const std::function<void(Options&)>& adjust = {})
      : server(std::move(handler)) {
    options = {.url = server.url(), .api_key = kKey, .model = "small"};
    options.clock = {[this] { return now_ms.load(); }, [this] { return kToday * kDayMs + kDayMs / 2 + now_ms; }};
    if (adjust) adjust(options);
    client = Client::create(options).value();
  }

  Pending submit(Request request) {
    const auto promise = std::make_shared<std::promise<Outcome>>();
    Pending pending = promise->get_future();
    last_ticket = client->submit(std::move(request), [promise](Outcome done) { promise->set_value(std::move(done)); });
    return pending;
  }

  void advance(std::int64_t ms) {
    now_ms += ms;
    client->sync();
  }

  void until(const std::function<bool()>& condition) const {
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    for (client->sync(); !condition(); client->sync()) {
      if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("the client never got there");
      std::this_thread::yield();
    }
  }

  // Time passes only while nothing is in flight, so back-offs run out and timeouts never do.
  Outcome finish(const Pending& pending) {
    until([&] {
      const Stats stats = client->stats();
      if (stats.in_flight == 0 && stats.queued > 0 && !is_ready(pending)) now_ms += 50;
      return is_ready(pending);
    });
    return pending.get();
  }

  Outcome ask(Request request) { return finish(submit(std::move(request))); }

  std::atomic<std::int64_t> now_ms = 0;
  StandInModel server;
  Options options;
  std::unique_ptr<Client> client;
  Ticket last_ticket{};
};

}  // namespace world_npc::model
