#include "executor/npcs/notices.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

std::string encode(const Notice& notice, std::uint64_t order) {
  JsonWriter out;
  out.begin_object().field("order", order).field("text", notice.text).array_field("tags", notice.tags);
  out.field("mapId", notice.map_id).array_field("closes", notice.closes).field("since", notice.since.ms);
  if (notice.until) out.field("until", notice.until->ms);
  return out.end_object().take();
}

Notice decode(std::string id, const Json& json) {
  Notice notice{.id = std::move(id),
                .text = json["text"].string(),
                .map_id = json["mapId"].string(),
                .since = {time_in(json["since"])}};
  for (const Json& tag : json["tags"]) notice.tags.push_back(tag.string());
  for (const Json& place : json["closes"]) notice.closes.push_back(place.string());
  if (json["until"].exists()) notice.until = {time_in(json["until"])};
  return notice;
}

}  // namespace

Notices::Notices(WorldContext& context) : context_(context) {
  for (const std::string& id : context.records.keys(kind::kNotice)) {
    const Json json = context.records.read(kind::kNotice, id);
    Notice notice = decode(id, json);
    if (notice.since > context.time() && context.keeps_later_orders) {
      notice.since = context.time();
      context.records.save(
          {std::string(kind::kNotice), id, encode(notice, static_cast<std::uint64_t>(json["order"].integer()))});
    }
    if (notice.since > context.time()) {
      context.records.erase(kind::kNotice, id);
    } else {
      take_up(std::move(notice), static_cast<std::uint64_t>(json["order"].integer()));
    }
  }
  std::ranges::sort(in_force_, {}, &InForce::order);
  expire();
}

void Notices::take_up(Notice notice, std::uint64_t order) {
  std::vector<LocationId> closes;
  for (const std::string& id : notice.closes) {
    if (const auto place = context_.town().location_ids.find(id)) closes.push_back(*place);
  }
  in_force_.push_back({std::move(notice), order, std::move(closes)});
}

Answer<Notice> Notices::post(Notice notice) {
  if (!notice.map_id.empty()) {
    if (const auto map = look_up(context_.town().graph.map_ids(), notice.map_id, "map"); !map) return fail(map.error());
  }
  for (const std::string& id : notice.closes) {
    if (const auto place = look_up(context_.town().location_ids, id, "location"); !place) return fail(place.error());
  }
  if (notice.until && *notice.until <= context_.time())
    return refuse(refused::kInvalidRequest, "\"until\" has already passed");
  if (context_.records.find(kind::kNotice, notice.id) != nullptr) {
    return refuse(refused::kConflict, fmt::format("the notice {} is already in force", in_quotes(notice.id)));
  }
  if (in_force_.size() >= kMaxInForce) {
    return refuse(refused::kConflict,
                  fmt::format("{} notices are in force, which is the limit: lift one", kMaxInForce));
  }
  const std::uint64_t order = context_.next_seq();
  while (notice.id.empty() || context_.records.find(kind::kNotice, notice.id) != nullptr) {
    notice.id = fmt::format("notice_{}", context_.next_seq());
  }
  notice.since = context_.time();
  context_.records.save({std::string(kind::kNotice), notice.id, encode(notice, order)});
  take_up(notice, order);
  expire();
  return notice;
}

Answer<> Notices::lift(std::string_view id) {
  if (std::erase_if(in_force_, [&](const InForce& entry) { return entry.notice.id == id; }) == 0) {
    return refuse(refused::kNotFound, fmt::format("no notice {} is in force", in_quotes(id)));
  }
  context_.records.erase(kind::kNotice, id);
  return {};
}

void Notices::expire() {
  WorldTime next = kNever;
  for (const Notice& notice : all()) {
    if (!notice.until) continue;
    if (*notice.until <= context_.time()) {
      (void)lift(notice.id);
    } else {
      next = std::min(next, context_.when(*notice.until));
    }
  }
  context_.timers.set(Alarm::notices, next);
}

std::vector<Notice> Notices::all() const {
  std::vector<Notice> notices(in_force_.size());
  std::ranges::transform(in_force_, notices.begin(), &InForce::notice);
  return notices;
}

bool Notices::reaches(std::string_view map_id, const Npc& npc) const {
  if (map_id.empty()) return true;
  const auto map = context_.town().graph.map_ids().find(map_id);
  if (!map) return false;
  return npc.stationary ? context_.town().location(npc.home).map == *map
                        : context_.town().range_of(npc).maps.contains(*map);
}

planner::Disruptions Notices::disruptions(const Npc& npc, Date date) const {
  planner::Disruptions found;
  for (const auto& [notice, order, closes] : in_force_) {
    const Stretch time = part_of_day(notice.since, notice.until.value_or(CalendarTime{kNever}), date);
    for (const LocationId place : closes) found.closures.push_back({place, time});
    if (!reaches(notice.map_id, npc)) continue;
    for (const std::string& tag : notice.tags) found.tags.push_back({tag, time});
  }
  return found;
}

std::vector<std::string> Notices::tags(const Npc& npc) const {
  std::vector<std::string> heard;
  for (const InForce& entry : in_force_) {
    if (reaches(entry.notice.map_id, npc))
      heard.insert(heard.end(), entry.notice.tags.begin(), entry.notice.tags.end());
  }
  return heard;
}

std::vector<std::string> Notices::texts(const Npc& npc) const {
  std::vector<std::string> heard;
  for (auto entry = in_force_.rbegin(); entry != in_force_.rend() && heard.size() < kMaxInAPrompt; ++entry) {
    if (reaches(entry->notice.map_id, npc)) heard.insert(heard.begin(), entry->notice.text);
  }
  return heard;
}

}  // namespace world_npc::executor
