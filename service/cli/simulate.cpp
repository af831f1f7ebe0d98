#include <chrono>
#include <cstdio>

#include <fmt/format.h>
#include <unistd.h>

#include "base/log.h"
#include "hosting/host.h"
#include "service/api/route.h"
#include "service/cli/commands.h"
#include "service/cli/script.h"

namespace world_npc::cli {
namespace {

class Stopwatch {
 public:
  double lap_ms() {
    const auto now = std::chrono::steady_clock::now();
    return std::round(std::chrono::duration<double, std::micro>(now - std::exchange(last_, now)).count()) / 1000;
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

struct Printer {
  void operator()(const std::vector<executor::Event>& batch) {
    events += batch.size();
    for (const executor::Event& event : batch) {
      actions += std::holds_alternative<executor::ActionStarted>(event.what) ? 1 : 0;
      if (quiet) continue;
      const std::string line = wire::to_json(event) + '\n';
      if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size()) broken = true;
    }
  }

  bool quiet = false;
  std::atomic<bool> broken = false;
  std::size_t events = 0;
  std::size_t actions = 0;
};

class Simulation {
 public:
  Simulation(hosting::Host& host, const Printer& printer, int days) : host_(host), printer_(printer) {
    const auto locked = runtime_.lock();
    end_ = {locked->world->calendar().reading(locked->world->now()).ms + days * kMsPerDay};
  }

  // False if the simulation ended before the step's time.
  Result<bool> run(const ScriptStep& step, std::string_view file) {
    WorldTime due = when(step.at ? step.at->reading : CalendarTime{});
    if (due == kNever)
      return fail(fmt::format(R"({}:{}: the clock is paused, so "at" never comes: use "afterMs")", file, step.line));
    due += step.after_ms;
    if (due >= when(end_)) return false;
    run_to(due);
    api::Call call{.caller = {"simulate", auth::Role::backend}, .body = step.body};
    call.respond = [&](const wire::Reply& reply) {
      if (!reply.refusal) return;
      ++refused;
      fmt::print(stderr, "{}:{}: {}: {}\n", file, step.line, reply.refusal->code.name, reply.refusal->message);
    };
    api::dispatch(host_, step.method, step.target, call);
    runtime_.wait_until_idle();
    return true;
  }

  Result<void> finish() {
    const WorldTime end = when(end_);
    if (end == kNever) return fail("the script leaves the clock paused, so the last day never ends");
    run_to(end - 1);
    return {};
  }

  std::size_t refused = 0;

 private:
  WorldTime when(CalendarTime time) {
    const auto locked = runtime_.lock();
    return std::max(locked->world->now(), locked->world->calendar().when(time));
  }

  void show_progress(const executor::World& world) {
    if (!shows_progress_ || host_.clock().steady_ms() < next_progress_ms_) return;
    next_progress_ms_ = host_.clock().steady_ms() + 500;
    const CalendarTime time = world.calendar().reading(world.now());
    // The cursor goes back, so that whatever is printed next covers this.
    fmt::print(stderr, "{} {}, until {}\r", format_date(time.date()), format_minute(time.minute()),
               format_date(end_.date()));
  }

  // Time moves only while nothing is waiting for an answer.
  void run_to(WorldTime time) {
    for (bool arrived = false; !arrived && !printer_.broken;) {
      runtime_.wait_until_idle();
      const auto locked = runtime_.lock();
      if (locked->plans.has_more()) continue;
      show_progress(*locked->world);
      const WorldTime stop = std::min(time, locked->chats.next_expiry_ms());
      arrived = locked->time.step_towards(stop) && stop == time;
    }
    runtime_.wait_until_idle();
  }

  hosting::Host& host_;
  runtime::Runtime& runtime_ = host_.world();
  const Printer& printer_;
  CalendarTime end_;
  bool shows_progress_ = isatty(STDERR_FILENO) != 0 && (printer_.quiet || isatty(STDOUT_FILENO) == 0);
  std::int64_t next_progress_ms_ = host_.clock().steady_ms() + 1000;
};

Result<void> run_all(Simulation& simulation, const std::vector<ScriptStep>& steps, std::string_view file) {
  for (const ScriptStep& step : steps) {
    const auto ran = simulation.run(step, file);
    if (!ran) return fail(ran.error());
    if (*ran) continue;
    fmt::print(stderr, "{}:{}: this step and those after it come after the last day\n", file, step.line);
    break;
  }
  return simulation.finish();
}

void write_model_use(JsonWriter& summary, const model::Model* model) {
  const model::Stats stats = model != nullptr ? model->stats() : model::Stats{};
  std::int64_t tokens = 0;
  for (const auto& entry : stats.totals) tokens += entry.second.input + entry.second.output;
  summary.field("modelCalls", stats.calls).field("modelFailures", stats.failures).field("tokens", tokens);
}

}  // namespace

int simulate(const config::Settings& settings, const SimulateOptions& options) {
  Stopwatch stopwatch;
  const auto town = load_town(settings);
  if (!town) return kFailed;
  const auto steps = options.script.empty() ? std::vector<ScriptStep>() : read_script(options.script, town->zone);
  if (!steps) {
    print_problems(steps.error());
    return kFailed;
  }
  const double load_ms = stopwatch.lap_ms();

  log::start(settings.log_level == "info" ? "warn" : settings.log_level, settings.log_format);
  Printer printer{options.quiet};
  hosting::Setup setup{
      .town = town, .settings = settings, .encode = wire::to_json, .is_offline = true, .sink = std::ref(printer)};
  setup.settings.time_scale = 1;
  const auto host = hosting::Host::open(std::move(setup));
  if (!host) return complain(host.error());
  Simulation simulation(**host, printer, options.days);
  if (const auto ran = run_all(simulation, *steps, options.script); !ran) return complain(ran.error());
  if (std::fflush(stdout) != 0 || printer.broken) return complain("the output could not all be written");

  JsonWriter summary;
  write_model_use(summary.begin_object().field("actions", printer.actions).field("events", printer.events),
                  (*host)->model());
  summary.field("refusedSteps", simulation.refused).field("loadMs", load_ms).field("runMs", stopwatch.lap_ms());
  fmt::print(stderr, "{}\n", summary.end_object().take());
  return 0;
}

}  // namespace world_npc::cli
