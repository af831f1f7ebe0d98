#include "executor/residents/dialogs.h"

#include <cassert>

#include <fmt/format.h>

namespace world_npc::executor {

Dialogs::Dialogs(WorldContext& context, Motion& motion, const Residents& residents, const Holds& holds,
                 ResidentRecords& resident_records, Standings& standings, NpcController& controller,
                 TalkHolds& talk_holds, SharedFacts& facts, Acts& acts)
    : context_(context),
      motion_(motion),
      residents_(residents),
      holds_(holds),
      resident_records_(resident_records),
      standings_(standings),
      controller_(controller),
      talk_holds_(talk_holds),
      facts_(facts),
      acts_(acts) {}

dialogue::Facts Dialogs::facts(const std::string& user_id, const Visit& visit) const {
  dialogue::Facts read = facts_.read(visit.npc, user_id);
  if (const std::string& speaker = tree_of(visit.npc).speaker; !speaker.empty()) read.npc_name = speaker;
  read.familiar = visit.familiar;
  read.ok = visit.ok;
  return read;
}

void Dialogs::lapse() { end(lapses_.earliest(), "", Closing::idle); }

void Dialogs::enter(const std::string& user_id, Visit& visit, std::size_t node) {
  const dialogue::Tree& tree = tree_of(visit.npc);
  const dialogue::Facts before = facts(user_id, visit);
  dialogue::Facts after = before;
  ++visit.entered;
  lapses_.set(user_id, context_.now() + visit.patience_ms);
  visit.node = node;
  visit.shown = dialogue::enter(tree, tree.nodes[node], after,
                                [&](const ActCall& call) { return acts_.dialog_may(visit.npc, user_id, call); });
  visit.ok = after.ok;
  facts_.store(visit.npc, user_id, before, after, visit.shown.signals, tree.nodes[node].id);
  if (visit.shown.signals.act) acts_.start_from_dialog(visit.npc, user_id, *visit.shown.signals.act, visit.is_private);
  standings_.note(context_.town().npc(visit.npc).id, user_id, Note::Kind::npc_said, visit.shown.line, visit.is_private);
}

Event Dialogs::tell(const std::string& user_id, const Visit& visit, const std::string& request_id,
                    std::optional<Closing> closing) {
  const Npc& npc = context_.town().npc(visit.npc);
  const dialogue::Tree& tree = tree_of(visit.npc);
  const dialogue::TreeNode& node = tree.nodes[visit.node];
  DialogRecord record{.user_id = user_id,
                      .request_id = request_id,
                      .speaker = tree.speaker.empty() ? npc.name : tree.speaker,
                      .title = tree.title.empty() ? npc.role : tree.title,
                      .node = node.id,
                      .entered = visit.entered,
                      .closing = closing};
  if (!closing) {
    record.line = visit.shown.line;
    for (const std::size_t choice : visit.shown.choices) record.choices.push_back(node.choices[choice].text);
  }
  context_.emit(visit.map, DialogShown{visit.npc, std::make_shared<const DialogRecord>(std::move(record))});
  return context_.output.events.back();
}

std::optional<Event> Dialogs::begin(NpcId npc, const Press& command) {
  const std::string& user_id = command.user_id;
  const auto [entry, is_new] =
      visits_.try_emplace(user_id, Visit{npc, motion_.body(npc).map, resident_records_.is_familiar(user_id, npc)});
  Visit& visit = entry->second;
  if (visit.npc != npc) return std::nullopt;
  if (is_new) {
    by_npc_.emplace(npc, user_id);
    visit.patience_ms = command.patience_ms;
    visit.is_private = command.is_private.value_or(context_.town().private_speech);
    controller_.keep_up_to_date(npc);
    motion_.face(npc,
                 heading_towards(motion_.body(npc).action.position_at(context_.now()), residents_.find(user_id)->at));
    talk_holds_.add({user_id, npc, HoldKind::dialog});
    resident_records_.make_familiar(user_id, npc);
    enter(user_id, visit, tree_of(npc).start);
  }
  return tell(user_id, visit, command.request_id);
}

Answer<Event> Dialogs::choose(const Choose& command) {
  const auto npc = look_up_npc(context_.town(), command.npc_id);
  if (!npc) return fail(npc.error());
  const auto entry = visits_.find(command.user_id);
  if (entry == visits_.end() || entry->second.npc != *npc)
    return refuse(refused::kConflict, "the resident has no conversation with this NPC: press first");
  Visit& visit = entry->second;
  if (command.choice == Choose::kQuit) return end(command.user_id, command.request_id, Closing::quit);
  if (command.entered != visit.entered)
    return refuse(refused::kConflict, fmt::format("the pick is stale: \"entered\" is now {}", visit.entered));
  const auto& shown = visit.shown.choices;
  if (command.choice == Choose::kPass && shown.empty()) return end(command.user_id, command.request_id, Closing::end);
  if (command.choice < 1 || command.choice > std::ssize(shown)) {
    return refuse(refused::kConflict, shown.empty() ? "the conversation ends here: pick 0"
                                                    : fmt::format("the choices here are 1 to {}", shown.size()));
  }
  const dialogue::Tree& tree = tree_of(*npc);
  const dialogue::Choice& choice = tree.nodes[visit.node].choices[shown[static_cast<std::size_t>(command.choice - 1)]];
  if (!is_open(tree, choice, facts(command.user_id, visit)))
    return refuse(refused::kConflict, "that choice is no longer open");
  standings_.note(command.npc_id, command.user_id, Note::Kind::they_chose, choice.text, visit.is_private);
  enter(command.user_id, visit, choice.to);
  return tell(command.user_id, visit, command.request_id);
}

Event Dialogs::end(const std::string& user_id, const std::string& request_id, Closing reason) {
  const auto entry = visits_.extract(user_id);
  assert(entry);
  lapses_.set(user_id, kNever);
  const NpcId npc = entry.mapped().npc;
  Event told = tell(user_id, entry.mapped(), request_id, reason);
  by_npc_.erase({npc, user_id});
  motion_.face(npc, std::nullopt);
  talk_holds_.remove({user_id, npc, HoldKind::dialog});
  return told;
}

void Dialogs::close(const std::string& user_id, Closing reason) {
  if (visits_.contains(user_id)) end(user_id, "", reason);
}

void Dialogs::close_unheld(NpcId npc) {
  while (!holds_.is_held(npc)) {
    const auto next = by_npc_.lower_bound({npc, ""});
    if (next == by_npc_.end() || next->first != npc) return;
    end(std::string(next->second), "", Closing::interrupted);
  }
}

void Dialogs::close_all(NpcId npc) {
  for (auto next = by_npc_.lower_bound({npc, ""}); next != by_npc_.end() && next->first == npc;
       next = by_npc_.lower_bound({npc, ""}))
    close(std::string(next->second), Closing::interrupted);
}

void Dialogs::announce_jump() {
  for (const auto& [user_id, visit] : visits_) tell(user_id, visit, "", Closing::interrupted);
}

void Dialogs::carry_over(Dialogs& before, const TownDiff& diff) {
  for (const auto& [user_id, old] : before.visits_) {
    const bool stays = before.motion_.body(old.npc).present;
    const NpcId npc = stays ? *diff.npc(old.npc) : NpcId{};
    const Authored* authored = stays ? context_.town().npc(npc).authored.get() : nullptr;
    if (authored != nullptr && authored->dialog && authored->dialog->source == before.tree_of(old.npc).source &&
        is_within_hold(context_.town(), motion_.body(npc).action.position_at(context_.now()),
                       residents_.find(user_id)->at)) {
      Visit& visit = visits_[user_id] = old;
      visit.npc = npc;
      visit.map = motion_.body(npc).map;
      by_npc_.emplace(npc, user_id);
      lapses_.set(user_id, before.lapses_.at(user_id));
      continue;
    }
    before.tell(user_id, old, "", Closing::reload);
    if (!stays) continue;
    motion_.face(npc, std::nullopt);
    talk_holds_.remove({user_id, npc, HoldKind::dialog});
  }
}

}  // namespace world_npc::executor
