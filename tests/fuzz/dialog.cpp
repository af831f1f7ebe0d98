#include "dialogue/tree.h"
#include "tests/fuzz/fuzz.h"

void world_npc::fuzz::try_input(std::string_view bytes) {
  const dialogue::ReadTree read = dialogue::read_tree(bytes, "dialog.json");
  check_problems(read.problems, read.tree != nullptr);
  if (!read.tree) return;
  dialogue::Facts facts{.account = {.credits = 10, .capacity = 3}, .npc_name = "Ada", .notice_tags = {"rain"}};
  for (const dialogue::TreeNode& node : read.tree->nodes) {
    require(is_valid_utf8(dialogue::enter(*read.tree, node, facts).line), "a line is text");
    require(facts.account.credits >= 0 && facts.account.space() >= 0, "an account stays within its bounds");
  }
}
