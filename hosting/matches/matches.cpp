#include "hosting/matches/matches.h"

#include <fmt/format.h>

#include "hosting/matches/body.h"

// The calls that a game makes. matches_storage.cpp has the rest.
namespace world_npc::matches {
namespace {

JsonWriter& write_state(JsonWriter& out, const Name& name, const Match& match) {
  match.write_summary(out.field("id", name.id));
  match.write_details(out);
  return out;
}

}  // namespace

Answer<Matches::Held> Matches::hold(const Name& name) {
  Held held;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = slots_.find(name); found != slots_.end()) held.slot = found->second;
  }
  if (held.slot) held.lock = std::unique_lock(held.slot->mutex);
  if (held.slot && still_lives(*held.slot)) return held;
  return refuse(refused::kNotFound,
                fmt::format("there is no {} {}: it was never made, or was deleted, or expired",
                            name.kind == Kind::director ? "director" : "wave schedule", in_quotes(name.id)));
}

Answer<Matches::Held> Matches::hold_or_add(const Name& name) {
  while (true) {
    Held held;
    {
      const std::scoped_lock lock(mutex_);
      if (!slots_.contains(name)) {
        if (slots_.size() >= options_.max_matches) {
          return refuse(refused::kOverloaded,
                        fmt::format("there are {} matches already (WORLD_NPC_MAX_MATCHES)", slots_.size()));
        }
        slots_.emplace(name, std::make_shared<Slot>(name));
      }
      held.slot = slots_.at(name);
    }
    held.lock = std::unique_lock(held.slot->mutex);
    // One that expired, or was deleted while this waited, has left its name free.
    if (still_lives(*held.slot) || !held.slot->dropped) return held;
  }
}

void Matches::drop(Slot& slot) {
  slot.match.reset();
  slot.dropped = true;
  setup_bytes_ -= slot.setup_bytes;
  const std::scoped_lock lock(mutex_);
  slots_.erase(slot.name);
}

Answer<> Matches::replace(Slot& slot, const Json& body) {
  auto made = slot.name.kind == Kind::director ? make_director(body, options_.director, slot.match.get())
                                               : make_waves(body, options_.waves);
  if (!made) return fail(made.error());
  const std::int64_t now = options_.utc_ms();
  std::vector<Record> records{setup_record(slot.name, **made), progress_record(slot.name, **made, now, Saving::whole)};
  const std::size_t bytes = records.front().value.size();
  // Counted before the write, so that several at once cannot pass the limit together.
  const bool fits = (setup_bytes_ += bytes) - slot.setup_bytes <= options_.max_setup_bytes;
  Answer<> stored = fits ? write_and_wait(std::move(records))
                         : refuse(refused::kOverloaded, R"(the matches hold too many "spawnPoints" between them)");
  setup_bytes_ -= stored ? std::exchange(slot.setup_bytes, bytes) : bytes;
  if (!stored) return stored;
  slot.match = std::move(*made);
  slot.used_utc_ms = now;
  return {};
}

Answer<std::string> Matches::put(const Name& name, const Json& body) {
  const auto held = hold_or_add(name);
  if (!held) return fail(held.error());
  Slot& slot = *held->slot;
  if (const auto replaced = replace(slot, body); !replaced) {
    if (!slot.match) drop(slot);
    return fail(replaced.error());
  }
  JsonWriter out;
  slot.match->write_opening(write_state(out.begin_object(), name, *slot.match));
  return out.array_field("warnings", std::exchange(slot.match->warnings, {})).end_object().take();
}

Answer<std::string> Matches::tick(const Name& name, const Json& body) {
  const auto held = hold(name);
  if (!held) return fail(held.error());
  Slot& slot = *held->slot;
  const Json given_id = body["requestId"];
  std::string request_id = read_id(given_id);
  if (request_id.empty() && is_given(given_id)) {
    return refuse(refused::kInvalidRequest, R"("requestId" must be a number, or one line of 1 to 200 characters)");
  }
  if (const std::string* first = request_id.empty() ? nullptr : slot.match->answers.find(request_id)) return *first;
  auto answer = slot.match->tick(body);
  if (!answer) return answer;
  if (!request_id.empty()) slot.match->answers.add(std::move(request_id), *answer);
  slot.used_utc_ms = options_.utc_ms();
  slot.unsaved = true;
  return answer;
}

Answer<std::string> Matches::state(const Name& name) {
  const auto held = hold(name);
  if (!held) return fail(held.error());
  JsonWriter out;
  return write_state(out.begin_object(), name, *held->slot->match).end_object().take();
}

Answer<std::string> Matches::history(const Name& name) {
  const auto held = hold(name);
  if (!held) return fail(held.error());
  JsonWriter out;
  held->slot->match->write_history(out.begin_object());
  return out.end_object().take();
}

std::string Matches::list(Kind kind, const std::string& after, std::size_t limit) {
  std::vector<Name> page;
  bool has_more = false;
  {
    const std::scoped_lock lock(mutex_);
    for (auto at = slots_.upper_bound({kind, after}); at != slots_.end() && at->first.kind == kind; ++at) {
      has_more = page.size() == limit;
      if (has_more) break;
      page.push_back(at->first);
    }
  }
  JsonWriter out;
  out.begin_object().key(kind == Kind::director ? "directors" : "waves").begin_array();
  for (const Name& name : page) {
    const auto held = hold(name);
    if (!held) continue;
    held->slot->match->write_summary(out.begin_object().field("id", name.id));
    out.end_object();
  }
  return out.end_array().field_or_null("next", has_more ? page.back().id : "").end_object().take();
}

Answer<> Matches::remove(const Name& name) {
  const auto held = hold(name);
  if (!held) return fail(held.error());
  Answer<> stored = write_and_wait(removal_records(name));
  if (stored) drop(*held->slot);
  return stored;
}

}  // namespace world_npc::matches
