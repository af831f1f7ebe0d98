#include "executor/npcs/encounters.h"

#include <algorithm>
#include <utility>

#include "base/prefetch.h"
#include "base/random.h"
#include "executor/core/by_npc.h"
#include "society/gossip.h"

namespace world_npc::executor {
namespace {

// Past this many, further encounters take stock lines: by their turn, the speakers would have gone.
constexpr std::size_t kMaxPending = 64;
// On the calendar: how long after a talk one will greet a newcomer, and how long before one tells or hears news.
constexpr int kRestMinutes = 90, kRestBeforeNewsMinutes = 10;
// One who has been silent for this long does not wait for the other to have rested.
constexpr int kLonelyMinutes = 16 * 60;

std::int32_t minutes_in(CalendarTime time) { return static_cast<std::int32_t>(time.ms / kMsPerMinute); }

}  // namespace

Encounters::Table::Table(const Town& town) : talkers(one_for_each_npc<Talker>(town)), circles(town.locations.size()) {}

Encounters::Encounters(WorldContext& context, Table& table, society::Society& society, SocietyStore& store,
                       const Schedules& schedules, const Motion& motion, const Residents& residents, const Holds& holds,
                       const Notices& notices, const Gatherings& gatherings, Happenings& happenings,
                       Recollections& recollections, SmallTalks& small_talks)
    : context_(context),
      society_(society),
      store_(store),
      schedules_(schedules),
      motion_(motion),
      residents_(residents),
      holds_(holds),
      notices_(notices),
      gatherings_(gatherings),
      happenings_(happenings),
      recollections_(recollections),
      small_talks_(small_talks),
      talkers_(table.talkers),
      circles_(table.circles) {}

const Perform* Encounters::sociable(NpcId npc, WorldTime for_ms) const {
  const Motion::Body& body = motion_.body(npc);
  const auto* perform = body.action.as<Perform>();
  const bool is_free = body.present && body.action.errand == 0 && body.action.ends_at - context_.now() > for_ms;
  const bool is_awake =
      perform != nullptr && perform->kind != ActivityKind::sleep && perform->kind != ActivityKind::talk;
  return is_free && is_awake && perform->location != kNo<LocationId> && !holds_.is_held(npc) ? perform : nullptr;
}

bool Encounters::is_at(NpcId npc, LocationId place, WorldTime for_ms) const {
  const Perform* perform = sociable(npc, for_ms);
  return perform != nullptr && perform->location == place;
}

void Encounters::settled(NpcId npc, bool is_shown) {
  if (!context_.options.social_enabled) return;
  talkers_[index(npc)].activity = CalendarTime::at(context_.today(), schedules_.activity(npc).time.start);
  is_shown ? offer(npc) : context_.timers.set(Alarm::encounter, npc, context_.now());
}

void Encounters::prefetch_place(NpcId npc, LocationId place) const {
  prefetch(&talkers_[index(npc)], sizeof(Talker));
  prefetch(&circles_[index(place)]);
  prefetch(&society_.person(npc));
}

// Its partner is most often the last to have come, if that one is still waiting.
void Encounters::prefetch_company(NpcId npc, LocationId place) const {
  if (const LocationId left = talkers_[index(npc)].place; left != kNo<LocationId>) prefetch(&circles_[index(left)]);
  const Member& last = circles_[index(place)].front();
  if (last.npc == kNo<NpcId> || last.spoke_minute != INT32_MIN) return;
  prefetch(society_.person(npc).ties.data(), 128);
  prefetch(&talkers_[index(last.npc)], sizeof(Talker));
  prefetch(&society_.person(last.npc));
  prefetch(&motion_.body(last.npc), 128);
  prefetch(&context_.town().npc(last.npc));
}

void Encounters::prefetch_partner(LocationId place) const {
  const Member& last = circles_[index(place)].front();
  if (last.npc != kNo<NpcId> && last.spoke_minute == INT32_MIN) prefetch(society_.person(last.npc).ties.data(), 128);
}

// With no place, it only leaves the one that it was in.
void Encounters::move_to_circle(NpcId npc, LocationId place) {
  Talker& talker = talkers_[index(npc)];
  if (const LocationId left = std::exchange(talker.place, place); left != kNo<LocationId>) {
    Circle& circle = circles_[index(left)];
    std::fill(std::ranges::remove(circle, npc, &Member::npc).begin(), circle.end(), Member());
  }
  if (place == kNo<LocationId>) return;
  Circle& circle = circles_[index(place)];
  std::shift_right(circle.begin(), circle.end(), 1);
  circle.front() = {npc, talker.is_due() ? INT32_MIN : minutes_in(talker.spoke_at)};
}

void Encounters::note_talk(NpcId npc, WorldTime free_at) {
  Talker& talker = talkers_[index(npc)];
  talker.spoke_at = context_.time();
  talker.free_at = free_at;
  if (talker.place == kNo<LocationId>) return;
  for (Member& member : circles_[index(talker.place)]) {
    if (member.npc == npc) member.spoke_minute = minutes_in(talker.spoke_at);
  }
}

std::optional<Encounters::Pairing> Encounters::best_pairing(NpcId npc, LocationId place) const {
  const Talker& own = talkers_[index(npc)];
  const std::int32_t minute = minutes_in(context_.time());
  const std::int64_t silent_minutes = (context_.time().ms - own.spoke_at.ms) / kMsPerMinute;
  const bool may_have_news = !society_.stories().empty() && (own.is_due() || silent_minutes >= kRestBeforeNewsMinutes);
  if (!own.is_due() && !may_have_news) return std::nullopt;
  std::optional<Pairing> greeting;
  std::pair<bool, int> best_rank;
  Pairing gossip;
  double chance = 0;
  for (const auto [other, spoke_minute] : circles_[index(place)]) {
    if (other == kNo<NpcId> || other == npc || spoke_minute > minute - kRestBeforeNewsMinutes) continue;
    const bool is_due = spoke_minute == INT32_MIN;
    const bool greets = own.is_due() && (spoke_minute <= minute - kRestMinutes || silent_minutes >= kLonelyMinutes) &&
                        (is_due || !best_rank.first);
    if ((!greets && !may_have_news) || talkers_[index(other)].free_at > context_.now()) continue;
    const auto telling =
        may_have_news ? society::likeliest_telling(society_, npc, other, context_.time()) : society::Telling();
    if ((!greets && telling.chance <= chance) || !is_at(other, place, small_talks_.longest_ms())) continue;
    const int liking = std::min(society_.liking(npc, other), society_.liking(other, npc));
    if (liking <= kEnemyLiking && !small_talks_.has_lines_between(npc, other)) continue;
    if (telling.chance > chance) gossip = {{telling.teller, telling.teller == npc ? other : npc}, place, telling.story};
    chance = std::max(chance, telling.chance);
    if (const std::pair rank(is_due, liking); greets && (!greeting || rank > best_rank)) {
      greeting = {{npc, other}, place};
      best_rank = rank;
    }
  }
  // One draw, however large the crowd.
  Random whim{mix(context_.options.seed, context_.town().npc(npc).id_hash), static_cast<std::uint64_t>(context_.now())};
  return whim.chance(chance) ? gossip : greeting;
}

bool Encounters::has_seen_news_since_talking(NpcId npc) const {
  bool has = false;
  society_.for_each_known(npc, context_.time(), [&](const society::Belief& belief, const society::Story& story) {
    has |= belief.was_seen() && story.happening->spreads && story.since >= talkers_[index(npc)].spoke_at;
  });
  return has;
}

void Encounters::offer(NpcId npc) {
  if (!context_.options.social_enabled) return;
  const Perform* perform = sociable(npc, small_talks_.longest_ms());
  move_to_circle(npc, perform != nullptr ? perform->location : kNo<LocationId>);
  if (perform == nullptr) return;
  const Talker& talker = talkers_[index(npc)];
  if (talker.free_at <= context_.now()) {
    if (const auto pair = best_pairing(npc, talker.place)) return begin(*pair);
  }
  if (!talker.is_due() && !has_seen_news_since_talking(npc)) return;
  const WorldTime again_at = talker.is_due() ? talker.free_at : ready_for_news_at(talker);
  if (again_at > context_.now()) context_.timers.set(Alarm::encounter, npc, again_at);
}

WorldTime Encounters::ready_for_news_at(const Talker& talker) const {
  return std::max(talker.free_at, context_.when({talker.spoke_at.ms + kRestBeforeNewsMinutes * kMsPerMinute}));
}

void Encounters::begin(const Pairing& pair) {
  const bool is_heard = residents_.count_on(motion_.body(pair.npcs[0]).map) > 0;
  if (!is_heard || !context_.options.has_model || pending_.size() >= kMaxPending) return play_stock(pair);
  for (const NpcId npc : pair.npcs) note_talk(npc, kNever);
  const std::uint64_t ticket = context_.next_seq();
  pending_[ticket] = pair;
  context_.output.encounter_jobs.push_back({ticket, brief(pair)});
}

const society::Story* Encounters::story_of(const Pairing& pair) const {
  const society::Story* story = pair.story != 0 ? society_.story(pair.story) : nullptr;
  const auto knows = [&](NpcId npc) { return society_.belief(npc, *story, context_.time()) != nullptr; };
  return story != nullptr && knows(pair.npcs[0]) && !knows(pair.npcs[1]) ? story : nullptr;
}

EncounterBrief Encounters::brief(const Pairing& pair) const {
  EncounterBrief brief{
      .town = context_.shared_town,
      .time = context_.time(),
      .location = pair.location,
      .notices = notices_.texts(context_.town().npc(pair.npcs[0])),
      .asked = recollections_.topics(pair.npcs[0]),
      .day = gatherings_.year().at(context_.today()),
      .likings = {society_.liking(pair.npcs[0], pair.npcs[1]), society_.liking(pair.npcs[1], pair.npcs[0])}};
  std::ranges::transform(pair.npcs, brief.speakers.begin(), [&](NpcId npc) { return speaker_of(motion_.view(npc)); });
  if (const society::Story* story = story_of(pair))
    brief.told = Outlooks::rumor(*society_.belief(pair.npcs[0], *story, context_.time()), *story, "");
  return brief;
}

void Encounters::play_stock(const Pairing& pair) {
  const society::Story* story = story_of(pair);
  play(story != nullptr ? small_talks_.tell(pair.npcs, pair.location, *story)
                        : small_talks_.choose(pair.npcs, pair.location),
       story);
}

void Encounters::play(Conversation talk, const society::Story* story) {
  const std::array<NpcId, 2> npcs = talk.npcs;
  const WorldTime free_at = context_.now() + talk.spoken->duration_ms + context_.options.social_cooldown_ms;
  society_.meet(npcs[0], npcs[1], context_.today());
  for (std::size_t i = 0; i < npcs.size(); ++i) {
    note_talk(npcs[i], free_at);
    store_.note_change(Alarm::ties, npcs[i]);
    recollections_.note_meeting(npcs[i], {npcs[1 - i], talk.location});
  }
  if (latest_.size() == kRemembered) latest_.pop_front();
  latest_.push_back({npcs, talk.location, context_.now(), talk.spoken->source});
  if (story != nullptr) talk.told = story->happening;
  context_.emit(motion_.body(npcs[0]).map, std::move(talk));
  if (story == nullptr) return;
  happenings_.learn(npcs[1], *story, npcs[0]);
  // Both may now tell it to another.
  for (const NpcId npc : npcs) context_.timers.set(Alarm::encounter, npc, ready_for_news_at(talkers_[index(npc)]));
}

void Encounters::written(const EncounterWritten& answer) {
  const auto entry = pending_.extract(answer.ticket);
  if (!entry) return;
  const Pairing& pair = entry.mapped();
  WorldTime together_ms = kNever;
  for (const NpcId npc : pair.npcs) {
    talkers_[index(npc)].free_at = context_.now();
    together_ms =
        std::min(together_ms, is_at(npc, pair.location, 0) ? motion_.body(npc).action.ends_at - context_.now() : 0);
  }
  if (together_ms <= 0) {
    for (const NpcId npc : pair.npcs) offer(npc);
    return;
  }
  const society::Story* story = story_of(pair);
  // The model's lines must not tell what has since been deleted or erased.
  if (answer.lines.empty() || (pair.story != 0 && story == nullptr)) return play_stock(pair);
  play({pair.npcs,
        pair.location,
        {},
        std::make_shared<const TimedLines>(timed(Source::model, answer.lines, together_ms))},
       story);
}

}  // namespace world_npc::executor
