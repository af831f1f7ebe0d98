#include <cstdio>

#include <fmt/format.h>

#include "executor/records.h"
#include "hosting/import_state.h"
#include "runtime/recording/replay.h"
#include "service/api/input.h"
#include "service/cli/commands.h"
#include "service/wire/events.h"
#include "storage/sqlite/backup.h"

namespace world_npc::cli {

namespace {

// So that no `seq` is used twice, and a backend's cursor is known to be stale.
std::vector<Record> carry_seq(const std::vector<Record>& old, const std::vector<Record>& restored) {
  const auto was = executor::SavedClock::find_in(old);
  auto clock = executor::SavedClock::find_in(restored);
  if (!was) return {};
  if (!clock) clock = was;
  clock->seq_ceiling = std::max(clock->seq_ceiling, was->seq_ceiling);
  return {clock->to_record()};
}

int report(const Result<hosting::Copied>& done, std::string_view verb, const std::string& from, const std::string& to) {
  if (!done) return complain(done.error());
  fmt::print("{} {} world{} from {} to {}\n", verb, done->worlds, done->worlds == 1 ? "" : "s", from, to);
  if (done->brought_back > 0)
    fmt::print("{} of them had no state here, so whoever was erased in those since the copy returns.\n",
               done->brought_back);
  if (done->set_aside > 0)
    fmt::print(
        "Each old state is now worlds/*.replaced. Remove those once all is well: later erasures do not reach them.\n");
  for (const std::string& failure : done->failures) complain(failure);
  return done->failures.empty() ? 0 : kFailed;
}

int leave_it_to_the_database() {
  return complain(
      "the worlds are in PostgreSQL (WORLD_NPC_DATABASE_URL): copy and restore them with its own tools, such as "
      "pg_dump",
      kWrongUsage);
}

}  // namespace

int import_state(const config::Settings& settings, const std::string& source, const std::string& world_id,
                 const std::string& template_name) {
  if (settings.database_url.empty()) return complain("name the database with WORLD_NPC_DATABASE_URL", kWrongUsage);
  if (std::filesystem::is_directory(source) && !(world_id + template_name).empty())
    return complain("--world-id and --template are for one state file, and this is a folder", kWrongUsage);
  if (const auto sound = world_id.empty() ? Answer<>() : api::check_new_id(world_id, "--world-id"); !sound)
    return complain(sound.error().message, kWrongUsage);
  return report(hosting::import_state(settings, source, {world_id, template_name}), "Copied", source, "the database");
}

int replay(const std::string& file) {
  const Diagnostics problems = recording::replay(file, wire::to_json, [](std::string_view event) {
    return std::fwrite(event.data(), 1, event.size(), stdout) == event.size() && std::fputc('\n', stdout) != EOF;
  });
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return complain("the output could not all be written");
  print_problems(problems);
  return has_errors(problems) ? kFailed : 0;
}

int backup(const config::Settings& settings, const std::string& copy, bool names_a_world) {
  if (!settings.database_url.empty()) return leave_it_to_the_database();
  if (settings.hosts_many())
    return report(hosting::back_up_worlds(data_folder(settings), copy), "Copied", data_folder(settings), copy);
  const auto state = choose_state_file(settings, names_a_world);
  if (!state) return kFailed;
  if (const auto made = storage::sqlite::back_up(*state, copy); !made) return complain(made.error());
  fmt::print("Copied {} to {}\n", state->string(), copy);
  return 0;
}

int rescue(const config::Settings& settings, const std::string& copy, bool names_a_world) {
  if (!settings.database_url.empty()) return leave_it_to_the_database();
  const auto state = choose_state_file(settings, names_a_world);
  if (!state) return kFailed;
  const auto town = names_a_world ? load_town(settings) : nullptr;
  const auto lost = storage::sqlite::rescue(*state, copy, town ? town->id : "");
  if (!lost) return complain(lost.error());
  for (const std::string& line : *lost) fmt::print("Lost from {}\n", line);
  fmt::print("Copied {} of {} to {}. Put it in place with `world-npc restore`.\n",
             lost->empty() ? "every row" : "the rest", state->string(), copy);
  return 0;
}

int restore(const config::Settings& settings, const std::string& copy, const std::string& only_world) {
  if (!settings.database_url.empty()) return leave_it_to_the_database();
  if (settings.hosts_many())
    return report(hosting::restore_worlds(copy, data_folder(settings), only_world, carry_seq), "Restored", copy,
                  data_folder(settings));
  if (!only_world.empty()) return complain("--world-id needs --data", kWrongUsage);
  const auto world_id = storage::sqlite::world_of(copy);
  if (!world_id) return complain(world_id.error());
  const std::string state = settings.state_file(*world_id);
  const auto restored = storage::sqlite::restore(copy, state, carry_seq);
  if (!restored) return complain(restored.error());
  fmt::print("Restored {} to {}\n", copy, std::filesystem::absolute(state).string());
  if (restored->carried_over) {
    fmt::print("Token counts were carried over, and {} residents were erased again.\n", restored->erasures);
    if (!restored->knows_all_spending) fmt::print("Some token counts were lost to damage.\n");
    if (!restored->knows_all_erasures)
      fmt::print("Some erasures may not be on record, for damage or from an earlier release. Send those again.\n");
  } else {
    fmt::print("No old state could be read, so token counts go back, and whoever was erased since the copy returns.\n");
  }
  if (!restored->set_aside.empty())
    fmt::print("The old state is now {}. Remove it once all is well: later erasures do not reach it.\n",
               restored->set_aside.string());
  return 0;
}

}  // namespace world_npc::cli
