#include "executor/npcs/happenings.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "executor/npcs/happening_record.h"
#include "language/words.h"

namespace world_npc::executor {
namespace {

using society::Story;

constexpr std::size_t kMostNamed = 4;
constexpr std::size_t kMostSearchedForNames = 2000;

}  // namespace

Happenings::Happenings(WorldContext& context, society::Society& society, SocietyStore& store, const Motion& motion)
    : context_(context), society_(society), store_(store), motion_(motion) {
  std::vector<Story> stories;
  for (const auto& entry : context.records.all(kind::kHappening))
    stories.push_back(story_in(entry.second, context.town()));
  std::ranges::sort(stories, {}, &Story::number);
  for (Story& story : stories) take_up(std::move(story));
  expire();
}

const Story& Happenings::take_up(Story story) {
  const Happening& happening = *story.happening;
  story.text = Label(happening.text);
  if (happening.invites) {
    story.host = context_.town().npc_ids.find(happening.invites->host_id).value_or(kNo<NpcId>);
    story.venue = context_.town().location_ids.find(happening.invites->location_id).value_or(kNo<LocationId>);
  }
  numbers_[happening.id] = story.number;
  return society_.add(std::move(story));
}

void Happenings::remind_witnesses() {
  for (const Story& story : society_.stories()) {
    for (const std::string& id : story.happening->witness_ids) {
      const auto npc = context_.town().npc_ids.find(id);
      // One whose mind is full may have let it go.
      if (npc && society_.belief(*npc, story, context_.time()) == nullptr &&
          society_.person(*npc).beliefs.size() < society::Society::kMostBeliefs)
        society_.learn(*npc, story, kNo<NpcId>, story.seen_at, story.since);
    }
  }
}

void Happenings::start_the_authors() {
  if (context_.town().happenings.empty()) return;
  std::set<std::string> begun;
  for (const Json& id : context_.records.read(kind::kBegun, kWorldKey)) begun.insert(id.string());
  for (const Happening& happening : context_.town().happenings) {
    if (!begun.contains(happening.id) && start(happening)) begun.insert(happening.id);
  }
  context_.records.save({std::string(kind::kBegun), std::string(kWorldKey), JsonWriter().array(begun).take()});
}

bool Happenings::is_taken(const std::string& id) const {
  return numbers_.contains(id) || std::ranges::count(context_.town().events, id, &CalendarEvent::id) > 0;
}

Answer<> Happenings::check(const Happening& happening) const {
  const Town& town = context_.town();
  for (const std::string& id : happening.witness_ids) {
    if (const auto npc = look_up(town.npc_ids, id, "NPC"); !npc) return fail(npc.error());
  }
  if (const auto& invites = happening.invites) {
    if (const auto place = look_up(town.location_ids, invites->location_id, "location"); !place)
      return fail(place.error());
    if (const auto host = look_up(town.npc_ids, invites->host_id, "NPC"); !host && !invites->host_id.empty())
      return fail(host.error());
    if (invites->end <= context_.time())
      return refuse(refused::kInvalidRequest, "the gathering's \"end\" has already passed");
  }
  if (is_taken(happening.id))
    return refuse(refused::kConflict,
                  fmt::format("a happening or an event already has the id {}", in_quotes(happening.id)));
  if (numbers_.size() >= kMaxAtOnce)
    return refuse(refused::kConflict,
                  fmt::format("{} happenings are remembered, which is the limit: delete one", kMaxAtOnce));
  return {};
}

// In a city, only among those whom its first witness knows.
std::vector<NpcId> Happenings::named_in(const Happening& happening) const {
  const Town& town = context_.town();
  const std::string words = language::name_key(happening.text);
  std::vector<NpcId> named;
  const auto look_for = [&](NpcId npc) {
    const std::string_view name = short_name(town, town.npc(npc));
    if (named.size() < kMostNamed && !town.npc(npc).is_removed && happening.text.find(name) != std::string::npos &&
        language::has_words(words, language::name_key(name)))
      named.push_back(npc);
  };
  if (town.npcs.size() <= kMostSearchedForNames) {
    for (std::size_t npc = 0; npc < town.npcs.size(); ++npc) look_for(id_at<NpcId>(npc));
  } else if (!happening.witness_ids.empty()) {
    for (const society::Tie& tie : society_.person(*town.npc_ids.find(happening.witness_ids[0])).ties) look_for(tie.to);
  }
  return named;
}

Answer<std::shared_ptr<const Happening>> Happenings::start(Happening happening) {
  if (const auto checked = check(happening); !checked) return fail(checked.error());
  // A host knows of their own gathering.
  if (happening.invites && !happening.invites->host_id.empty())
    happening.witness_ids.push_back(happening.invites->host_id);
  std::set<std::string> seen;
  std::erase_if(happening.witness_ids, [&](const std::string& id) { return !seen.insert(id).second; });
  Story made{
      .number = context_.next_seq(), .since = context_.time(), .seen_at = context_.now(), .named = named_in(happening)};
  while (happening.id.empty() || is_taken(happening.id))
    happening.id = fmt::format("happening_{}", context_.next_seq());
  made.happening = std::make_shared<const Happening>(std::move(happening));
  context_.records.save(record_of(made, context_.town()));

  const Story& story = take_up(std::move(made));
  for (const std::string& id : story.happening->witness_ids)
    learn(*context_.town().npc_ids.find(id), story, kNo<NpcId>);
  context_.timers.set_sooner(Alarm::happenings, {}, context_.when(story.forgotten_at()));
  return story.happening;
}

void Happenings::learn(NpcId npc, const Story& story, NpcId teller) {
  society_.learn(npc, story, teller, context_.now(), context_.time());
  store_.note_change(Alarm::beliefs, npc);
  context_.emit(motion_.map_of(npc), Learned{npc, teller, teller == kNo<NpcId>, story.happening});
  if (!motion_.body(npc).present) return;
  if (story.happening->spreads && teller == kNo<NpcId>)
    context_.timers.set_sooner(Alarm::encounter, npc, context_.now());
  if (!story.happening->invites) return;
  invited_.push_back(npc);
  context_.timers.set(Alarm::invitations, context_.now());
}

NpcId Happenings::take_invited() {
  const NpcId npc = invited_.front();
  invited_.pop_front();
  if (!invited_.empty()) context_.timers.set(Alarm::invitations, context_.now());
  return npc;
}

void Happenings::forget(const Story& story) {
  context_.records.erase(kind::kHappening, story.happening->id);
  numbers_.erase(story.happening->id);
  society_.remove(story.number);
}

void Happenings::expire() {
  WorldTime next = kNever;
  for (std::size_t i = society_.stories().size(); i-- > 0;) {
    const Story& story = society_.stories()[i];
    if (story.forgotten_at() <= context_.time()) {
      forget(story);
    } else {
      next = std::min(next, context_.when(story.forgotten_at()));
    }
  }
  context_.timers.set(Alarm::happenings, next);
}

Answer<const Story*> Happenings::find(std::string_view id) const {
  const auto found = numbers_.find(id);
  if (found == numbers_.end()) return refuse(refused::kNotFound, "no happening has the id " + in_quotes(id));
  return society_.story(found->second);
}

std::vector<std::shared_ptr<const Happening>> Happenings::all() const {
  std::vector<std::shared_ptr<const Happening>> found(society_.stories().size());
  std::ranges::transform(society_.stories(), found.begin(), &Story::happening);
  return found;
}

}  // namespace world_npc::executor
