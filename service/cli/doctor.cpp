#include <future>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dialogue/chat.h"
#include "hosting/host.h"
#include "model/client.h"
#include "planner/fallback.h"
#include "planner/reply.h"
#include "planner/rules.h"
#include "runtime/jobs/chat_request.h"
#include "runtime/jobs/plan_jobs.h"
#include "service/cli/commands.h"

namespace world_npc::cli {
namespace {

bool asks_the_model(const Npc& npc) { return npc.planning == Planning::model && npc.present; }

std::string_view advice_for(const model::Failure& failure, model::Purpose purpose) {
  using Kind = model::FailureKind;
  if (failure.by_thinking)
    return "Turn the model's thinking off in WORLD_NPC_MODEL_EXTRA_BODY (docs/model-servers.md).";
  switch (failure.kind) {
    case Kind::unreachable: return "Check that the server is running, and the host and port in WORLD_NPC_PLANNER_URL.";
    case Kind::bad_endpoint:
      return "Check WORLD_NPC_PLANNER_MODEL, and WORLD_NPC_PLANNER_URL, which usually ends in /v1.";
    case Kind::unauthorized: return "Check WORLD_NPC_PLANNER_API_KEY.";
    case Kind::no_quota: return "The account has no credit left.";
    case Kind::timeout:
      return purpose == model::Purpose::dialogue ? "Raise WORLD_NPC_DIALOGUE_TIMEOUT_MS, or use a faster model."
                                                 : "Raise WORLD_NPC_MODEL_TIMEOUT_MS, or use a faster model.";
    case Kind::too_long: return "Give the server a larger context, and set WORLD_NPC_MODEL_CONTEXT_TOKENS to match.";
    case Kind::budget: return "WORLD_NPC_DAILY_TOKEN_BUDGET leaves too little for a single call.";
    case Kind::bad_reply:
    case Kind::refused: return "The server answers, but not with a usable reply. Try a larger instruction-tuned model.";
    default: return "Look at the server's own log, and try again.";
  }
}

// Prints what it cost, what the server has newly turned out to need, and what to do if it failed.
model::Outcome try_request(model::Client& client, model::Request request, std::string_view worked,
                           std::string_view failed) {
  std::fflush(stdout);
  const model::Purpose purpose = request.purpose;
  const auto known = client.stats().downgrades;
  const auto answer = std::make_shared<std::promise<model::Outcome>>();
  client.submit(std::move(request), [answer](model::Outcome outcome) { answer->set_value(std::move(outcome)); });
  model::Outcome outcome = answer->get_future().get();
  const auto& [reply, cost] = outcome;
  fmt::print("{} It took {:.1f} s and {} call{}, with {} tokens in and {} out.\n", reply ? worked : failed,
             static_cast<double>(cost.elapsed_ms) / 1000, cost.calls, cost.calls == 1 ? "" : "s", cost.input_tokens,
             cost.output_tokens);
  for (const std::string& downgrade : client.stats().downgrades) {
    if (std::ranges::count(known, downgrade) == 0) fmt::print("Downgraded: {}\n", downgrade);
  }
  if (!reply)
    fmt::print("Cause ({}): {}\n{}\n", name(reply.error().kind), reply.error().message,
               advice_for(reply.error(), purpose));
  return outcome;
}

bool try_dialogue(model::Client& client, const config::Settings& settings, const PlanBrief& day) {
  constexpr int kNoon = 12 * 60;
  const Npc& npc = day.town->npc(day.npc);
  const auto prompt = std::make_shared<dialogue::ChatPrompt>(
      dialogue::ChatPrompt{.brief = {.town = day.town,
                                     .time = CalendarTime::at(day.today.date, kNoon),
                                     .speaker = {day.npc, day.today.goal, activity_at(day.today.activities, kNoon)},
                                     .language = day.town->language},
                           .message = "Hello! What are you doing today?"});
  prompt->knowledge = dialogue::choose_knowledge(prompt->brief, {}, prompt->message);
  const dialogue::ReplyRules rules = dialogue::chat_rules(*prompt, static_cast<std::size_t>(settings.reply_characters));
  model::Request request = runtime::chat_request(prompt, rules);
  request.on_delta = [](std::string_view, std::string_view) { return false; };  // Streamed, as a player's is.
  fmt::print("\nSaying \"{}\" to {}...\n", prompt->message, npc.name);
  const auto reply = try_request(client, std::move(request), "Dialogue works.", "No line came.").reply;
  if (reply) fmt::print("{}: {}\n", npc.name, dialogue::read_reply(reply->text, rules, reply->cut)->say);
  return reply.has_value();
}

void print_plan(const PlanBrief& brief, const PlanDraft& draft) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.npc);
  fmt::print("\n{}'s day: {}\n", npc.name, draft.goal);
  for (const Activity& a : planner::lawful_day(town, npc, brief.today.date, draft)) {
    fmt::print("  {}-{}  {} ({})\n", format_minute(a.time.start), format_minute(a.time.end), a.title.view(),
               town.location(a.location).name);
  }
}

