#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "config/settings.h"
#include "town/town.h"

// The program's commands. Each returns its exit code.
namespace world_npc::cli {

inline constexpr int kFailed = 1;
inline constexpr int kWrongUsage = 2;

int serve(const config::Settings& settings, bool prints_token);

struct SimulateOptions {
  int days = 1;
  std::string script;
  bool quiet = false;
};
int simulate(const config::Settings& settings, const SimulateOptions& options);

struct WallOptions {
  std::vector<std::string> maps;
  std::vector<std::string> layers;
  std::string property;
};
int check(const std::string& path, bool as_json, const WallOptions& walls);

struct TokenOptions {
  std::string subject;
  std::string role;
  std::string ttl = "1h";
  std::string world_id;  // One of many.
  bool names_a_world = false;
};
int token(const config::Settings& settings, const TokenOptions& options);

int doctor(const config::Settings& settings);

int replay(const std::string& file);

int backup(const config::Settings& settings, const std::string& copy, bool names_a_world);
int rescue(const config::Settings& settings, const std::string& copy, bool names_a_world);
// With many worlds, `only_world` may name the one to restore.
int restore(const config::Settings& settings, const std::string& copy, const std::string& only_world);
// The last two are for one state file, and may be empty.
int import_state(const config::Settings& settings, const std::string& source, const std::string& world_id,
                 const std::string& template_name);

int init(const std::string& folder);

int import_tiled(const WallOptions& walls, const std::string& folder, std::optional<double> radius);
int import_card(const std::vector<std::string>& files, const std::string& folder, const std::string& home);

// Prints the world's problems on stderr. Null if any is an error.
[[nodiscard]] std::shared_ptr<const Town> load_town(const config::Settings& settings);
// The one that the settings name, or else the world's, or else the one last served from this folder. Nothing, after
// printing why, if the world is unsound.
[[nodiscard]] std::optional<std::filesystem::path> choose_state_file(const config::Settings& settings,
                                                                     bool names_a_world);
// For settings that host many worlds.
[[nodiscard]] inline std::filesystem::path data_folder(const config::Settings& settings) {
  return std::filesystem::path(settings.state_file("")).parent_path();
}

// Prints the message on stderr, and returns `code`.
int complain(std::string_view message, int code = kFailed);
void print_problems(const Diagnostics& problems);

}  // namespace world_npc::cli
