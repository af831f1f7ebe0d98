#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "town/conditions/reading.h"
#include "town/conditions/vocabulary.h"

// Dialog trees: read from a file, checked whole, and stepped through. docs/dialog.md describes the file. No I/O.
namespace world_npc::dialogue {

inline constexpr int kDialogFormat = 1;
inline constexpr std::size_t kMaxDialogBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxChoices = 9;

using conditions::Expression;
using conditions::Facts;

struct Choice {
  std::string text;
  std::size_t to = 0;
  std::optional<Expression> when;
};

struct TreeNode {
  std::string id;
  std::vector<conditions::Piece> line;
  std::vector<conditions::Effect> effects;
  std::vector<Choice> choices;  // None at an end.
};

struct Tree {
  std::string source;   // Without comments or layout. Trees with the same source are the same build.
  std::string speaker;  // If empty, the NPC's name,
  std::string title;    // and its role.
  std::size_t start = 0;
  std::vector<Expression> values;  // Each reads only those before it.
  std::vector<TreeNode> nodes;
  conditions::DeclaredFlags flags;  // Its own. Every dialog that declares a name shares that flag.
};

struct ReadTree {
  std::shared_ptr<const Tree> tree;  // Null if any problem is an error.
  Diagnostics problems;
};

// Reports every problem at once. `file` is for the messages, and `words` has the names that the world declares.
[[nodiscard]] ReadTree read_tree(std::string_view text, std::string_view file,
                                 const conditions::Vocabulary& words = {});

struct Shown {
  std::string line;
  std::vector<std::size_t> choices;  // Positions in the node's.
  conditions::Signals signals;
};

// Runs the node's `do`, all or nothing, then fills its line and hides the choices whose `when` is false.
[[nodiscard]] Shown enter(const Tree& tree, const TreeNode& node, Facts& facts, const conditions::MayAct& may_act = {});
[[nodiscard]] bool is_open(const Tree& tree, const Choice& choice, const Facts& facts);

}  // namespace world_npc::dialogue
