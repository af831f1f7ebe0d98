#include "model/client.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

#include <pthread.h>

#include "base/text.h"
#include "model/dispatcher.h"

namespace world_npc::model {
namespace {

constexpr std::int64_t kLongestSleepMs = 1000;
constexpr std::int64_t kLongestSettingMs = 86'400'000;

Result<void> check_ranges(const Options& options) {
  const auto within = [](auto value, auto low, auto high) { return value >= low && value <= high; };
  if (options.model.empty()) return fail("the model's name is empty");
  if (!within(options.concurrency, 1, 1024)) return fail("the model concurrency must be from 1 to 1024");
  if (!within(options.context_tokens, 256, 10'000'000)) {
    return fail("the model's context must be from 256 to 10000000 tokens");
  }
  if (!within(options.timeout_ms, 1, kLongestSettingMs) || !within(options.dialogue_timeout_ms, 1, kLongestSettingMs)) {
    return fail("a model timeout must be from 1 ms to a day");
  }
  if (!within(options.first_retry_ms, 0, kLongestSettingMs) || !within(options.first_pause_ms, 0, kLongestSettingMs)) {
    return fail("the first retry and the first pause must be from 0 ms to a day");
  }
  if (options.queue_limit == 0) return fail("the model queue must hold at least one request");
  if (!within(options.budget.dialogue_share, 0, 1)) return fail("the dialogue's budget share must be from 0 to 1");
  if (options.budget.daily_tokens < 0 || options.budget.resident_daily_tokens < 0) {
    return fail("a token budget cannot be negative; 0 lifts it");
  }
  return {};
}

// How other threads reach the dispatcher. Persist hooks share it, since they may answer after the client is gone.
class Inbox {
 public:
  using Task = std::function<void(Dispatcher&)>;

  explicit Inbox(Transport& transport) : transport_(&transport) {}

  void post(Task task) {
    const std::scoped_lock lock(mutex_);
    if (transport_ == nullptr) return;
    if (tasks_.empty()) transport_->wake();
    tasks_.push_back(std::move(task));
  }
  std::vector<Task> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(tasks_, {});
  }
  bool close_if_empty() {
    const std::scoped_lock lock(mutex_);
    if (tasks_.empty()) transport_ = nullptr;
    return tasks_.empty();
  }

 private:
  std::mutex mutex_;
  Transport* transport_;
  std::vector<Task> tasks_;
};

}  // namespace

class Client::Worker {
 public:
  Worker(Options options, Endpoint endpoint)
      : options_(std::move(options)),
        inbox_(std::make_shared<Inbox>(transport_)),
        dispatcher_(options_, std::move(endpoint), transport_, [this](Ticket ticket) { return receipt(ticket); }),
        stats_(dispatcher_.stats()),
        thread_([this] { run(); }) {}

  void stop() {
    post([this](Dispatcher&) { stopping_ = true; });
    thread_.join();
  }

  void post(Inbox::Task task) { inbox_->post(std::move(task)); }

  Ticket submit(Request request, OnDone on_done) {
    const std::int64_t now = options_.clock.steady_ms();
    const std::scoped_lock lock(mutex_);
    const Ticket ticket{++submitted_};
    post([this, ticket, now, request = std::move(request), on_done = std::move(on_done)](Dispatcher& to) mutable {
      to.admit(ticket, std::move(request), std::move(on_done), now);
      ++admitted_;
    });
    return ticket;
  }

  bool accepts_work() const {
    const std::int64_t now = options_.clock.steady_ms();
    const std::scoped_lock lock(mutex_);
    if (stats_.paused) return now >= probe_at_ && queued() == 0;
    return queued() < options_.queue_limit;
  }

  std::optional<std::int64_t> background_left() const {
    const std::scoped_lock lock(mutex_);
    return stats_.background_left;
  }

  Stats stats() const {
    const std::scoped_lock lock(mutex_);
    Stats stats = stats_;
    stats.queued = static_cast<int>(queued());
    return stats;
  }

  Forecast forecast() const {
    const std::scoped_lock lock(mutex_);
    return forecast_;
  }

