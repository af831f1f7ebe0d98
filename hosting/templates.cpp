#include "hosting/templates.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "config/world_source.h"

namespace world_npc::hosting {
namespace {

namespace fs = std::filesystem;

bool is_a_town(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path.extension() == ".dream" ? path : path / "world.json", absent);
}

}  // namespace

std::vector<std::string> Templates::names() const {
  std::set<std::string> found;
  for (const std::string_view name : config::WorldSource::bundled_names()) found.emplace(name);
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
    if (is_a_town(entry.path())) found.insert(entry.path().filename().string());
  }
  return {found.begin(), found.end()};
}

// A name is looked for among those that there are, and so is never a path.
config::LoadedWorld Templates::read(const std::string& name, bool again) {
  const std::vector<std::string> known = names();
  if (!std::ranges::binary_search(known, name)) {
    const std::vector<std::string_view> views(known.begin(), known.end());
    return {nullptr,
            {{.code = "no_template",
              .message = "there is no template " + in_quotes(name),
              .hint = did_you_mean(name, views, fmt::format("there are: {}", fmt::join(known, ", ")))}}};
  }
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[name];
  lock.unlock();
  const std::scoped_lock one_at_a_time(entry.reading);
  if (entry.town && !again) return {entry.town};
  const bool is_in_the_folder = !folder_.empty() && is_a_town(folder_ / name);
  config::LoadedWorld loaded = config::load_world(is_in_the_folder ? (folder_ / name).string() : name, keeps_files_);
  if (loaded.town && entry.town && loaded.town->id != entry.town->id) {
    return {nullptr,
            {{.code = "bad_id",
              .message = fmt::format("the files now hold the town {}, and this template is {}",
                                     in_quotes(loaded.town->id), in_quotes(entry.town->id)),
              .hint = "put its id back, or give the new town a folder of its own"}}};
  }
  lock.lock();
  if (loaded.town) entry.town = loaded.town;
  return loaded;
}

Answer<std::shared_ptr<const Town>> Templates::find(const std::string& name) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto entry = entries_.find(name); entry != entries_.end() && entry->second.town)
      return entry->second.town;
  }
  const config::LoadedWorld loaded = read(name, false);
  if (loaded.town) return loaded.town;
  const Diagnostic& first = *std::ranges::find(loaded.problems, Severity::error, &Diagnostic::severity);
  if (first.code == "no_template") return refuse(refused::kNotFound, first.message + "; " + first.hint);
  return refuse(refused::kConflict,
                fmt::format("the template {} has an error: {}", in_quotes(name), one_line(to_string(first))));
}

config::LoadedWorld Templates::reload(const std::string& name) { return read(name, true); }

}  // namespace world_npc::hosting
