#include "runtime/jobs/summary_jobs.h"

#include <fmt/format.h>

#include "base/random.h"
#include "dialogue/summary.h"

namespace world_npc::runtime {

std::string budget_key(std::string_view user_id) {
  return fmt::format("{:016x}", mix(stable_hash(user_id), user_id.size()));
}

void SummaryJobs::consider(const Pair& pair) {
  resting_.drop_expired(core_.time.real_ms());
  if (!core_.model.is_available() || under_way_.size() >= kMaxUnderWay) return;
  if (resting_.left_ms(key_of(pair), core_.time.real_ms()) > 0 || !under_way_.emplace(pair, false).second) return;
  const auto talk = std::make_shared<storage::Talk>();
  const auto read = [pair, talk](storage::Tables& tables) { *talk = memory::read_unsummarized(tables, pair); };
  core_.outbox.read(read, [this, pair, talk](bool ok) {
    auto work = ok ? memory::summary_work(std::move(*talk)) : std::nullopt;
    if (work && !under_way_.at(pair) && core_.model.is_available() && core_.world->find_npc(pair.npc_id))
      return ask(pair, std::make_shared<const memory::SummaryWork>(std::move(*work)));
    under_way_.erase(pair);
  });
}

void SummaryJobs::ask(const Pair& pair, const std::shared_ptr<const memory::SummaryWork>& work) {
  const std::shared_ptr<const Town> town = core_.world->town();
  const NpcId npc = *core_.world->find_npc(pair.npc_id);
  const auto messages = [town, npc, work](int limit) {
    return dialogue::summary_messages(*town, town->npc(npc).name, work->summary, work->turns, limit);
  };
  // Reading one compares it with the whole talk. The check has done so, away from the world's lock.
  const auto last = std::make_shared<std::optional<std::pair<model::Completion, Result<std::string>>>>();
  const auto read = [town, work, last](const model::Completion& reply) {
    if (!*last || (*last)->first.text != reply.text || (*last)->first.cut != reply.cut)
      last->emplace(reply, dialogue::read_summary(*town, work->summary, work->turns, reply));
    return (*last)->second;
  };
  model::Request request{.purpose = model::Purpose::summary,
                         .build_messages = messages,
                         .max_output_tokens = dialogue::kSummaryOutputTokens,
                         .temperature = 0.3,
                         .resident = budget_key(pair.user_id),
                         .check = [read](const model::Completion& reply) { return model::fault_of(read(reply)); }};
  core_.model.ask(std::move(request), [this, pair, work, read](const model::Outcome& outcome) {
    if (under_way_.extract(pair).mapped()) return;
    const std::string summary = outcome.reply ? read(*outcome.reply).value_or("") : "";
    if (summary.empty()) {
      core_.model.count_fallback(model::Purpose::summary,
                                 name(outcome.reply ? model::FailureKind::bad_reply : outcome.reply.error().kind));
      return resting_.touch(key_of(pair), core_.time.real_ms());
    }
    core_.outbox.write([work, summary](storage::Tables& tables) { memory::put_summary(tables, *work, summary); },
                       [this, pair](bool stored) {
                         if (stored) consider(pair);
                       });
  });
}

void SummaryJobs::cancel_all() {
  for (auto& entry : under_way_) entry.second = true;
}

void SummaryJobs::cancel(const std::string& user_id) {
  for (auto& [pair, cancelled] : under_way_) cancelled |= pair.user_id == user_id;
}

}  // namespace world_npc::runtime
