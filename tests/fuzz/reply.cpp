// What a model wrote, read as a plan, an encounter, a summary and a line of chat.
#include "planner/reply.h"
#include "dialogue/encounter.h"
#include "dialogue/reply.h"
#include "dialogue/summary.h"
#include "model/repair.h"
#include "planner/fallback.h"
#include "planner/rules.h"
#include "tests/fuzz/fuzz.h"

namespace world_npc::fuzz {
namespace {

void read_as_json(const Json& json, int from_minute) {
  static const auto town = config::load_world("harbor").town;
  const Plan today = planner::fallback_plan(*town, town->npcs[0], Date{20'000}, 1);
  (void)dialogue::read_encounter({.town = town, .speakers = {Speaker{NpcId{0}}, Speaker{NpcId{1}}}}, json);
  const auto draft = planner::read_plan(
      {.town = town, .revision = from_minute % 2 == 1, .from_minute = from_minute, .today = today, .yesterday = today},
      json);
  if (!draft) return;
  int minute = 0;
  for (const Activity& activity : planner::lawful_day(*town, town->npcs[0], today.date, *draft)) {
    require(activity.time.start == std::exchange(minute, activity.time.end) && !activity.time.empty(),
            "a day has no gap or overlap");
    require(is_valid_utf8(activity.title.view()), "a title is text");
  }
  require(minute == kMinutesPerDay, "a day is whole");
}

}  // namespace

void try_input(std::string_view bytes) {
  const std::string text = model::without_thoughts(model::repair_characters(bytes), false).text;
  if (const auto json = model::find_json(text)) read_as_json(*json, static_cast<int>(bytes.size() % kMinutesPerDay));
  const auto summary = dialogue::read_summary(Town(), "", {}, {.text = text});
  require(is_valid_utf8(summary.value_or("")), "a summary is text");
  const dialogue::ReplyRules rules{.names = {"Ada", "Sam"}, .max_characters = 80, .stale = {"Good day."}};
  const auto line = dialogue::read_reply(text, rules, bytes.size() % 2 == 0);
  require(!line || (is_valid_utf8(line->say) && count_characters(line->say) <= rules.max_characters),
          "a line is text within its limit");
  dialogue::ReplyStream stream(rules);
  for (std::size_t count = 1; count < 200; count += 13) (void)stream.next(first_characters(text, count));
  require(is_valid_utf8(stream.shown()), "deltas are text");
}

}  // namespace world_npc::fuzz
