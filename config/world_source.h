#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/result.h"

namespace world_npc::config {

// Where a world's files are: a folder, or a town compiled into the program.
class WorldSource {
 public:
  // `name` is a file, a folder with a world.json, or a bundled town. A path wins over a town of that name.
  [[nodiscard]] static Result<WorldSource, Diagnostic> find(std::string_view name);
  [[nodiscard]] static std::vector<std::string_view> bundled_names();

  [[nodiscard]] const std::string& main_file() const { return main_file_; }
  [[nodiscard]] bool is_dream() const;

  // `file` is relative to the world's folder. Links are followed before it is judged to be inside.
  [[nodiscard]] bool leads_outside(std::string_view file) const;
  [[nodiscard]] bool has(std::string_view file) const;
  [[nodiscard]] Result<std::string, Diagnostic> read(std::string_view file, std::size_t max_bytes) const;
  [[nodiscard]] std::string shown_path(std::string_view file) const { return (folder_ / file).string(); }

 private:
  std::filesystem::path folder_;
  std::string main_file_ = "world.json";
  bool bundled_ = false;
};

}  // namespace world_npc::config
