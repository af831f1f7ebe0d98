#include "hosting/matches/director_input.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/random.h"

namespace world_npc::matches {
namespace {

// `read` takes an item and its place.
template <class Read>
auto read_list(Body& body, std::string_view key, std::size_t max_items, const Read& read) {
  const Json list = body.array(key, max_items);
  std::vector<std::invoke_result_t<Read, Json, Place>> items;
  items.reserve(list.size());
  for (const Json& item : list) items.push_back(read(item, Place{key, items.size()}));
  return items;
}

// 0 for one that no director can have given.
director::OrderId read_order_id(Body& body, const Json& value, const Place& place) {
  if (!is_given(value)) return 0;
  if (!value.is_string() && !value.is_number()) body.reject(place, "must be an order's id");
  const double number = read_number(value).value_or(0);
  return number >= 1 && number < 0x1p53 && number == std::trunc(number) ? static_cast<director::OrderId>(number) : 0;
}

director::PlayerReport read_player(Body& body, const Json& item, const Place& at) {
  director::PlayerReport player{body.id(item["id"], {at.list, at.index, "id"}),
                                body.position(item["position"], {at.list, at.index, "position"})};
  if (const Json health = item["health"]; is_given(health)) {
    player.health = read_number(health);
    if (!player.health) body.reject({at.list, at.index, "health"}, "must be a number");
  }
  return player;
}

// Either a switch, or whom it is after.
bool read_targeting(Body& body, const Json& value, const Place& place) {
  if (value.is_array() || value.is_object()) body.reject(place, "must be true, false or a player's id");
  return value.exists() && !value.is_null() && parse_switch(value.as_written()).value_or(!value.as_written().empty());
}

director::Enemy read_enemy(Body& body, const Json& item, const Place& at) {
  // 53 bits, so that the key is stored exactly as a JSON number.
  return {stable_hash(body.id(item["id"], {at.list, at.index, "id"})) & ((1ULL << 53) - 1),
          body.position(item["position"], {at.list, at.index, "position"}),
          read_targeting(body, item["targeting"], {at.list, at.index, "targeting"}),
          read_order_id(body, item["orderId"], {at.list, at.index, "orderId"})};
}

std::size_t read_point_index(Body& body, const Json& value, const Place& place, std::size_t points) {
  const double index = read_number(value).value_or(-1);
  if (index >= 0 && index < static_cast<double>(points) && index == std::trunc(index)) {
    return static_cast<std::size_t>(index);
  }
  body.reject(place, fmt::format("must be the index, from 0, of one of the {} spawn points", points));
  return 0;
}

bool has_room(const director::State& state, const director::Report& report) {
  if (state.players.size() + report.players.size() <= kMaxPlayers) return true;
  std::set<std::string_view> ids;
  for (const director::Player& player : state.players) ids.insert(player.id);
  for (const std::string& id : report.forget) ids.erase(id);
  for (const director::PlayerReport& player : report.players) ids.insert(player.id);
  return ids.size() <= kMaxPlayers;
}

}  // namespace

void read_lists(Body& body, director::Setup& setup) {
  const auto position = std::bind_front(&Body::position, &body);
  if (body.get("population").exists()) {
    setup.population = read_list(body, "population", kMaxPopulation, std::bind_front(&Body::id, &body));
  }
  if (body.get("spawnPoints").exists()) setup.spawn_points = read_list(body, "spawnPoints", kMaxSpawnPoints, position);
  if (body.get("route").exists()) setup.route = read_list(body, "route", kMaxRouteCorners, position);
  if (setup.route.size() == 1) body.reject("\"route\" must have two or more points, or none");
}

Answer<director::Report> read_report(Body& body, const director::Director& director) {
  const auto order = [&](const Json& item, const Place& at) { return read_order_id(body, item, at); };
  const auto point = [&](const Json& item, const Place& at) {
    return read_point_index(body, item, at, director.setup().spawn_points.size());
  };
  director::Report report{
      .dt = body.dt(),
      .players = read_list(body, "players", kMaxPlayers, std::bind_front(read_player, std::ref(body))),
      .forget = read_list(body, "forget", kMaxPlayers, std::bind_front(&Body::id, &body)),
      .enemies = read_list(body, "enemies", director::kMaxEnemies, std::bind_front(read_enemy, std::ref(body))),
      .refused = read_list(body, "refused", director::kMaxEnemies, order),
      .seen = read_list(body, "seen", kMaxSpawnPoints, point)};
  if (const auto sound = body.check(); !sound) return fail(sound.error());
  if (has_room(director.state(), report)) return report;
  return refuse(refused::kTooLarge,
                fmt::format(R"("players" would bring the match over {}: "forget" those who have left)", kMaxPlayers));
}

}  // namespace world_npc::matches
