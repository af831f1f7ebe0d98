#include "config/authored_files.h"

#include <algorithm>

#include <fmt/format.h>

#include "dialogue/tree.h"
#include "dream/compile.h"

namespace world_npc::config {
namespace {

// One spelling for each file, whichever slashes its author's system uses.
std::string tidy_path(std::string_view file) {
  std::string path(file);
  std::ranges::replace(path, '\\', '/');
  return std::filesystem::path(path).lexically_normal().generic_string();
}

// A file too long or in another encoding is a mistake in Dream's own terms.
Diagnostic with_dream_code(Diagnostic problem) {
  if (problem.code != "unreadable")
    problem.code = to_string(problem.code == "too_large" ? dream::ErrorCode::budget : dream::ErrorCode::lex);
  return problem;
}

}  // namespace

std::shared_ptr<const dream::Scene> load_scene(const WorldSource& source, std::string_view file,
                                               JsonProblems& problems) {
  std::optional<Diagnostic> unreadable;
  const auto read = [&](std::string_view path) -> std::optional<std::string> {
    auto text = source.read(path, dream::kMaxSourceBytes);
    if (text) return std::move(*text);
    unreadable = with_dream_code(text.error());
    return std::nullopt;
  };
  const auto module = [&](std::string_view name) {
    const std::string path = fmt::format("{}{}.dream", file.substr(0, file.find_last_of('/') + 1), name);
    return source.has(path) ? read(path) : std::nullopt;
  };
  if (const auto text = read(file)) {
    const auto scene = dream::compile(*text, module);
    if (scene) return *scene;
    if (!unreadable) unreadable = to_diagnostic(scene.error(), source.shown_path(file));
  }
  problems.add(std::move(*unreadable));
  return nullptr;
}

bool AuthoredFiles::is_there(const Json& at, std::string_view file) {
  if (source_ != nullptr && source_->leads_outside(file)) {
    problems_.error(at, "bad_path", fmt::format("{} is outside the world's folder", in_quotes(file)),
                    "move the file in, and name it from there");
    return false;
  }
  if (source_ != nullptr && source_->has(file)) return true;
  problems_.error(at, "unreadable", fmt::format("the world's folder has no file {}", in_quotes(file)),
                  "name it from the folder that holds the world file");
  return false;
}

std::shared_ptr<const dream::Scene> AuthoredFiles::scene(const Json& at, std::string_view file) {
  const auto [entry, is_new] = scenes_.try_emplace(tidy_path(file));
  if (is_new && is_there(at, entry->first)) entry->second = load_scene(*source_, entry->first, problems_);
  return entry->second;
}

std::shared_ptr<const dialogue::Tree> AuthoredFiles::dialog(const Json& at, std::string_view file,
                                                            const conditions::Vocabulary& words) {
  const auto [entry, is_new] = dialogs_.try_emplace(tidy_path(file));
  if (!is_new || !is_there(at, entry->first)) return entry->second;
  const auto text = source_->read(entry->first, dialogue::kMaxDialogBytes);
  dialogue::ReadTree read = text ? dialogue::read_tree(*text, source_->shown_path(entry->first), words)
                                 : dialogue::ReadTree{nullptr, {text.error()}};
  for (Diagnostic& problem : read.problems) problems_.add(std::move(problem));
  return entry->second = std::move(read.tree);
}

}  // namespace world_npc::config
