#include "runtime/jobs/encounter_jobs.h"

#include "dialogue/encounter.h"

namespace world_npc::runtime {

void EncounterJobs::pump() {
  for (executor::EncounterJob& job : core_.outbox.take_encounter_jobs()) {
    if (!core_.model.is_available()) {
      use_stock_lines(job.ticket, "cancelled");
    } else if (!share_.covers_extra(usual_tokens_)) {
      share_.note_refusal();
      use_stock_lines(job.ticket, "budget");
    } else if (!core_.setup.is_offline &&
               (core_.world->census().plans_queued > 0 || core_.model->forecast().wait_ms > 0)) {
      // Messages and plans come first, and by the time they were done these two would have parted.
      use_stock_lines(job.ticket, "busy");
    } else {
      ask(std::move(job));
    }
  }
}

void EncounterJobs::use_stock_lines(std::uint64_t ticket, std::string_view reason) {
  core_.model.count_fallback(model::Purpose::encounter, reason);
  core_.world.apply(executor::EncounterWritten{ticket});
}

void EncounterJobs::ask(executor::EncounterJob job) {
  const auto brief = std::make_shared<const EncounterBrief>(std::move(job.brief));
  model::Request request{.purpose = model::Purpose::encounter,
                         .build_messages = [brief](int limit) { return dialogue::encounter_messages(*brief, limit); },
                         .schema = dialogue::encounter_schema(*brief),
                         .plain_schema = dialogue::plain_encounter_schema(),
                         .max_output_tokens = dialogue::kEncounterOutputTokens,
                         .temperature = 0.8,
                         .check =
                             [brief](const model::Completion& reply) {
                               return model::fault_of(dialogue::read_encounter(*brief, reply.json));
                             }};
  core_.model.ask(std::move(request), [this, brief, ticket = job.ticket,
                                       set_aside = share_.set_aside(usual_tokens_)](const model::Outcome& outcome) {
    const std::int64_t tokens = outcome.cost.input_tokens + outcome.cost.output_tokens;
    share_.settle(set_aside, tokens);
    if (!outcome.reply) return use_stock_lines(ticket, name(outcome.reply.error().kind));
    usual_tokens_ = next_estimate(usual_tokens_, tokens);
    const executor::EncounterWritten written{ticket, *dialogue::read_encounter(*brief, outcome.reply->json)};
    std::string all;
    for (const Line& line : written.lines) all += line.text + "\n";
    core_.moderate(all, [this, written](bool is_clean) {
      is_clean ? core_.world.apply(written) : use_stock_lines(written.ticket, "moderated");
    });
  });
}

}  // namespace world_npc::runtime
