#include "tests/simulation/stand.h"

#include <gtest/gtest.h>

#include "config/world_file.h"
#include "storage/sqlite/store.h"

namespace world_npc::simulation {
namespace {

void fail_to_write(storage::Tables& /*tables*/) { throw std::runtime_error("the disk has failed"); }

}  // namespace

Stand::~Stand() {
  if (host_) crash();
}

void Stand::start() {
  crashed_ = closing_ = disk_fails = false;
  unanswered_ = 0;
  const auto town = config::load_world(settings_.world, true).town;
  store_ = storage::sqlite::open_store(state_file_, town->id, storage_thread_).value();
  host_ = hosting::Host::open(
              {.town = town,
               .settings = settings_,
               .encode = wire::to_json,
               .clock = {[this] { return steady_ms.load(); }, [this] { return steady_ms + wall_offset_ms; }},
               .sink = sink_,
               .store = this,
               .model = settings_.has_model() ? this : nullptr,
               .workers = this})
              .value();
  world_ = &*runtime().lock()->world;
  settings_.start_time.clear();
}

model::Ticket Stand::submit(model::Request request, model::OnDone done) {
  on_model_call(request);
  model_calls.push_back({std::move(request), std::move(done)});
  return {};
}

Stand::Task Stand::or_failing(Task task, storage::Access access) const {
  return disk_fails && access != storage::Access::read ? fail_to_write : std::move(task);
}

Result<void> Stand::run(Task task, storage::Access access) {
  return store_->run(or_failing(std::move(task), access), access);
}

void Stand::submit(Task task, Done done, storage::Access access) {
  // While the host closes, it waits for the store by itself.
  if (closing_) return store_->submit(or_failing(std::move(task), access), std::move(done), access);
  post([=, this] { done(run(task, access).has_value()); });
}

bool Stand::run_disk() {
  if (tasks_.empty()) return false;
  const std::function<void()> task = std::move(tasks_.front());
  tasks_.pop_front();
  task();
  return true;
}

void Stand::settle() {
  for (bool is_busy = true; is_busy;) {
    {
      const auto locked = runtime().lock();
      is_busy = !locked->time.step_towards(locked->world->now() + locked->time.lag_ms());
    }
    while (run_disk()) is_busy = true;
  }
}

void Stand::end() {
  runtime().stop();
  while (run_disk() || !model_calls.empty()) {
    for (const ModelCall& call : std::exchange(model_calls, {})) call.done({fail(model::Failure{})});
  }
  closing_ = true;
  host_.reset();
  store_.reset();
}

void Stand::stop() {
  end();
  EXPECT_EQ(unanswered_, 0U);
}

void Stand::crash() {
  crashed_ = disk_fails = true;
  end();
}

void Stand::call(std::string_view method, const std::string& path, const std::string& body, Heard heard) {
  api::Call call{.caller = {"game", auth::Role::backend}, .body = Json::parse(body).value_or(Json())};
  ++unanswered_;
  call.respond = [this, path, heard = std::move(heard), times = std::make_shared<int>()](const wire::Reply& reply) {
    EXPECT_EQ(++*times, 1) << path;
    --unanswered_;
    if (heard && !crashed_) heard(reply);
  };
  api::dispatch(*host_, *api::find_route(method, "/world-npcs" + path, call).value(), call);
}

}  // namespace world_npc::simulation
