#include "executor/npcs/sweep.h"

#include <algorithm>
#include <utility>

namespace world_npc::executor {

void Sweep::set_timer() {
  context_.timers.set(Alarm::sweep, under_way() ? context_.now() : context_.when(CalendarTime::at(swept_ + 1, 0)));
}

void Sweep::notices_changed(const Notice* news) {
  left_ = context_.town().npcs.size();
  if (news != nullptr && under_way() && context_.options.has_model) {
    if (rounds_.size() == Notices::kMaxInForce) rounds_.erase(rounds_.begin());
    rounds_.push_back({news->map_id,
                       few_hear(news->map_id) ? std::nullopt : std::optional(News(context_.shared_town, *news)),
                       left_});
  }
  set_timer();
}

bool Sweep::could_revise(NpcId npc, std::string_view map_id) const {
  return requests_.uses_model(npc) && motion_.body(npc).present && notices_.reaches(map_id, context_.town().npc(npc));
}

bool Sweep::few_hear(std::string_view map_id) const {
  std::uint64_t hearers = 0;
  for (std::size_t npc = 0; npc < context_.town().npcs.size(); ++npc) {
    if (could_revise(id_at<NpcId>(npc), map_id) && ++hearers > context_.options.small_audience) return false;
  }
  return true;
}

void Sweep::visit(NpcId npc) {
  if (!motion_.body(npc).present) return;
  const bool is_new_day = controller_.keep_up_to_date(npc);
  // Asked before the notices take a closed place out of the plan.
  bool is_concerned = false;
  for (Round& round : rounds_) {
    if (could_revise(npc, round.map_id))
      is_concerned |= !round.news || round.news->concerns(npc, *schedules_.plan(npc), context_.minute());
  }
  if (!is_new_day) controller_.apply_news(npc);
  if (is_concerned) requests_.want_revision(npc);
}

void Sweep::step() {
  if (std::exchange(swept_, context_.today()) != context_.today()) left_ = context_.town().npcs.size();
  if (under_way()) {
    visit(id_at<NpcId>(cursor_));
    if (++cursor_ == context_.town().npcs.size()) cursor_ = 0;
    --left_;
    for (Round& round : rounds_) {
      if (--round.left > 0 || !round.news) continue;
      for (const NpcId npc : round.news->called_by_first_name()) {
        if (motion_.body(npc).present) requests_.want_revision(npc);
      }
    }
    std::erase_if(rounds_, [](const Round& round) { return round.left == 0; });
  }
  set_timer();
}

}  // namespace world_npc::executor
