#include "executor/npcs/encounters.h"

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "dialogue/small_talk.h"

namespace world_npc::executor {
namespace {

// Past this many, further encounters take stock lines: by their turn, the speakers would have gone.
constexpr std::size_t kMaxPending = 64;

// Leaves out the lines that would begin after `limit_ms`.
std::shared_ptr<const TimedLines> timed(Source source, const std::vector<Line>& lines, WorldTime limit_ms = kNever) {
  TimedLines spoken{source};
  for (const Line& line : lines) {
    if (spoken.duration_ms > limit_ms) break;
    spoken.lines.push_back(line);
    spoken.delays_ms.push_back(spoken.duration_ms);
    spoken.duration_ms += dialogue::reading_time_ms(line.text);
  }
  return std::make_shared<const TimedLines>(std::move(spoken));
}

}  // namespace

Encounters::Encounters(WorldContext& context, const Schedules& schedules, const Motion& motion,
                       const Residents& residents, const Holds& holds, const Notices& notices,
                       Recollections& recollections)
    : context_(context),
      schedules_(schedules),
      motion_(motion),
      residents_(residents),
      holds_(holds),
      notices_(notices),
      recollections_(recollections),
      guests_(context.town.npcs.size()),
      waiting_(context.town.locations.size(), kNo<NpcId>) {
  for (std::size_t kind = 0; kind < stock_.size(); ++kind) {
    for (const auto& lines : dialogue::small_talk(context.town, id_at<ActivityKind>(kind))) {
      stock_[kind].push_back(timed(Source::fallback, lines));
      longest_stock_ms_ = std::max<WorldTime>(longest_stock_ms_, stock_[kind].back()->delays_ms.back());
    }
  }
}

const Perform* Encounters::sociable(NpcId npc, WorldTime for_ms) const {
  const Motion::Body& body = motion_.body(npc);
  const auto* perform = body.action.as<Perform>();
  const bool is_free = body.present && body.action.errand == 0 && body.action.ends_at - context_.now() > for_ms;
  const bool is_awake =
      perform != nullptr && perform->kind != ActivityKind::sleep && perform->kind != ActivityKind::talk;
  return is_free && is_awake && perform->location != kNo<LocationId> && !holds_.is_held(npc) ? perform : nullptr;
}

bool Encounters::is_ready(NpcId npc, LocationId place) const {
  const Guest& guest = guests_[index(npc)];
  if (guest.free_at > context_.now() || guest.last_spoke == guest.activity) return false;
  const Perform* perform = sociable(npc, longest_stock_ms_);
  return perform != nullptr && perform->location == place;
}

void Encounters::settled(NpcId npc, bool is_shown) {
  if (!context_.options.social_enabled) return;
  guests_[index(npc)].activity = CalendarTime::at(context_.today(), schedules_.activity(npc).time.start);
  is_shown ? offer(npc) : context_.timers.set(Alarm::encounter, npc, context_.now());
}

void Encounters::offer(NpcId npc) {
  const Perform* perform = context_.options.social_enabled ? sociable(npc, longest_stock_ms_) : nullptr;
  const Guest& guest = guests_[index(npc)];
  if (perform == nullptr || guest.last_spoke == guest.activity) return;
  if (guest.free_at > context_.now()) return context_.timers.set(Alarm::encounter, npc, guest.free_at);
  const NpcId other = std::exchange(waiting_[index(perform->location)], npc);
  if (other != kNo<NpcId> && other != npc && is_ready(other, perform->location))
    begin({{npc, other}, perform->location});
}

void Encounters::begin(const Pairing& pair) {
  waiting_[index(pair.location)] = kNo<NpcId>;
  for (const NpcId npc : pair.npcs) {
    Guest& guest = guests_[index(npc)];
    guest.last_spoke = guest.activity;
    guest.free_at = kNever;
  }
  const bool is_heard = residents_.count_on(motion_.body(pair.npcs[0]).map) > 0;
  if (!is_heard || !context_.options.has_model || pending_.size() >= kMaxPending) return play(pair, stock_lines(pair));
  const std::uint64_t ticket = context_.next_seq();
  pending_[ticket] = pair;
  context_.output.encounter_jobs.push_back({ticket, brief(pair)});
}

EncounterBrief Encounters::brief(const Pairing& pair) const {
  EncounterBrief brief{.town = context_.shared_town,
                       .time = context_.time(),
                       .location = pair.location,
                       .notices = notices_.texts(context_.town.npc(pair.npcs[0])),
                       .asked = recollections_.topics(pair.npcs[0])};
  std::ranges::transform(pair.npcs, brief.speakers.begin(), [&](NpcId npc) { return speaker_of(motion_.view(npc)); });
  return brief;
}

std::shared_ptr<const TimedLines> Encounters::stock_lines(const Pairing& pair) const {
  const auto kind_of = [&](NpcId npc) { return motion_.body(npc).action.as<Perform>()->kind; };
  const ActivityKind first = kind_of(pair.npcs[0]);
  const Exchanges& exchanges = stock_[index(first == kind_of(pair.npcs[1]) ? first : ActivityKind::social)];
  return Random{mix(context_.options.seed, static_cast<std::uint64_t>(context_.now())), index(pair.npcs[0])}.pick(
      exchanges);
}

void Encounters::play(const Pairing& pair, std::shared_ptr<const TimedLines> spoken) {
  for (std::size_t i = 0; i < 2; ++i) {
    guests_[index(pair.npcs[i])].free_at = context_.now() + spoken->duration_ms + context_.options.social_cooldown_ms;
    recollections_.note_meeting(pair.npcs[i], {pair.npcs[1 - i], pair.location});
  }
  if (latest_.size() == kRemembered) latest_.pop_front();
  latest_.push_back({pair.npcs, pair.location, context_.now(), spoken->source});
  context_.emit(motion_.body(pair.npcs[0]).map, Conversation{pair.npcs, pair.location, std::move(spoken)});
}

void Encounters::written(const EncounterWritten& answer) {
  const auto entry = pending_.extract(answer.ticket);
  if (!entry) return;
  const Pairing& pair = entry.mapped();
  WorldTime together_ms = kNever;
  for (const NpcId npc : pair.npcs) {
    guests_[index(npc)].free_at = context_.now();
    const Perform* perform = sociable(npc, 0);
    const bool stayed = perform != nullptr && perform->location == pair.location;
    together_ms = std::min(together_ms, stayed ? motion_.body(npc).action.ends_at - context_.now() : 0);
  }
  if (together_ms > 0) {
    // The talk may have come so late that it falls in their next activities.
    for (const NpcId npc : pair.npcs) guests_[index(npc)].last_spoke = guests_[index(npc)].activity;
    return play(pair, answer.lines.empty() ? stock_lines(pair) : timed(Source::model, answer.lines, together_ms));
  }
  for (const NpcId npc : pair.npcs) offer(npc);
}

void Encounters::carry_over(const Encounters& before, const TownDiff& diff) {
  if (context_.now() < before.context_.now()) return;
  for (std::size_t was = 0; was < before.guests_.size(); ++was) {
    const auto npc = diff.npc(id_at<NpcId>(was));
    if (!npc) continue;
    Guest& guest = guests_[index(*npc)] = before.guests_[was];
    if (guest.free_at == kNever) guest.free_at = 0;  // What the model is writing will be dropped.
  }
  for (const PastEncounter& past : before.latest_) {
    const auto first = diff.npc(past.npcs[0]);
    const auto second = diff.npc(past.npcs[1]);
    const auto place = diff.location(past.location);
    if (first && second && place) latest_.push_back({{*first, *second}, *place, past.at, past.source});
  }
}

}  // namespace world_npc::executor
