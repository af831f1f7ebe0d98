#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "dream/compile.h"
#include "dream/compiler/node.h"
#include "dream/compiler/syntax.h"

namespace world_npc::dream {

// One file, parsed, checked and expanded. Its members point into each other, so it never moves.
struct Unit {
  Source source;
  File file;
  Node root;
  std::map<std::string_view, const Unit*> modules;  // Those that it includes or takes assets from.
  int levels = 0;                                   // Of modules below it.
  bool is_loaded = false;
};

// An entry file and every module that it leads to, each read once.
class Project {
 public:
  Project(std::string_view entry, const ModuleLookup& lookup);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  [[nodiscard]] const Unit& entry() const { return units_.front(); }
  // A file comes after the modules that it needs.
  [[nodiscard]] const std::vector<const Unit*>& units() const { return loaded_; }
  [[nodiscard]] const std::vector<Carried>& carried() const { return carried_; }

 private:
  const Unit& load(std::string_view module, std::string_view text, int depth);
  const Unit& load_module(const Node& request, int depth);

  const ModuleLookup& lookup_;
  std::deque<Unit> units_;
  std::vector<const Unit*> loaded_;
  std::vector<Carried> carried_;
  std::size_t characters_ = 0;
};

}  // namespace world_npc::dream
