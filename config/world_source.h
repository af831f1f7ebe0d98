#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/result.h"
#include "town/town.h"

namespace world_npc::config {

// Where a world's files are: a folder, or memory, as for a town compiled into the program.
class WorldSource {
 public:
  explicit WorldSource(WorldFiles files) : main_file_(files.main), in_memory_(std::move(files)) {}

  // `name` is a file, a folder with a world.json, or a bundled town. A path wins over a town of that name.
  [[nodiscard]] static Result<WorldSource, Diagnostic> find(std::string_view name);
  [[nodiscard]] static std::vector<std::string_view> bundled_names();

  [[nodiscard]] const std::string& main_file() const { return main_file_; }
  [[nodiscard]] const std::string& origin() const { return origin_; }  // What find() was given.
  [[nodiscard]] bool is_dream() const;

  // `file` is relative to the world's folder. Links are followed before it is judged to be inside.
  [[nodiscard]] bool leads_outside(std::string_view file) const;
  [[nodiscard]] bool has(std::string_view file) const;
  [[nodiscard]] Result<std::string, Diagnostic> read(std::string_view file, std::size_t max_bytes) const;
  [[nodiscard]] std::string shown_path(std::string_view file) const { return (folder_ / file).string(); }

  // From now on, a copy of each file that is read goes into kept_files(), which is null until then.
  void keep_files() { kept_ = std::make_shared<WorldFiles>(WorldFiles{main_file_}); }
  [[nodiscard]] std::shared_ptr<const WorldFiles> kept_files() const { return kept_; }

 private:
  WorldSource() = default;

  [[nodiscard]] Result<std::string, Diagnostic> fetch(std::string_view file, std::size_t max_bytes) const;

  std::string origin_;
  std::filesystem::path folder_;
  std::string main_file_ = "world.json";
  std::optional<WorldFiles> in_memory_;
  std::shared_ptr<WorldFiles> kept_;
};

}  // namespace world_npc::config
