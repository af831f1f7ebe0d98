#include "service/wire/society.h"
#include "service/wire/events.h"

#include <algorithm>

namespace world_npc::wire {
namespace {

constexpr auto kAbsences = std::to_array<std::string_view>(
    {"", "not_heard", "heard_late", "not_invited", "dislikes_host", "unwilling", "away", "cannot_reach", "closed",
     "fixed", "working", "asleep", "other_gathering", "errand"});
static_assert(kAbsences.size() == index(Absence::errand) + 1);

void end_with_attendance(JsonWriter& out, const executor::Guest& guest) {
  out.field("attends", guest.absence == Absence::none)
      .field_or_null("reason", kAbsences[index(guest.absence)])
      .end_object();
}

void write_happening_fields(JsonWriter& out, const Happening& happening) {
  out.field("happeningId", happening.id).field("text", happening.text).field("importance", happening.importance);
  out.field("spreads", happening.spreads)
      .field_or_null("about", happening.about)
      .field("liking", happening.liking)
      .key("invites");
  if (const auto& invites = happening.invites) {
    out.begin_object().field("locationId", invites->location_id).field("start", format_reading(invites->start));
    out.field("end", format_reading(invites->end)).field_or_null("hostId", invites->host_id).end_object();
  } else {
    out.null();
  }
}

}  // namespace

void write_source_fields(JsonWriter& out, const Town& town, const executor::Learned& learned) {
  out.field("source", learned.was_seen ? "saw" : "told");
  out.field_or_null("fromNpcId", learned.teller == kNo<NpcId> ? std::string_view() : town.npc(learned.teller).id);
}

void write_society_fields(JsonWriter& out, const Town& town, NpcId npc, const executor::MindView& mind) {
  const std::vector<Relation>& authored = town.npc(npc).mind().relations;
  out.key("relations").begin_array();
  for (std::size_t i = 0; i < mind.ties.size(); ++i) {
    if (town.npc(mind.ties[i].to).is_removed) continue;
    out.begin_object()
        .field("npcId", town.npc(mind.ties[i].to).id)
        .field_or_null("kind", i < authored.size() ? authored[i].kind : "");
    out.field("liking", mind.ties[i].liking).field("meetings", mind.ties[i].meetings).end_object();
  }
  out.end_array().key("knows").begin_array();
  for (const auto& [how, at] : mind.knows) {
    write_source_fields(out.begin_object().field("happeningId", how.happening->id).field("text", how.happening->text),
                        town, how);
    out.field("at", at).end_object();
  }
  out.end_array().key("gatherings").begin_array();
  for (const executor::Guest& guest : mind.gatherings)
    end_with_attendance(out.begin_object().field("id", guest.gathering_id), guest);
  out.end_array();
}

void write_happenings(JsonWriter& out, const std::vector<std::shared_ptr<const Happening>>& happenings) {
  out.key("happenings").begin_array();
  for (const auto& happening : happenings) {
    write_happening_fields(out.begin_object(), *happening);
    out.end_object();
  }
  out.end_array();
}

std::string to_json(const executor::HappeningView& view, const Town& town) {
  JsonWriter out;
  write_happening_fields(out.begin_object(), *view.happening);
  out.key("knowers").begin_array();
  for (const auto& [how, at] : view.knowers) {
    write_source_fields(out.begin_object().field("npcId", town.npc(how.npc).id), town, how);
    out.field("at", at).end_object();
  }
  out.end_array().key("guests").begin_array();
  for (const executor::Guest& guest : view.guests)
    end_with_attendance(out.begin_object().field("npcId", town.npc(guest.npc).id), guest);
  return out.end_array().end_object().take();
}

std::string calendar_json(const executor::World& world) {
  const Town& town = *world.town();
  const CalendarTime now = world.calendar().progress(world.now());
  JsonWriter out;
  out.begin_object().field("date", format_date(now.date())).key("season");
  if (const auto [season, day] = world.year().at(now.date()); season != nullptr) {
    out.begin_object()
        .field("id", season->id)
        .field("name", season->name)
        .field("day", day)
        .field("days", season->days)
        .end_object();
  } else {
    out.null();
  }
  std::vector<std::pair<CalendarTime, const CalendarEvent*>> next;
  for (const CalendarEvent& event : town.events) {
    Date date = world.year().next(event, now.date() - 1);
    while (event.ends(date) <= now) date = world.year().next(event, date + 1);
    next.emplace_back(CalendarTime::at(date, event.time.start), &event);
  }
  std::ranges::sort(next);
  out.key("events").begin_array();
  for (const auto& [start, event] : next) {
    out.begin_object()
        .field("id", event->id)
        .field("text", event->text)
        .field("locationId", town.location(event->location).id);
    out.field("start", format_reading(start)).field("end", format_reading(event->ends(start.date()))).end_object();
  }
  return out.end_array().end_object().take();
}

}  // namespace world_npc::wire
