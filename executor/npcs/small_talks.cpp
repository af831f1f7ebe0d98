#include "executor/npcs/small_talks.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/random.h"
#include "base/text.h"
#include "dialogue/small_talk.h"
#include "language/placeholders.h"

namespace world_npc::executor {
namespace {

using language::Subject;

constexpr int kLeastLikingToMention = 20;

// Only such lines are given to two who dislike each other.
bool is_for_a_relation(const LineRule& rule) {
  return rule.npcs || !rule.kind.empty() ||
         (rule.when && std::ranges::count(rule.when->steps, conditions::Step::Op::liking, &conditions::Step::op) > 0);
}

}  // namespace

TimedLines timed(Source source, const std::vector<Line>& lines, WorldTime limit_ms) {
  TimedLines spoken{source};
  for (const Line& line : lines) {
    if (spoken.duration_ms > limit_ms) break;
    spoken.lines.push_back(line);
    spoken.delays_ms.push_back(spoken.duration_ms);
    spoken.duration_ms += dialogue::reading_time_ms(line.text);
  }
  return spoken;
}

// One meeting. What is dear to find out is found when an exchange first asks for it.
struct SmallTalks::Scene {
  std::array<NpcId, 2> npcs{};
  LocationId place{};
  Mentions mentions;
  std::array<std::unique_ptr<conditions::Facts>, 2> facts;
};

SmallTalks::SmallTalks(const WorldContext& context, const society::Society& society, const Schedules& schedules,
                       const Motion& motion, const Outlooks& outlooks)
    : context_(context), society_(society), schedules_(schedules), motion_(motion), outlooks_(outlooks) {
  for (const SmallTalk& talk : context.town().unedited().small_talk) add(authored_, talk.lines, &talk.rule);
  for (std::size_t subject = 0; subject < built_in_.size(); ++subject) {
    for (const auto& lines : context.town().strings.small_talk(id_at<Subject>(subject)))
      add(built_in_[subject], lines, nullptr);
  }
}

void SmallTalks::add(Pool& pool, const std::vector<std::string>& lines, const LineRule* rule) {
  TimedLines spoken = timed(Source::fallback, dialogue::lines_of(lines));
  spoken.is_filled_in = false;
  longest_ms_ = std::max<WorldTime>(longest_ms_, spoken.delays_ms.back());
  Exchange exchange{
      .rule = rule, .specificity = rule != nullptr ? rule->specificity() : 0, .number = static_cast<int>(pool.size())};
  for (const auto& [speaker, text] : spoken.lines) {
    exchange.earlier[speaker] |= language::mentions(text, "{earlier}");
    exchange.next[speaker] |= language::mentions(text, "{next}");
    exchange.friends[speaker] |= language::mentions(text, "{friend}");
  }
  exchange.spoken = std::make_shared<const TimedLines>(std::move(spoken));
  // At a drawn place among its equals, so that each start has another order.
  const auto equals = std::ranges::equal_range(pool, exchange.specificity, std::greater{}, &Exchange::specificity);
  Random draw{mix(context_.options.seed, static_cast<std::uint64_t>(context_.now())), pool.size()};
  pool.insert(equals.begin() + static_cast<std::ptrdiff_t>(draw.below(equals.size() + 1)), std::move(exchange));
}

bool SmallTalks::is_between(const LineRule& rule, NpcId first, NpcId second) const {
  if (rule.npcs) return *rule.npcs == std::array{first, second};
  return std::ranges::any_of(context_.town().npc(first).mind().relations, [&](const Relation& relation) {
    return relation.to == second && !rule.kind.empty() && equals_ignoring_case(relation.kind, rule.kind);
  });
}

bool SmallTalks::has_lines_between(NpcId one, NpcId other) const {
  return std::ranges::any_of(authored_, [&](const Exchange& exchange) {
    return is_between(*exchange.rule, one, other) || is_between(*exchange.rule, other, one);
  });
}

LocationId SmallTalks::outing(NpcId npc, int step, LocationId here) const {
  const Day& day = schedules_.plan(npc)->activities;
  const std::ptrdiff_t position = &schedules_.activity(npc) - day.data() + step;
  if (position < 0 || position >= std::ssize(day)) return kNo<LocationId>;
  const LocationId place = day[static_cast<std::size_t>(position)].location;
  return place != here && place != context_.town().npc(npc).home ? place : kNo<LocationId>;
}

NpcId SmallTalks::absent_friend(NpcId npc, LocationId here) const {
  Random whim{mix(context_.options.seed, context_.town().npc(npc).id_hash), static_cast<std::uint64_t>(context_.now())};
  NpcId chosen = kNo<NpcId>;
  std::uint64_t liked = 0;
  for (const society::Tie& tie : society_.person(npc).ties) {
    const Motion::Body& theirs = motion_.body(tie.to);
    if (tie.liking() >= kLeastLikingToMention && theirs.present && theirs.destination != here &&
        whim.below(++liked) == 0)
      chosen = tie.to;
  }
  return chosen;
}

bool SmallTalks::fits(const Exchange& exchange, Scene& scene, std::size_t first) const {
  const NpcId speaker = scene.npcs[first];
  const NpcId listener = scene.npcs[1 - first];
  if (const LineRule* rule = exchange.rule) {
    if (rule->at.value_or(scene.place) != scene.place) return false;
    if ((rule->npcs || !rule->kind.empty()) && !is_between(*rule, speaker, listener)) return false;
    if (rule->when && !scene.facts[first]) {
      scene.facts[first] = std::make_unique<conditions::Facts>(
          outlooks_.facts(speaker, motion_.body(speaker).action.as<Perform>()->kind));
      scene.facts[first]->liking = society_.liking(speaker, listener);
    }
    if (rule->when && !conditions::Reading(*scene.facts[first]).allows(rule->when)) return false;
  }
  for (std::size_t turn = 0; turn < scene.npcs.size(); ++turn) {
    const std::size_t who = (first + turn) % 2;
    const NpcId npc = scene.npcs[who];
    Mentions& found = scene.mentions;
    if (exchange.earlier[turn]) found.earlier[who] = outing(npc, -1, scene.place);
    if (exchange.next[turn]) found.next[who] = outing(npc, 1, scene.place);
    if (exchange.friends[turn]) found.friends[who] = absent_friend(npc, scene.place);
    if ((exchange.earlier[turn] && found.earlier[who] == kNo<LocationId>) ||
        (exchange.next[turn] && found.next[who] == kNo<LocationId>) ||
        (exchange.friends[turn] && found.friends[who] == kNo<NpcId>))
      return false;
  }
  return true;
}

// A pool is kept with the most specific first, and among those the longest unused.
std::optional<Conversation> SmallTalks::take(Pool& pool, Scene& scene, bool is_curt) {
  for (auto exchange = pool.begin(); exchange != pool.end(); ++exchange) {
    if (is_curt && !is_for_a_relation(*exchange->rule)) continue;
    const bool second_begins = !fits(*exchange, scene, 0);
    if (second_begins && !fits(*exchange, scene, 1)) continue;
    Conversation talk{scene.npcs, scene.place, scene.mentions, exchange->spoken};
    if (second_begins) {
      std::ranges::reverse(talk.npcs);
      std::ranges::reverse(talk.mentions.earlier);
      std::ranges::reverse(talk.mentions.next);
      std::ranges::reverse(talk.mentions.friends);
    }
    std::rotate(exchange, exchange + 1, std::find_if(exchange, pool.end(), [&](const Exchange& later) {
                  return later.specificity < exchange->specificity;
                }));
    return talk;
  }
  return std::nullopt;
}

Conversation SmallTalks::choose(std::array<NpcId, 2> npcs, LocationId place) {
  Scene scene{npcs, place};
  const bool is_curt = std::min(society_.liking(npcs[0], npcs[1]), society_.liking(npcs[1], npcs[0])) <= kCurtLiking;
  auto talk = take(authored_, scene, is_curt);
  if (talk) return std::move(*talk);
  const auto kind_of = [&](NpcId npc) { return motion_.body(npc).action.as<Perform>()->kind; };
  const ActivityKind shared = kind_of(npcs[0]) == kind_of(npcs[1]) ? kind_of(npcs[0]) : ActivityKind::social;
  Subject subject =
      shared == ActivityKind::work ? Subject::work : (shared == ActivityKind::eat ? Subject::eat : Subject::other);
  if (is_curt) subject = Subject::curt;
  // language::Strings sees to it that one always fits.
  return take(built_in(subject), scene, false).value();
}

Conversation SmallTalks::tell(std::array<NpcId, 2> npcs, LocationId place, const society::Story& story) {
  const Rumor told = Outlooks::rumor(*society_.belief(npcs[0], story, context_.time()), story, "");
  Subject subject = told.teller == kNo<NpcId> ? Subject::saw : Subject::heard;
  if (story.happening->invites && story.happening->invites->end > context_.time()) subject = Subject::invitation;
  Scene scene{npcs, place};
  Conversation talk = take(built_in(subject), scene, false).value();
  std::vector<Line> lines = talk.spoken->lines;
  for (Line& line : lines) line.text = dialogue::fill_small_talk(line, context_.town(), npcs, place, {}, &told);
  talk.spoken = std::make_shared<const TimedLines>(timed(Source::fallback, lines));
  return talk;
}

void SmallTalks::carry_over(const SmallTalks& before) {
  JsonWriter out;
  before.write_checkpoint(out);
  resume(Json::parse(out.take()).value());
}

void SmallTalks::write_checkpoint(JsonWriter& out) const {
  const auto write = [&](const Pool& pool) { out.array(pool | std::views::transform(&Exchange::number)); };
  out.begin_array();
  write(authored_);
  for (const Pool& pool : built_in_) write(pool);
  out.end_array();
}

void SmallTalks::resume(const Json& checkpoint) {
  const auto put_in_order = [](Pool& pool, const Json& numbers) {
    std::map<std::int64_t, std::size_t> places;
    for (const Json& number : numbers) places.emplace(number.integer(), places.size());
    std::ranges::stable_sort(pool, {},
                             [&](const Exchange& each) { return std::pair(-each.specificity, places[each.number]); });
  };
  put_in_order(authored_, checkpoint.at(0));
  for (std::size_t i = 0; i < built_in_.size(); ++i) put_in_order(built_in_[i], checkpoint.at(i + 1));
}

}  // namespace world_npc::executor
