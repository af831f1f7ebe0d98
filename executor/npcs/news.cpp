#include "executor/npcs/news.h"

#include <algorithm>

#include "language/stems.h"

// language::Phrases would need an index of every name in the town, built while the world waits. This looks for one
// name at a time, by the same rule.
namespace world_npc::executor {
namespace {

// A first name that more NPCs share is a rank or a common word, or at least singles no one out.
constexpr std::size_t kMostWithOneFirstName = 3;

}  // namespace

News::News(std::shared_ptr<const Town> town, const Notice& notice)
    : town_(std::move(town)), tags_(notice.tags), text_(words_of(notice.text)) {
  for (const std::string& id : notice.closes) {
    if (const auto place = town_->location_ids.find(id)) touched_places_[*place] = true;
  }
}

News::Words News::words_of(std::string_view text) const {
  Words words;
  for (const language::Word& word : language::small_words(text, town_->language))
    words.push_back(language::forms_of(word, town_->language));
  return words;
}

bool News::text_has(const Words& name) const {
  const auto share_a_form = [](const auto& a, const auto& b) { return std::ranges::find_first_of(a, b) != a.end(); };
  return !std::ranges::search(text_, name, share_a_form).empty();
}

bool News::touches(LocationId place) {
  const auto [entry, is_new] = touched_places_.try_emplace(place);
  if (is_new)
    entry->second = text_has(words_of(language::without_article(town_->location(place).name, town_->language)));
  return entry->second;
}

bool News::is_named(NpcId npc) {
  const std::string_view name = language::without_article(town_->npc(npc).name, town_->language);
  const std::string_view first_name = name.substr(0, name.find(' '));
  if (!text_has(words_of(first_name))) return false;
  const bool in_full = text_has(words_of(name));
  Namesakes& namesakes = by_first_name_[std::string(first_name)];
  namesakes.npcs.push_back(npc);
  namesakes.one_is_named_in_full |= in_full;
  return in_full;
}

bool News::concerns(NpcId npc, const Plan& plan, int minute) {
  if (index(npc) >= town_->npcs.size()) return false;  // Its first plan has taken the notice in.
  const Npc& who = town_->npc(npc);
  const auto is_ahead = [&](Stretch time) { return !time.empty() && time.end > minute; };
  const auto is_switched_on = [&](const RoutineEntry& entry) {
    return std::ranges::count(tags_, entry.when.view()) > 0 &&
           std::ranges::any_of(entry.stretches_on(weekday(plan.date)), is_ahead);
  };
  const auto is_touched = [&](const Activity& activity) {
    return is_ahead(activity.time) && touches(activity.location);
  };
  return is_named(npc) || std::ranges::any_of(who.routine, is_switched_on) ||
         std::ranges::any_of(plan.activities, is_touched);
}

std::vector<NpcId> News::called_by_first_name() const {
  std::vector<NpcId> called;
  for (const auto& [name, namesakes] : by_first_name_) {
    if (!namesakes.one_is_named_in_full && namesakes.npcs.size() <= kMostWithOneFirstName)
      called.insert(called.end(), namesakes.npcs.begin(), namesakes.npcs.end());
  }
  return called;
}

}  // namespace world_npc::executor
