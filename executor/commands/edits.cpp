#include <fmt/format.h>

#include "base/json_writer.h"
#include "executor/state/world_state.h"

namespace world_npc::executor {
namespace {

constexpr std::size_t kMaxEditedNpcs = 10'000;

}  // namespace

Answer<> EditNpc::run(WorldState& world) const {
  RecordCache& records = world->context.records;
  if (edit.json.empty() && !world.find_npc(edit.id)) return fail(world.find_npc(edit.id).error());
  const Json before = records.read(kind::kNpcEdit, edit.id);
  if (!before.exists() && records.all(kind::kNpcEdit).size() >= kMaxEditedNpcs)
    return refuse(refused::kConflict, fmt::format("{} NPCs have been edited, which is the limit", kMaxEditedNpcs));
  JsonWriter out;
  out.begin_object().field(
      "order", before.exists() ? static_cast<std::uint64_t>(before["order"].integer()) : world->context.next_seq());
  if (!edit.json.empty()) out.key("npc").raw(edit.json);
  const bool needs_record = !edit.json.empty() || town->unedited().npc_ids.find(edit.id);
  records.save({std::string(kind::kNpcEdit), edit.id, needs_record ? out.end_object().take() : ""});
  for (const std::string_view its_own :
       {kind::kPresence, kind::kPastPlans, kind::kMeetings, kind::kTopics, kind::kProgram}) {
    if (edit.json.empty()) records.erase(its_own, edit.id);
  }
  world->edit_npc(town, edit.json.empty() ? *world.find_npc(edit.id) : *town->npc_ids.find(edit.id));
  return {};
}

Answer<> SetBlock::run(WorldState& world) const {
  return world->blocks.set(*this).map([&] { world.update({.heeds_blocks = true}); });
}

}  // namespace world_npc::executor
