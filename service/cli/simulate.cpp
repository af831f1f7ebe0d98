#include <unistd.h>

#include <chrono>
#include <cstdio>

#include <fmt/format.h>

#include "service/api/route.h"
#include "service/cli/commands.h"
#include "service/cli/script.h"
#include "service/log.h"
#include "service/runtime/runtime.h"

namespace world_npc::cli {
namespace {

using runtime::Engine;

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
  Simulation(runtime::Runtime& runtime, const Printer& printer, int days)
      : runtime_(runtime), engine_(runtime.engine), printer_(printer) {
    const Engine::Turn turn(engine_);
    end_ = {engine_.world().calendar().reading(engine_.world().now()).ms + days * kMsPerDay};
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
    api::dispatch(runtime_, step.method, step.target, call);
    engine_.wait_until_idle();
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
    const Engine::Turn turn(engine_);
    return std::max(engine_.world().now(), engine_.world().calendar().when(time));
  }

  void show_progress() {
    if (!shows_progress_ || engine_.steady_ms() < next_progress_ms_) return;
    next_progress_ms_ = engine_.steady_ms() + 500;
    const CalendarTime time = engine_.world().calendar().reading(engine_.world().now());
    // The cursor goes back, so that whatever is printed next covers this.
    fmt::print(stderr, "{} {}, until {}\r", format_date(time.date()), format_minute(time.minute()),
               format_date(end_.date()));
  }

  // Time moves only while nothing is waiting for an answer.
  void run_to(WorldTime time) {
    for (bool arrived = false; !arrived && !printer_.broken;) {
      engine_.wait_until_idle();
      const Engine::Turn turn(engine_);
      if (runtime_.plans.has_more()) continue;
      show_progress();
      const WorldTime stop = std::min(time, runtime_.chats.next_expiry_ms());
      arrived = engine_.step_towards(stop) && stop == time;
    }
    engine_.wait_until_idle();
  }

  runtime::Runtime& runtime_;
  Engine& engine_;
  const Printer& printer_;
  CalendarTime end_;
  bool shows_progress_ = isatty(STDERR_FILENO) != 0 && (printer_.quiet || isatty(STDOUT_FILENO) == 0);
  std::int64_t next_progress_ms_ = engine_.steady_ms() + 1000;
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

void write_model_use(JsonWriter& summary, Engine& engine) {
  const Engine::Turn turn(engine);
  const model::Stats stats = engine.model() != nullptr ? engine.model()->stats() : model::Stats{};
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
  runtime::Setup setup{.town = town, .settings = settings, .offline = true, .sink = std::ref(printer)};
  setup.settings.time_scale = 1;
  const auto runtime = runtime::Runtime::open(std::move(setup));
  if (!runtime) return complain(runtime.error());
  Simulation simulation(**runtime, printer, options.days);
  if (const auto ran = run_all(simulation, *steps, options.script); !ran) return complain(ran.error());
  if (std::fflush(stdout) != 0 || printer.broken) return complain("the output could not all be written");

  JsonWriter summary;
  write_model_use(summary.begin_object().field("actions", printer.actions).field("events", printer.events),
                  (*runtime)->engine);
  summary.field("refusedSteps", simulation.refused).field("loadMs", load_ms).field("runMs", stopwatch.lap_ms());
  fmt::print(stderr, "{}\n", summary.end_object().take());
  return 0;
}

}  // namespace world_npc::cli
