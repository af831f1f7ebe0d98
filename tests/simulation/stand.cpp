#include "tests/simulation/stand.h"

#include <gtest/gtest.h>

#include "config/world_file.h"

namespace world_npc::simulation {
namespace {

void fail_to_write(memory::Tables& /*tables*/) { throw std::runtime_error("the disk has failed"); }

}  // namespace

Stand::~Stand() {
  if (runtime_) crash();
}

void Stand::start() {
  crashed_ = closing_ = disk_fails = false;
  unanswered_ = 0;
  runtime::Setup setup{
      .town = config::load_world(settings_.world, true).town,
      .settings = settings_,
      .state_file = state_file_,
      .clock = {[this] { return steady_ms.load(); }, [this] { return steady_ms + wall_offset_ms; }},
      .sink = sink_,
      .to_store = [this](memory::Store& store, runtime::Outbox::Task task, runtime::Outbox::Done done,
                         memory::Access access) { take({&store, std::move(task), std::move(done), access}); },
      .to_model =
          [this](model::Request request, model::OnDone done) {
            on_model_call(request);
            model_calls.push_back({std::move(request), std::move(done)});
          }};
  runtime_ = std::move(runtime::Runtime::open(std::move(setup)).value());
  settings_.start_time.clear();
}

// While the engine closes, it waits for the store by itself.
void Stand::take(DiskTask job) {
  if (!closing_) return disk_tasks_.push_back(std::move(job));
  job.store->submit(disk_fails && job.access != memory::Access::read ? fail_to_write : job.task, job.done, job.access);
}

bool Stand::run_disk() {
  if (disk_tasks_.empty()) return false;
  const DiskTask job = std::move(disk_tasks_.front());
  disk_tasks_.pop_front();
  const bool fails = disk_fails && job.access != memory::Access::read;
  job.done(job.store->run(fails ? fail_to_write : job.task, job.access).has_value());
  return true;
}

void Stand::settle() {
  for (bool is_busy = true; is_busy;) {
    {
      const runtime::Engine::Turn turn(engine());
      is_busy = !engine().step_towards(engine().world().now() + engine().lag_ms());
    }
    while (run_disk()) is_busy = true;
  }
}

void Stand::end() {
  runtime_->stop();
  while (run_disk() || !model_calls.empty()) {
    for (const ModelCall& call : std::exchange(model_calls, {})) call.done({fail(model::Failure{})});
  }
  closing_ = true;
  runtime_.reset();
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
  api::dispatch(*runtime_, *api::find_route(method, "/world-npcs" + path, call).value(), call);
}

}  // namespace world_npc::simulation
