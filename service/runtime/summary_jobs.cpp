#include "service/runtime/summary_jobs.h"

#include <fmt/format.h>

#include "base/random.h"
#include "dialogue/summary.h"

namespace world_npc::runtime {

std::string budget_key(std::string_view user_id) {
  return fmt::format("{:016x}", mix(stable_hash(user_id), user_id.size()));
}

void SummaryJobs::consider(const Pair& pair) {
  resting_.drop_expired(engine_.real_ms());
  if (engine_.model() == nullptr || under_way_.size() >= kMaxUnderWay) return;
  if (resting_.left_ms(key_of(pair), engine_.real_ms()) > 0 || !under_way_.emplace(pair, false).second) return;
  const auto work = std::make_shared<std::optional<memory::SummaryWork>>();
  engine_.read([pair, work](memory::Tables& tables) { *work = tables.summary_work(pair); },
               [this, pair, work](bool ok) {
                 const bool is_wanted = ok && *work && !under_way_.at(pair) && engine_.model() != nullptr;
                 if (is_wanted && engine_.world().find_npc(pair.npc_id)) return ask(pair, {work, &**work});
                 under_way_.erase(pair);
               });
}

void SummaryJobs::ask(const Pair& pair, const std::shared_ptr<const memory::SummaryWork>& work) {
  const std::shared_ptr<const Town> town = engine_.world().town();
  const NpcId npc = *engine_.world().find_npc(pair.npc_id);
  const auto messages = [town, npc, work](int limit) {
    return dialogue::summary_messages(*town, town->npc(npc).name, work->summary, work->turns, limit);
  };
  const auto read = [town, work](const model::Reply& reply) {
    return dialogue::read_summary(*town, work->summary, work->turns, reply);
  };
  model::Request request{.purpose = model::Purpose::summary,
                         .build_messages = messages,
                         .max_output_tokens = dialogue::kSummaryOutputTokens,
                         .temperature = 0.3,
                         .resident = budget_key(pair.user_id),
                         .check = [read](const model::Reply& reply) { return fault_of(read(reply)); }};
  engine_.ask_model(std::move(request), [this, pair, work, read](const model::Outcome& outcome) {
    if (under_way_.extract(pair).mapped()) return;
    const std::string summary = outcome.reply ? read(*outcome.reply).value_or("") : "";
    if (summary.empty()) {
      engine_.count_fallback(model::Purpose::summary,
                             name(outcome.reply ? model::FailureKind::bad_reply : outcome.reply.error().kind));
      return resting_.touch(key_of(pair), engine_.real_ms());
    }
    engine_.outbox().write([work, summary](memory::Tables& tables) { tables.put_summary(*work, summary); },
                           [this, pair](bool stored) {
                             if (stored) consider(pair);
                           });
  });
}

void SummaryJobs::cancel(const std::string& user_id) {
  for (auto& [pair, cancelled] : under_way_) cancelled |= pair.user_id == user_id;
}

}  // namespace world_npc::runtime
