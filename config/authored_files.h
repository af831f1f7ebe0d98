#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/json_fields.h"
#include "config/world_source.h"
#include "town/conditions/vocabulary.h"
#include "town/town.h"

namespace world_npc::config {

// Compiles a .dream file with the modules in its folder. Null after an error.
[[nodiscard]] std::shared_ptr<const dream::Scene> load_scene(const WorldSource& source, std::string_view file,
                                                             JsonProblems& problems);

// The .dream and dialog files that a world names, each read once. Private to config/.
class AuthoredFiles {
 public:
  // `source` is null for a world that has no folder.
  AuthoredFiles(const WorldSource* source, JsonProblems& problems) : source_(source), problems_(problems) {}

  // `at` is where the world names the file. Each gives null if the file is unsound, and reports why once.
  std::shared_ptr<const dream::Scene> scene(const Json& at, std::string_view file);
  std::shared_ptr<const dialogue::Tree> dialog(const Json& at, std::string_view file,
                                               const conditions::Vocabulary& words);

  [[nodiscard]] const auto& scenes() const { return scenes_; }

 private:
  bool is_there(const Json& at, std::string_view file);

  const WorldSource* source_;
  JsonProblems& problems_;
  std::map<std::string, std::shared_ptr<const dream::Scene>> scenes_;
  std::map<std::string, std::shared_ptr<const dialogue::Tree>> dialogs_;
};

}  // namespace world_npc::config
