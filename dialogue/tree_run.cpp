#include "dialogue/tree.h"

namespace world_npc::dialogue {

Shown enter(const Tree& tree, const TreeNode& node, Facts& facts, const conditions::MayAct& may_act) {
  Shown shown;
  if (!node.effects.empty()) shown.signals = carry_out(node.effects, facts, tree.values, may_act);
  const conditions::Reading reading(facts, tree.values);
  for (const conditions::Piece& piece : node.line) shown.line += reading.text_of(piece);
  for (std::size_t i = 0; i < node.choices.size(); ++i) {
    if (reading.allows(node.choices[i].when)) shown.choices.push_back(i);
  }
  return shown;
}

bool is_open(const Tree& tree, const Choice& choice, const Facts& facts) {
  return conditions::Reading(facts, tree.values).allows(choice.when);
}

}  // namespace world_npc::dialogue
