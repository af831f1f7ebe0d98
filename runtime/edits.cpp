#include "runtime/edits.h"

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "config/npc_edits.h"
#include "executor/records.h"

namespace world_npc::runtime {
namespace {

// An NPC that was added and then removed keeps its place in the town until that is next built.
bool has_many_empty_places(const Town& town) {
  constexpr std::ptrdiff_t kMost = 1000;
  const auto was_added = [&](const auto& entry) { return index(entry.second) >= town.unedited().npcs.size(); };
  return std::ranges::count_if(town.removed_npcs, was_added) > kMost;
}

Answer<Diagnostics> apply_edit(Core& core, const NpcEdit& edit) {
  config::LoadedWorld edited = config::with_edit(core.world->town(), edit);
  if (!edited.town) {
    const Diagnostic& first = *std::ranges::find(edited.problems, Severity::error, &Diagnostic::severity);
    // A problem in a dialog or a behavior has a place of its own.
    const bool is_in_the_body = first.file.empty() || first.file == edit.id;
    return refuse(
        first.code == "placed" ? refused::kConflict : refused::kInvalidRequest,
        is_in_the_body ? first.message + (first.hint.empty() ? "" : "; " + first.hint) : one_line(to_string(first)));
  }
  return core.world.apply(executor::EditNpc{edited.town, edit}).map([&] {
    core.prepare_directory();
    return std::move(edited.problems);
  });
}

}  // namespace

config::LoadedWorld with_stored_edits(const std::shared_ptr<const Town>& town, std::span<const Record> records) {
  config::LoadedWorld loaded =
      config::with_stored_edits(town->edited ? town->edited : town, executor::npc_edits_in(records));
  for (const Diagnostic& warning : loaded.problems) log::warn(warning.message);
  return loaded;
}

void Edits::edit_npc(const Receipts::Key& key, NpcEdit edit, std::function<std::string(const Diagnostics&)> word,
                     Respond respond) {
  receipts_.once(key, std::move(respond),
                 [this, key, edit = std::move(edit), word = std::move(word)](const Respond& finish) {
                   const auto warnings = core_.outbox.may_write().and_then([&] { return apply_edit(core_, edit); });
                   if (!warnings) return finish(fail(warnings.error()));
                   receipts_.commit(key, {word(*warnings)}, [this, finish](const Answer<Answered>& stored) {
                     if (!stored || has_many_empty_places(*core_.world->town())) follow_the_records();
                     finish(stored);
                   });
                 });
}

std::function<Edits::Prepared()> Edits::preparer(const std::shared_ptr<const Town>& town) const {
  return [town, before = core_.world->town(), edits = core_.world->records(executor::kind::kNpcEdit),
          make_groundwork = core_.world->groundwork_maker()] {
    Prepared prepared{before, with_stored_edits(town, edits)};
    if (town->id == before->id) prepared.groundwork = make_groundwork(prepared.edited.town);
    return prepared;
  };
}

Answer<Diagnostics> Edits::reload(const std::shared_ptr<const Town>& town, Prepared prepared) {
  if (prepared.before != core_.world->town()) prepared = preparer(town)();  // An NPC was edited meanwhile.
  config::LoadedWorld& edited = prepared.edited;
  core_.world.offer(std::move(prepared.groundwork));
  return core_.world.apply(executor::Reload{edited.town}).map([&] {
    presences_.tell_the_unplaced();
    core_.prepare_directory();
    core_.time.follow_through();
    return std::move(edited.problems);
  });
}

void Edits::follow_the_records() { (void)reload(std::shared_ptr(core_.world->town())); }

}  // namespace world_npc::runtime
