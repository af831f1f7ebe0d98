#include "model/moderator.h"

#include <list>
#include <mutex>
#include <thread>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "base/log.h"
#include "model/transport.h"

namespace world_npc::model {
namespace {

constexpr std::int64_t kPollMs = 100;

// The error says why there is no verdict.
Result<bool> is_clean(const Exchange& exchange) {
  if (exchange.state() == Exchange::State::open) return fail("no answer came in time");
  if (exchange.state() != Exchange::State::complete) return fail(exchange.breakage());
  if (exchange.status() != 200) return fail(fmt::format("the server answered HTTP {}", exchange.status()));
  const Json flagged = Json::parse(exchange.reader().plain_body()).value_or(Json())["results"].at(0)["flagged"];
  if (!flagged.is_bool()) return fail("the answer has no results[0].flagged");
  return !flagged.boolean();
}

class HttpModerator final : public Moderator {
 public:
  HttpModerator(Endpoint endpoint, Clock clock) : endpoint_(std::move(endpoint)), clock_(std::move(clock)) {}

  void judge(std::string text, std::function<void(bool)> done) override {
    {
      const std::scoped_lock lock(mutex_);
      arrived_.push_back({std::move(text), std::move(done), clock_.steady_ms() + kTimeoutMs});
    }
    transport_.wake();
  }

 private:
  struct Call {
    std::string text;
    std::function<void(bool)> done;
    std::int64_t deadline_ms = 0;
    std::unique_ptr<Exchange> exchange;
  };

  void start_arrivals() {
    std::list<Call> calls;
    {
      const std::scoped_lock lock(mutex_);
      calls.swap(arrived_);
    }
    for (Call& call : calls) {
      if (open_.size() >= kMaxAtOnce) {
        end(call, fail("too many calls are under way"));
        continue;
      }
      call.exchange =
          std::make_unique<Exchange>(transport_, endpoint_, Purpose::dialogue,
                                     JsonWriter().begin_object().field("input", call.text).end_object().take());
      open_.push_back(std::move(call));
    }
  }

  void end(const Call& call, const Result<bool>& verdict) {
    if (std::exchange(is_failing_, !verdict) == verdict.has_value()) {
      verdict ? log::info("moderation works again")
              : log::warn("moderation is failing, so NPCs say stock lines: " + verdict.error());
    }
    call.done(verdict.value_or(false));
  }

  void run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { transport_.wake(); });
    for (bool is_last = false; !is_last;) {
      transport_.poll(kPollMs);
      is_last = stop.stop_requested();
      start_arrivals();
      std::erase_if(open_, [&](Call& call) {
        const bool is_open = call.exchange->state() == Exchange::State::open;
        if (is_open && !is_last && clock_.steady_ms() < call.deadline_ms) return false;
        call.exchange->reader().finish();
        end(call, is_clean(*call.exchange));
        return true;
      });
    }
  }

  Endpoint endpoint_;
  Clock clock_;
  Transport transport_;
  std::mutex mutex_;
  std::list<Call> arrived_;
  std::list<Call> open_;  // These two are the thread's own.
  bool is_failing_ = false;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace

Result<std::unique_ptr<Moderator>> connect_moderator(const std::string& url, const std::string& api_key, Clock clock) {
  return Endpoint::from({.url = url, .api_key = api_key}, "/moderations")
      .map([&](Endpoint endpoint) -> std::unique_ptr<Moderator> {
        return std::make_unique<HttpModerator>(std::move(endpoint), std::move(clock));
      });
}

}  // namespace world_npc::model