void print_forecast(const config::Settings& settings, const Town& town, const model::Cost& cost) {
  const auto npcs = std::ranges::count_if(town.npcs, asks_the_model);
  const std::int64_t each_day = (cost.input_tokens + cost.output_tokens) * npcs;
  const double days = town.clock ? kMinutesPerDay / town.clock->day_length_minutes : 1;
  const double each_real_day = static_cast<double>(each_day) * days;
  fmt::print(
      "\nPlanning a day for this town's {} NPCs would use about {} tokens, and take about {:.0f} s one at a time.\n",
      npcs, each_day, static_cast<double>(cost.elapsed_ms * npcs) / 1000);
  if (town.clock) fmt::print("A real day holds {:.3g} game days: about {:.0f} tokens.\n", days, each_real_day);
  const auto allowed = static_cast<double>(hosting::model_options(settings).budget.planning_tokens());
  if (settings.daily_token_budget == 0) {
    fmt::print("There is no daily budget.");
  } else if (each_real_day <= allowed) {
    fmt::print("That is {:.1f}% of the {:.0f} that the daily budget allows for plans.", 100 * each_real_day / allowed,
               allowed);
  } else {
    fmt::print("The daily budget allows {:.0f} for plans, so about {:.0f}% of them would be fallbacks.", allowed,
               100 - 100 * allowed / each_real_day);
  }
  fmt::print(" Talk and revisions come on top.\n");
}

}  // namespace

int doctor(const config::Settings& settings) {
  if (!settings.has_model()) {
    fmt::print("No model is configured: set {}.\nUntil then, the town runs on fallback plans and stock lines.\n",
               fmt::join(settings.missing_model_settings(), ", "));
    return kFailed;
  }
  const auto town = load_town(settings);
  if (!town) return kFailed;
  auto npc = std::ranges::find_if(town->npcs, [](const Npc& n) { return asks_the_model(n) && !n.stationary; });
  if (npc == town->npcs.end()) npc = std::ranges::find_if(town->npcs, asks_the_model);
  if (npc == town->npcs.end()) return complain("no NPC in this world is planned by the model");
  const auto client = model::Client::create(hosting::model_options(settings));
  if (!client) return complain(client.error());

  const Date today = Calendar(town->zone).reading(Clock().utc_ms()).date();
  const auto fallback = [&](Date date) {
    return planner::fallback_plan(*town, *npc, date, static_cast<std::uint64_t>(settings.seed));
  };
  const auto brief = std::make_shared<const PlanBrief>(PlanBrief{
      .town = town, .npc = *town->npc_ids.find(npc->id), .today = fallback(today), .yesterday = fallback(today - 1)});
  fmt::print("Asking {} to plan a day for {}...\n", settings.planner_model, npc->name);
  const auto [reply, cost] = try_request(**client, runtime::plan_request(brief), "The server works.", "No plan came.");
  if (!reply) return kFailed;
  if ((*client)->stats().downgrades.empty()) fmt::print("Nothing was downgraded.\n");
  print_plan(*brief, *planner::read_plan(*brief, reply->json));
  print_forecast(settings, *town, cost);
  return try_dialogue(**client, settings, *brief) ? 0 : kFailed;
}

}  // namespace world_npc::cli
