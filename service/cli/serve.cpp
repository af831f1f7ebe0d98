#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/log.h"
#include "service/api/console.h"
#include "service/cli/commands.h"
#include "service/service.h"

namespace world_npc::cli {
namespace {

// The usual limit of 1,024 files is less than the connections that the two ports allow.
void allow_all_open_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void log_model(const config::Settings& settings) {
  const auto missing = settings.missing_model_settings();
  if (missing.empty()) return log::info("plans and talk use the model " + settings.planner_model);
  if (missing.size() == 3) return log::info("no model is set: the town runs on fallback plans and stock lines");
  log::warn(fmt::format("the model is not used until these are set too: {}", fmt::join(missing, ", ")));
}

std::string own_path() {
  std::error_code unknown;
  const std::string program = std::filesystem::proximate("/proc/self/exe", unknown).string();
  return unknown ? "world-npc" : program;
}

void suggest_a_first_world(const config::Settings& settings, const std::string& address, bool prints_token) {
  fmt::print(
      "\nSee its worlds in a browser:\n\n  {3}\n\n"
      "Or, in another terminal, from this folder, try:\n\n"
      "  TOKEN=$({1} token --subject me --role backend --data '{2}')\n"
      "  curl -X PUT -H \"Authorization: Bearer $TOKEN\" {0}/worlds/first -d '{{\"template\": \"harbor\"}}'\n"
      "  curl {0}/worlds/first/world-npcs/status\n\n",
      address, own_path(), data_folder(settings).string(),
      prints_token ? console::development_link(settings, "", address) : address + "/console");
  std::fflush(stdout);
}

void suggest_next_steps(const config::Settings& settings, const Town& town, const std::string& address,
                        bool prints_token) {
  const std::string state = settings.state_path.empty() ? "" : fmt::format(" --state '{}'", settings.state_path);
  fmt::print(
      "\n{0} is awake. See it in a browser:\n\n  {5}\n\n"
      "Or, in another terminal, from this folder, try:\n\n"
      "  curl {1}/world-npcs/status\n"
      "  TOKEN=$({2} token --subject me --role backend{3})\n"
      "  curl -H \"Authorization: Bearer $TOKEN\" {1}/world-npcs/npcs/{4}/plan\n"
      "  curl -NH \"Authorization: Bearer $TOKEN\" -H 'Accept: text/event-stream' {1}/world-npcs/events\n\n"
      "To see a day pass in 24 minutes, start with --time-scale 60. Ctrl-C stops the town.\n\n",
      town.name, address, own_path(), state, town.npcs.empty() ? "ID" : town.npcs[0].id,
      prints_token ? console::development_link(settings, town.id, address) : address + "/console");
  std::fflush(stdout);
}

}  // namespace

int serve(const config::Settings& settings, bool prints_token) {
  // Blocked before any thread starts, so that only the wait below takes them, even one sent during the start.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  const Diagnostics problems = config::check_for_serving(settings);
  print_problems(problems);
  if (has_errors(problems)) return kFailed;
  auto town = settings.hosts_many() ? nullptr : load_town(settings);
  if (!town && !settings.hosts_many()) return kFailed;
#ifdef __GLIBC__
  malloc_trim(0);  // Gives back what parsing the world used.
  // Any thread may run the town. With a heap for each, every one would in time grow to hold a day's plans.
  if (std::getenv("MALLOC_ARENA_MAX") == nullptr) mallopt(M_ARENA_MAX, 1);
#endif
  allow_all_open_files();
  log::start(settings.log_level, settings.log_format);
  const std::filesystem::path state_file = std::filesystem::absolute(settings.state_file(town ? town->id : ""));
  const bool is_new = town && !std::filesystem::exists(state_file);
  auto service = Service::start({town, settings});
  if (!service) return complain(service.error());
  log_model(settings);
  const std::string node_url = (*service)->settings().node_url;
  log::info(!settings.database_url.empty()
                ? "the state is in the database, and the other nodes reach this one at " + node_url
            : settings.persistence ? (is_new ? "this is a new town, and its state is in " : "the state is in ") +
                                         (town ? state_file : state_file.parent_path()).string()
                                   : "persistence is off: nothing outlives this process");
  const std::string host = config::host_in_a_url(settings.host);
  const std::string address = fmt::format("http://{}:{}", host, (*service)->port());
  log::info(fmt::format("serving {} in {} at {} and ws://{}:{}{}/world-npcs/ws",
                        town ? fmt::format("{} ({} NPCs)", town->id, town->npcs.size()) : "many worlds",
                        settings.is_production() ? "production" : "development", address, host,
                        (*service)->gateway_port(), town ? "" : "/worlds/{worldId}"));
  // Redirected output ends up in logs, which is no place for a backend's token.
  prints_token = prints_token || isatty(STDOUT_FILENO) != 0;
  if (!settings.is_production())
    town ? suggest_next_steps(settings, *town, address, prints_token)
         : suggest_a_first_world(settings, address, prints_token);
  town.reset();  // A reload should be able to free it.

  int signal = 0;
  sigwait(&stop_signals, &signal);
  log::info("stopping");
  service->reset();
  return 0;
}

}  // namespace world_npc::cli
