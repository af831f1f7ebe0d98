#include "config/world_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/embedded_file.h"
#include "base/text.h"
#include "base/text_file.h"

namespace world_npc {
std::span<const EmbeddedFile> bundled_town_files();
}

namespace world_npc::config {

std::vector<std::string_view> WorldSource::bundled_names() {
  constexpr std::string_view kMain = "/world.json";
  std::vector<std::string_view> names;
  for (const EmbeddedFile& file : bundled_town_files()) {
    if (file.name.ends_with(kMain)) names.push_back(file.name.substr(0, file.name.size() - kMain.size()));
  }
  return names;
}

Result<WorldSource, Diagnostic> WorldSource::find(std::string_view name) {
  WorldSource source;
  source.origin_ = name;
  const std::filesystem::path path(name);
  std::error_code unreadable;
  const bool is_folder = std::filesystem::is_directory(path, unreadable);
  if (std::filesystem::exists(is_folder ? path / source.main_file_ : path, unreadable)) {
    source.folder_ = is_folder ? path : path.parent_path();
    if (!is_folder) source.main_file_ = path.filename().string();
    return source;
  }
  for (const std::string_view town : bundled_names()) {
    if (!equals_ignoring_case(town, name)) continue;
    source.folder_ = town;
    source.in_memory_.emplace();
    for (const EmbeddedFile& file : bundled_town_files()) {
      if (file.name.starts_with(fmt::format("{}/", town)))
        source.in_memory_->texts.emplace(file.name.substr(town.size() + 1), file.bytes);
    }
    return source;
  }
  const std::string advice =
      fmt::format("give a world.json, its folder, a .dream file, or one of: {}", fmt::join(bundled_names(), ", "));
  return fail(
      Diagnostic{.code = "unreadable",
                 .file = std::string(name),
                 .message = is_folder ? "the folder has no world.json" : "there is no such file or bundled town",
                 .hint = did_you_mean(name, bundled_names(), advice)});
}

bool WorldSource::is_dream() const { return ascii_lower(main_file_).ends_with(".dream"); }

bool WorldSource::leads_outside(std::string_view file) const {
  namespace fs = std::filesystem;
  const auto climbs = [](const fs::path& path) { return path.empty() || path.is_absolute() || *path.begin() == ".."; };
  if (climbs(fs::path(file).lexically_normal())) return true;
  if (in_memory_) return false;
  std::error_code unreadable;
  const fs::path folder = fs::canonical(folder_.empty() ? "." : folder_, unreadable);
  return climbs(fs::weakly_canonical(folder / file, unreadable).lexically_relative(folder));
}

bool WorldSource::has(std::string_view file) const {
  if (in_memory_) return in_memory_->texts.contains(file);
  std::error_code unreadable;
  return std::filesystem::is_regular_file(folder_ / file, unreadable);
}

Result<std::string, Diagnostic> WorldSource::read(std::string_view file, std::size_t max_bytes) const {
  auto text = fetch(file, max_bytes);
  if (text && kept_) kept_->texts.emplace(file, *text);
  return text;
}

Result<std::string, Diagnostic> WorldSource::fetch(std::string_view file, std::size_t max_bytes) const {
  if (file != main_file_ && leads_outside(file)) {
    return fail(Diagnostic{.code = "unreadable",
                           .file = shown_path(file),
                           .message = "the file is outside the world's folder",
                           .hint = "move it in, in place of the link"});
  }
  if (!in_memory_) return read_text_file(folder_ / file, max_bytes);
  if (const auto found = in_memory_->texts.find(file); found != in_memory_->texts.end()) return found->second;
  return fail(Diagnostic{.code = "unreadable", .file = shown_path(file), .message = "the town has no such file"});
}

}  // namespace world_npc::config
