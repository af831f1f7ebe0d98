#include "executor/core/standings.h"

#include <algorithm>
#include <map>

#include "town/counts.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

std::string key_of(std::string_view npc_id, const std::string& user_id) { return user_id + "\n" + std::string(npc_id); }
std::string npc_id_in(const Record& record) { return record.key.substr(record.key.find('\n') + 1); }
int liking_in(const Json& json) { return int_in(json["liking"], -conditions::kMaxLiking, conditions::kMaxLiking); }

}  // namespace

Standings::Liking Standings::read(NpcId npc, const std::string& user_id) const {
  const Json json = context_.records.read(kind::kLiking, key_of(context_.town().npc(npc).id, user_id));
  Liking liking{liking_in(json), date_in(json["day"]), int_in(json["warmth"], -kMostWarmthInADay, kMostWarmthInADay)};
  for (const Json& act : json["acts"]) liking.acts.emplace(act.key(), time_in(act));
  for (const Json& story : json["counted"]) liking.counted.push_back(static_cast<std::uint64_t>(story.integer()));
  return liking;
}

int Standings::liking(NpcId npc, const std::string& user_id) const {
  const Liking stored = read(npc, user_id);
  std::int64_t total = stored.liking;
  society_.for_each_known(npc, context_.time(), [&](const society::Belief& belief, const society::Story& story) {
    if (story.happening->about == user_id && std::ranges::count(stored.counted, story.number) == 0)
      total += belief.liking(story);
  });
  return static_cast<int>(std::clamp(total, -conditions::kMaxLiking, conditions::kMaxLiking));
}

void Standings::save(NpcId npc, const std::string& user_id, const Liking& liking) {
  JsonWriter out;
  out.begin_object()
      .field("liking", liking.liking)
      .field("day", static_cast<int>(liking.day))
      .field("warmth", liking.warmth);
  if (!liking.counted.empty()) out.array_field("counted", liking.counted);
  context_.records.save({std::string(kind::kLiking), key_of(context_.town().npc(npc).id, user_id),
                         write_counts(out.key("acts"), liking.acts).end_object().take(), user_id});
}

void Standings::set_liking(NpcId npc, const std::string& user_id, int liking) {
  Liking changed = read(npc, user_id);
  changed.counted.clear();
  society_.for_each_known(npc, context_.time(), [&](const society::Belief&, const society::Story& story) {
    if (story.happening->about == user_id) changed.counted.push_back(story.number);
  });
  if (std::exchange(changed.liking, liking) != liking || !changed.counted.empty()) save(npc, user_id, changed);
}

void Standings::warm(NpcId npc, const std::string& user_id, int warmth) {
  if (warmth == 0) return;
  Liking changed = read(npc, user_id);
  if (std::exchange(changed.day, context_.today()) != context_.today()) changed.warmth = 0;
  changed.warmth += warmth;
  changed.liking += warmth;
  if (std::abs(changed.warmth) <= kMostWarmthInADay && std::abs(changed.liking) <= conditions::kMaxLiking)
    save(npc, user_id, changed);
}

bool Standings::is_cooling_down(NpcId npc, const std::string& user_id, const Act& act) const {
  if (act.cooldown_ms == 0) return false;
  const Goods acts = read(npc, user_id).acts;
  return acts.contains(act.id) && acts.at(act.id) <= context_.time().ms &&
         context_.time().ms < acts.at(act.id) + act.cooldown_ms;
}

void Standings::start_cooldown(NpcId npc, const std::string& user_id, const Act& act) {
  if (act.cooldown_ms == 0) return;
  Liking changed = read(npc, user_id);
  changed.acts[act.id] = context_.time().ms;
  save(npc, user_id, changed);
}

std::vector<Note> Standings::notes(std::string_view npc_id, const std::string& user_id) const {
  std::vector<Note> found;
  for (const Json& json : context_.records.read(kind::kNotes, key_of(npc_id, user_id))) {
    found.push_back({enum_in(json["kind"], Note::Kind::broken),
                     json["text"].string(),
                     time_in(json["at"]),
                     {time_in(json["said"])},
                     json["private"].boolean()});
  }
  return found;
}

void Standings::save(std::string_view npc_id, const std::string& user_id, const std::vector<Note>& notes) {
  JsonWriter out;
  out.begin_array();
  for (const Note& note : notes) {
    out.begin_object().field("kind", index(note.kind)).field("text", note.text).field("at", note.at);
    out.field("said", note.said.ms).field("private", note.is_private).end_object();
  }
  context_.records.save(
      {std::string(kind::kNotes), key_of(npc_id, user_id), notes.empty() ? "" : out.end_array().take(), user_id});
}

void Standings::note(std::string_view npc_id, const std::string& user_id, Note::Kind kind, std::string text,
                     bool is_private) {
  if (!context_.options.has_model) return;
  std::vector<Note> kept = notes(npc_id, user_id);
  if (kept.size() >= kMaxNotes) kept.erase(kept.begin());
  kept.push_back({kind, std::move(text), context_.now(), context_.time(), is_private});
  save(npc_id, user_id, kept);
}

bool Standings::forget(const ForgetNotes& command) {
  std::size_t forgotten = 0;
  for (const Record& record : context_.records.under(kind::kNotes, key_of("", command.user_id))) {
    const std::string npc_id = npc_id_in(record);
    if (!command.npc_id.empty() && npc_id != command.npc_id) continue;
    std::vector<Note> kept = notes(npc_id, command.user_id);
    forgotten += std::erase_if(kept, [&](const Note& note) { return !command.since || note.at >= *command.since; });
    save(npc_id, command.user_id, kept);
  }
  return forgotten > 0;
}

std::vector<Standing> Standings::all(const std::string& user_id) const {
  std::map<std::string, int> likings;
  for (const std::string_view kind : {kind::kNotes, kind::kLiking}) {
    for (const Record& record : context_.records.under(kind, key_of("", user_id)))
      likings[npc_id_in(record)] = liking_in(context_.records.read(kind, record.key));
  }
  std::vector<Standing> found;
  found.reserve(likings.size());
  for (const auto& [npc_id, stored] : likings) {
    const auto npc = context_.town().npc_ids.find(npc_id);
    found.push_back({npc_id, npc ? liking(*npc, user_id) : stored, notes(npc_id, user_id)});
  }
  return found;
}

}  // namespace world_npc::executor
