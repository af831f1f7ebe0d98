#include "planner/fallback.h"

#include <algorithm>

#include "base/random.h"
#include "planner/day_edit.h"
#include "planner/goals.h"

namespace world_npc::planner {
namespace {

using language::Text;

constexpr int kHour = 60;
constexpr int kShortestOuting = 20;
constexpr std::size_t kPlacesTried = 8;

bool is_ordinary(const RoutineEntry& entry) { return entry.when.empty(); }

// What the routine leaves out is spent at home: asleep at night, unless the routine itself says when to sleep.
Day day_from_routine(const Town& town, const Npc& npc, Date date, Random& habits) {
  int wakes = 6 * kHour + 10 * habits.between(0, 6);
  int sleeps = 22 * kHour + 10 * habits.between(0, 6);
  bool sleeps_by_routine = false;
  for (const RoutineEntry& entry : npc.routine) {
    if (!is_ordinary(entry)) continue;
    for (const Stretch time : entry.stretches_on(weekday(date))) {
      if (time.empty()) continue;
      if (entry.activity.kind == ActivityKind::sleep) {
        sleeps_by_routine |= time.end - time.start >= 3 * kHour;
      } else if (time.start >= 3 * kHour) {
        wakes = std::min(wakes, time.start - 30);
      }
    }
  }
  Day day = sleeps_by_routine ? day_at_home(town, npc, 0, kMinutesPerDay) : day_at_home(town, npc, wakes, sleeps);
  for (const RoutineEntry& entry : npc.routine) {
    if (is_ordinary(entry)) paint_entry(day, entry, date);
  }
  return day;
}

// Fills a day from morning to night. `habits` are the same on every date, and `whims` differ.
class DayMaker {
 public:
  DayMaker(const Town& town, const Npc& npc, Random& habits, Random& whims)
      : town_(town), npc_(npc), strings_(town.strings), habits_(habits), whims_(whims) {}

  Day make(Date date) {
    const int early_or_late = 10 * habits_.between(-6, 6);
    const bool day_off = weekday(date) == habits_.between(5, 6);
    const std::optional<LocationId> work = npc_.work ? npc_.work : usual_workplace();
    const int sleeps = std::min(22 * kHour + 30 + early_or_late + 5 * whims_.between(-3, 5), 23 * kHour + 50);
    day_.reserve(12);

    at_home(7 * kHour + early_or_late + (day_off ? 45 : 0) + 5 * whims_.between(-3, 3), ActivityKind::sleep,
            strings_[Text::title_sleep]);
    meal(now_ + 5 * whims_.between(6, 10), strings_[Text::title_breakfast], 0.2);
    const bool works = work && (!day_off || npc_.stationary);
    const int lunch = 12 * kHour + 5 * whims_.between(-3, 9);
    works ? shift(*work, lunch, Text::title_morning_work) : outing(Use::leisure, lunch);
    meal(now_ + 5 * whims_.between(8, 12), strings_[Text::title_lunch], 0.75);
    const int afternoon_ends = 17 * kHour + 5 * whims_.between(-9, 6);
    works ? shift(*work, afternoon_ends, Text::title_afternoon_work) : outing(Use::social, afternoon_ends);
    outing(Use::leisure, 18 * kHour + 15 + 5 * whims_.between(0, 9));
    meal(now_ + 5 * whims_.between(9, 13), strings_[Text::title_dinner], 0.4);
    if (whims_.chance(0.75)) outing(Use::social, std::min(now_ + 5 * whims_.between(12, 24), sleeps - 20));
    at_home(sleeps, ActivityKind::rest, pick(Text::title_evening));
    at_home(kMinutesPerDay, ActivityKind::sleep, strings_[Text::title_sleep]);

    if (work && works) cover_night_hours(*work);
    if (!npc_.stationary) get_out_once();
    join_repeats(day_);
    return std::move(day_);
  }

 private:
  [[nodiscard]] const std::vector<LocationId>& places_for(Use use) const {
    return town_.range_of(npc_).places_for[index(use)];
  }

  const Label& pick(Text key) { return whims_.pick(strings_.choices(key)); }

  std::optional<LocationId> usual_workplace() {
    if (!npc_.has_job) return std::nullopt;
    if (npc_.stationary) return npc_.home;
    const auto& places = places_for(Use::work);
    return places.empty() ? std::nullopt : std::optional(habits_.pick(places));
  }

  // The longest part of `wanted` for which the place is open.
  [[nodiscard]] Stretch open_part(LocationId place, Stretch wanted) const {
    const OpeningHours hours = town_.location(place).hours;
    if (place == npc_.home || hours.covers(wanted)) return wanted;
    if (hours.opens < hours.closes) return overlap(wanted, {hours.opens, hours.closes});
    const Stretch early = overlap(wanted, {0, hours.closes});
    const Stretch late = overlap(wanted, {hours.opens, kMinutesPerDay});
    return early.end - early.start > late.end - late.start ? early : late;
  }

  static bool is_worth_going(Stretch time) { return time.end - time.start >= kShortestOuting; }

  void add(int until, LocationId place, ActivityKind kind, const Label& title) {
    if (until <= now_) return;
    day_.push_back({{now_, until}, place, kind, title});
    now_ = until;
  }

  void at_home(int until, ActivityKind kind, const Label& title) { add(until, npc_.home, kind, title); }