  void sync() {
    std::unique_lock lock(mutex_);
    const std::uint64_t mine = ++syncs_asked_;
    post([this, mine](Dispatcher&) { syncs_seen_ = mine; });
    synced_.wait(lock, [&] { return syncs_done_ >= mine; });
  }

 private:
  std::size_t queued() const { return static_cast<std::size_t>(stats_.queued) + (submitted_ - published_); }

  std::function<void(bool)> receipt(Ticket ticket) {
    return [inbox = inbox_, ticket](bool durable) { inbox->post([=](Dispatcher& to) { to.stored(ticket, durable); }); };
  }

  void run() {
    // A write to a closed connection must not end the process, and the host's own signals belong to its threads.
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGPIPE, SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, number);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    while (!stopping_) {
      const std::int64_t now = options_.clock.steady_ms();
      transport_.poll(std::clamp(dispatcher_.next_due(), now, now + kLongestSleepMs) - now);
      turn();
    }
    while (!inbox_->close_if_empty()) turn();
  }

  void turn() {
    for (const Inbox::Task& task : inbox_->take()) task(dispatcher_);
    if (stopping_) dispatcher_.cancel_if([](const Request&) { return true; });
    auto ended = dispatcher_.turn();
    publish();
    for (auto& [on_done, outcome] : ended) {
      if (on_done) on_done(std::move(outcome));
    }
    const std::scoped_lock lock(mutex_);
    if (std::exchange(syncs_done_, syncs_seen_) != syncs_seen_) synced_.notify_all();
  }

  void publish() {
    Stats stats = dispatcher_.stats();
    const std::int64_t probe_at = dispatcher_.probe_at();
    const std::scoped_lock lock(mutex_);
    stats_ = std::move(stats);
    forecast_ = dispatcher_.forecast();
    probe_at_ = probe_at;
    published_ = admitted_;
  }

  const Options options_;
  Transport transport_;
  const std::shared_ptr<Inbox> inbox_;

  // The worker thread's own.
  Dispatcher dispatcher_;
  std::uint64_t admitted_ = 0;
  std::uint64_t syncs_seen_ = 0;
  bool stopping_ = false;

  // Under `mutex_`.
  mutable std::mutex mutex_;
  std::condition_variable synced_;
  Stats stats_;
  Forecast forecast_;
  std::int64_t probe_at_ = 0;
  std::uint64_t submitted_ = 0;
  std::uint64_t published_ = 0;  // How many submissions `stats_` knows of.
  std::uint64_t syncs_asked_ = 0;
  std::uint64_t syncs_done_ = 0;

  std::thread thread_;
};

Result<std::unique_ptr<Client>> Client::create(Options options) {
  options.model = std::string(trim(options.model));
  options.dialogue_model = std::string(trim(options.dialogue_model));
  if (const auto ranges = check_ranges(options); !ranges) return fail(ranges.error());
  auto endpoint = Endpoint::from(options);
  if (!endpoint) return fail(endpoint.error());
  return std::unique_ptr<Client>(new Client(std::make_unique<Worker>(std::move(options), *std::move(endpoint))));
}

Client::Client(std::unique_ptr<Worker> worker) : worker_(std::move(worker)) {}
Client::~Client() { worker_->stop(); }

Ticket Client::submit(Request request, OnDone on_done) {
  return worker_->submit(std::move(request), std::move(on_done));
}

void Client::cancel(Ticket ticket) {
  worker_->post([ticket](Dispatcher& to) { to.cancel(ticket); });
}

void Client::forget_resident(std::string resident, std::string world) {
  if (resident.empty()) return;
  worker_->post([resident = std::move(resident), world = std::move(world)](Dispatcher& to) {
    to.cancel_if([&](const Request& request) { return request.resident == resident && request.payer.world == world; });
  });
}

bool Client::accepts_work() const { return worker_->accepts_work(); }
std::optional<std::int64_t> Client::background_left() const { return worker_->background_left(); }
Stats Client::stats() const { return worker_->stats(); }
Forecast Client::forecast() const { return worker_->forecast(); }
void Client::sync() { worker_->sync(); }

}  // namespace world_npc::model
