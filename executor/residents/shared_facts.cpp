#include "executor/residents/shared_facts.h"

#include "town/counts.h"

namespace world_npc::executor {

conditions::Facts SharedFacts::read(NpcId npc, const std::string& user_id) const {
  const Npc& who = context_.town().npc(npc);
  const std::string& name = residents_.find(user_id)->name;
  Holdings held = resident_records_.all(user_id);
  conditions::Facts facts = outlooks_.facts(npc, controller_.speaker(npc).activity.kind);
  facts.account = std::move(held.account);
  facts.flags = std::move(held.flags);
  facts.player_name =
      name.empty() ? std::string(context_.town().strings[language::Text::player_in_dialog].view()) : name;
  facts.familiar = std::ranges::count(held.familiar_npc_ids, who.id) > 0;
  facts.liking = standings_.liking(npc, user_id);
  return facts;
}

void SharedFacts::store(NpcId npc, const std::string& user_id, const conditions::Facts& before,
                        const conditions::Facts& after, const conditions::Signals& signals, const std::string& source) {
  if (after.account != before.account) resident_records_.set_account(user_id, after.account);
  if (after.flags != before.flags) resident_records_.set_flags(user_id, after.flags);
  if (after.world_flags != before.world_flags) set_world_flags(after.world_flags);
  if (after.liking != before.liking) standings_.set_liking(npc, user_id, static_cast<int>(after.liking));
  for (const std::string& name : signals.raised)
    context_.emit(motion_.body(npc).map, Raised{npc, std::make_shared<const Signal>(Signal{user_id, name, source})});
}

void SharedFacts::set_world_flags(const conditions::Flags& flags) {
  JsonWriter out;
  context_.records.save({std::string(kind::kWorldFlags), std::string(kWorldKey), write_counts(out, flags).take()});
}

void SharedFacts::set(const SetFlags& command) {
  conditions::Flags flags = command.flags;
  flags.merge(command.user_id.empty() ? outlooks_.world_flags() : resident_records_.all(command.user_id).flags);
  command.user_id.empty() ? set_world_flags(flags) : resident_records_.set_flags(command.user_id, flags);
}

}  // namespace world_npc::executor