  bool visit(LocationId place, int until, ActivityKind kind, const Label& title) {
    const Stretch time = open_part(place, {now_, until});
    if (!is_worth_going(time)) return false;
    at_home(time.start, ActivityKind::rest, strings_[Text::title_at_home]);
    add(time.end, place, kind, title);
    at_home(until, ActivityKind::rest, strings_[Text::title_at_home]);
    return true;
  }

  bool visit_any(const std::vector<LocationId>& places, int until, ActivityKind kind, const Label& title) {
    if (npc_.stationary || places.empty()) return false;
    const std::size_t first = whims_.below(places.size());
    for (std::size_t i = 0; i < std::min(places.size(), kPlacesTried); ++i) {
      if (visit(places[(first + i) % places.size()], until, kind, title)) return true;
    }
    return false;
  }

  void meal(int until, const Label& title, double chance_of_eating_out) {
    if (whims_.chance(chance_of_eating_out) && visit_any(places_for(Use::food), until, ActivityKind::eat, title))
      return;
    at_home(until, ActivityKind::eat, title);
  }

  void shift(LocationId work, int until, Text titles) {
    if (!visit(work, until, ActivityKind::work, pick(titles))) outing(Use::leisure, until);
  }

  void outing(Use use, int until) {
    const bool social = use == Use::social;
    const ActivityKind kind = social ? ActivityKind::social : ActivityKind::leisure;
    const Label& title = pick(social ? Text::title_company : Text::title_pastime);
    if (npc_.stationary) return at_home(until, kind, title);
    if (visit_any(places_for(use), until, kind, title)) return;
    if (visit_any(places_for(social ? Use::leisure : Use::social), until, kind, title)) return;
    at_home(until, ActivityKind::rest, strings_[Text::title_at_home]);
  }

  // A workplace that opens only outside the usual shifts, such as a tavern, is worked when it is open.
  void cover_night_hours(LocationId work) {
    if (std::ranges::any_of(day_, [](const Activity& a) { return a.kind == ActivityKind::work; })) return;
    paint(day_, {open_part(work, {}), work, ActivityKind::work, strings_[Text::title_work]});
  }

  // In a town whose places have no tags, people still go somewhere.
  void get_out_once() {
    if (std::ranges::any_of(day_, [&](const Activity& a) { return a.location != npc_.home; })) return;
    std::vector<LocationId> places = town_.range_of(npc_).places;
    if (npc_.work) places.push_back(*npc_.work);
    std::erase(places, npc_.home);
    const std::size_t first = places.empty() ? 0 : whims_.below(places.size());
    for (const Stretch wanted : {Stretch{14 * kHour, 16 * kHour}, Stretch{8 * kHour, 21 * kHour}, Stretch{}}) {
      for (std::size_t i = 0; i < places.size(); ++i) {
        const LocationId place = places[(first + i) % places.size()];
        const Stretch open = open_part(place, wanted);
        if (open.empty()) continue;
        return paint(day_, {overlap(open, {open.start, open.start + 2 * kHour}), place, ActivityKind::leisure,
                            pick(Text::title_pastime)});
      }
    }
  }

  const Town& town_;
  const Npc& npc_;
  const language::Strings& strings_;
  Random& habits_;
  Random& whims_;
  Day day_;
  int now_ = 0;
};

Day day_alone(const Town& town, const Npc& npc, Date date, std::uint64_t seed) {
  if (npc.is_placed()) return {};
  Random habits{mix(seed, npc.id_hash)};
  Random whims{mix(habits.next(), static_cast<std::uint64_t>(date))};
  return npc.has_routine() ? day_from_routine(town, npc, date, habits) : DayMaker(town, npc, habits, whims).make(date);
}

}  // namespace

Day day_at_home(const Town& town, const Npc& npc, int wakes, int sleeps) {
  const language::Strings& strings = town.strings;
  Day day;
  day.reserve(4 + npc.routine.size());
  if (wakes > 0) day.push_back({{0, wakes}, npc.home, ActivityKind::sleep, strings[Text::title_sleep]});
  if (wakes < sleeps) day.push_back({{wakes, sleeps}, npc.home, ActivityKind::rest, strings[Text::title_at_home]});
  if (sleeps < kMinutesPerDay)
    day.push_back({{sleeps, kMinutesPerDay}, npc.home, ActivityKind::sleep, strings[Text::title_sleep]});
  return day;
}

void paint_entry(Day& day, const RoutineEntry& entry, Date date, Stretch time) {
  for (const Stretch part : entry.stretches_on(weekday(date))) {
    if (!part.empty()) paint(day, during(entry.activity, overlap(part, time)));
  }
}

Plan fallback_plan(const Town& town, const Npc& npc, Date date, std::uint64_t seed, const Company& company) {
  const auto day_of = [&](const Npc& whose) { return day_alone(town, whose, date, seed); };
  Day day = day_of(npc);
  Random whims{mix(seed ^ npc.id_hash, static_cast<std::uint64_t>(date))};
  const std::optional<Visit> visit = seek_company(day, town, npc, date, company, std::cref(day_of), whims);
  stay_out(day, town, npc);
  Label goal = goal_of(day, town, npc, visit, whims);
  day.shrink_to_fit();
  return {.date = date, .goal = std::move(goal), .activities = std::move(day)};
}

}  // namespace world_npc::planner
