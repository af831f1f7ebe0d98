#include "executor/npcs/outlooks.h"

#include <algorithm>

#include "base/text.h"
#include "town/counts.h"

namespace world_npc::executor {
namespace {

using society::Belief;
using society::Story;

constexpr int kDaysLookedAhead = 3;  // For the calendar's events.
constexpr std::size_t kMostOccasions = 3;
constexpr std::size_t kMostGuestsShown = 1000;
constexpr std::size_t kMostGatheringsShown = 64;

Knowing knowing(NpcId npc, const Belief& belief, const Story& story) {
  return {{npc, belief.teller, belief.was_seen(), story.happening}, belief.at};
}

}  // namespace

Rumor Outlooks::rumor(const Belief& belief, const Story& story, std::string_view user_id) {
  const Happening& happening = *story.happening;
  Rumor::About about = Rumor::About::no_resident;
  if (!happening.about.empty()) about = happening.about == user_id ? Rumor::About::them : Rumor::About::another;
  return {story.text,        about,
          belief.was_seen(), belief.teller,
          happening.spreads, about == Rumor::About::them ? belief.liking(story) : 0,
          story.since};
}

Absence Outlooks::absence(NpcId npc, std::string_view id, CalendarTime start, CalendarTime end) const {
  const Date date = std::clamp(context_.today(), start.date(), CalendarTime{end.ms - 1}.date());
  const std::vector<planner::Attendance> known = schedules_.attendance(npc, date);
  const auto gathering = std::ranges::find(known, id, &planner::Attendance::id);
  if (gathering == known.end()) return Absence::not_heard;
  if (gathering->absence != Absence::none || end <= context_.time()) return gathering->absence;
  if (!motion_.body(npc).present) return Absence::away;
  return start <= context_.time() && errands_.find(npc) != nullptr ? Absence::errand : Absence::none;
}

template <class MayShow>
Outlook Outlooks::outlook(NpcId npc, std::string_view user_id, const MayShow& may_show) const {
  const CalendarTime now = context_.time();
  std::vector<std::pair<double, Rumor>> rumors;
  std::vector<std::pair<std::string_view, Occasion>> occasions;
  society_.for_each_known(npc, now, [&](const Belief& belief, const Story& story) {
    const Happening& happening = *story.happening;
    if (!may_show(happening)) return;
    rumors.emplace_back(belief.strength(story, now) * happening.importance, rumor(belief, story, user_id));
    if (story.venue != kNo<LocationId> && happening.invites->end > now)
      occasions.emplace_back(happening.id,
                             Occasion{happening.text, story.venue, happening.invites->start, happening.invites->end});
  });
  Outlook outlook{gatherings_.year().at(now.date())};
  std::ranges::stable_sort(rumors, std::greater{}, [](const auto& entry) { return entry.first; });
  for (auto& entry : rumors) outlook.rumors.push_back(std::move(entry.second));
  if (!context_.options.has_model) return outlook;

  for (const CalendarEvent& event : context_.town().events) {
    for (Date date = now.date() - 1; date <= now.date() + kDaysLookedAhead; date = date + 1) {
      if (event.ends(date) > now && gatherings_.year().begins_on(event, date))
        occasions.emplace_back(
            event.id, Occasion{event.text, event.location, CalendarTime::at(date, event.time.start), event.ends(date)});
    }
  }
  std::ranges::stable_sort(occasions, {}, [](const auto& entry) { return entry.second.start; });
  occasions.resize(std::min(occasions.size(), kMostOccasions));
  for (auto& [id, occasion] : occasions) {
    occasion.attends = absence(npc, id, occasion.start, occasion.end) == Absence::none;
    outlook.occasions.push_back(std::move(occasion));
  }
  for (const society::Tie& tie : society_.person(npc).ties) {
    if (!tie.is_authored) outlook.acquaintances.push_back({.to = tie.to, .liking = tie.liking()});
  }
  std::ranges::stable_sort(outlook.acquaintances, std::greater{}, &Relation::liking);
  return outlook;
}

Outlook Outlooks::for_resident(NpcId npc, std::string_view user_id) const {
  return outlook(npc, user_id,
                 [&](const Happening& each) { return each.spreads || each.about.empty() || each.about == user_id; });
}

Outlook Outlooks::for_everyone(NpcId npc) const {
  return outlook(npc, "", [](const Happening& each) { return each.spreads && each.about.empty(); });
}

bool Outlooks::has_news(NpcId npc, WorldTime since) const {
  bool has_learned = false;
  society_.for_each_known(npc, context_.time(), [&](const Belief& belief, const Story& story) {
    has_learned |= belief.at > since && story.happening->about.empty();
  });
  return has_learned || !notices_.texts(context_.town().npc(npc)).empty() ||
         !gatherings_.known_to(npc, context_.today()).empty();
}

conditions::Flags Outlooks::world_flags() const {
  return read_counts(context_.records.read(kind::kWorldFlags, kWorldKey));
}

conditions::Facts Outlooks::facts(NpcId npc, ActivityKind doing) const {
  const Npc& who = context_.town().npc(npc);
  conditions::Facts facts{.npc_name = who.name,
                          .time = context_.calendar().reading(context_.now()),
                          .activity = doing,
                          .notice_tags = notices_.tags(who),
                          .world_flags = world_flags()};
  if (const Season* season = gatherings_.year().at(context_.today()).season) facts.season = season->id;
  for (const CalendarEvent& event : context_.town().events) facts.known.push_back(ascii_lower(event.id));
  society_.for_each_known(npc, context_.time(), [&](const Belief&, const Story& story) {
    facts.known.push_back(ascii_lower(story.happening->id));
  });
  return facts;
}

MindView Outlooks::mind(NpcId npc) const {
  MindView view;
  for (const society::Tie& tie : society_.person(npc).ties) view.ties.push_back({tie.to, tie.liking(), tie.meetings});
  society_.for_each_known(npc, context_.time(), [&](const Belief& belief, const Story& story) {
    view.knows.push_back(knowing(npc, belief, story));
  });
  const CalendarTime dawn = CalendarTime::at(context_.today(), 0);
  const auto add = [&](const std::string& id, CalendarTime start, CalendarTime end) {
    if (end > dawn && view.gatherings.size() < kMostGatheringsShown)
      view.gatherings.push_back({npc, id, absence(npc, id, start, end)});
  };
  for (const CalendarEvent& event : context_.town().events) {
    for (const Date date : {context_.today() - 1, context_.today()}) {
      if (gatherings_.year().begins_on(event, date))
        add(event.id, CalendarTime::at(date, event.time.start), event.ends(date));
    }
  }
  for (const Story& story : society_.stories()) {
    if (story.venue != kNo<LocationId>)
      add(story.happening->id, story.happening->invites->start, story.happening->invites->end);
  }
  return view;
}

HappeningView Outlooks::view(const Story& story) const {
  const Happening& happening = *story.happening;
  HappeningView view{story.happening};
  for (std::size_t position = 0; position < context_.town().npcs.size(); ++position) {
    const auto npc = id_at<NpcId>(position);
    if (const Belief* belief = society_.belief(npc, story, context_.time()))
      view.knowers.push_back(knowing(npc, *belief, story));
  }
  std::ranges::stable_sort(view.knowers, {},
                           [](const Knowing& each) { return std::pair(each.at, !each.how.was_seen); });
  for (const Knowing& knower : view.knowers) {
    if (!happening.invites || view.guests.size() == kMostGuestsShown) break;
    const NpcId npc = knower.how.npc;
    view.guests.push_back({npc, happening.id,
                           story.venue == kNo<LocationId>
                               ? Absence::cannot_reach
                               : absence(npc, happening.id, happening.invites->start, happening.invites->end)});
  }
  return view;
}

}  // namespace world_npc::executor
