#include "executor/sweep.h"

#include <algorithm>
#include <utility>

namespace world_npc::executor {

void Sweep::set_timer() {
  stage_.timers.set(Alarm::sweep, under_way() ? stage_.now() : stage_.when(CalendarTime::at(swept_ + 1, 0)));
}

void Sweep::notices_changed(const Notice* news) {
  left_ = stage_.town.npcs.size();
  if (news != nullptr && under_way()) {
    std::erase_if(news_, [&](const News& earlier) { return earlier.map_id == news->map_id; });
    news_.push_back({news->map_id, left_});
  }
  set_timer();
}

void Sweep::visit(NpcId npc) {
  if (!motion_.body(npc).present) return;
  if (!days_.keep_up_to_date(npc)) days_.apply_notices(npc);
  const auto reaches = [&](const News& news) { return notices_.reaches(news.map_id, stage_.town.npc(npc)); };
  if (std::ranges::any_of(news_, reaches)) requests_.want_revision(npc);
}

void Sweep::step() {
  if (std::exchange(swept_, stage_.today()) != stage_.today()) left_ = stage_.town.npcs.size();
  if (under_way()) {
    visit(id_at<NpcId>(cursor_));
    if (++cursor_ == stage_.town.npcs.size()) cursor_ = 0;
    --left_;
    for (News& news : news_) --news.left;
    std::erase_if(news_, [](const News& news) { return news.left == 0; });
  }
  set_timer();
}

}  // namespace world_npc::executor
