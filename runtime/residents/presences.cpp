#include "runtime/residents/presences.h"

namespace world_npc::runtime {
namespace {

// A map's index outlasts its last viewer by this long or twice that, so that one who comes and goes does not rebuild
// it.
constexpr std::int64_t kForgetMapsEveryMs = 30'000;

}  // namespace

Answer<> Presences::move(const executor::PlaceResident& command) {
  return core_.world.apply(command).map([&] {
    // A simulation's script would have to renew every resident every five minutes of its days.
    if (!core_.setup.is_offline) lapses_.touch(command.user_id, core_.time.real_ms());
  });
}

Answer<> Presences::place(const executor::PlaceResident& command) {
  return move(command).map([&] { tell_sockets(command.user_id); });
}

Answer<> Presences::place_in_a_write(const executor::PlaceResident& command) {
  return move(command).map([&] { placed_in_a_write_.push_back(command.user_id); });
}

void Presences::tell_of_the_write() {
  for (const std::string& user_id : std::exchange(placed_in_a_write_, {})) tell_sockets(user_id);
}

void Presences::remove(const std::string& user_id) {
  lapses_.remove(user_id);
  residents_.release(user_id);
  if (core_.world->resident(user_id) == nullptr) return;
  core_.world.apply(executor::RemoveResident{user_id});
  tell_sockets(user_id);
}

void Presences::expire() {
  const std::int64_t now = core_.time.real_ms();
  while (const auto user_id = lapses_.take_expired(now)) {
    sockets_.contains(*user_id) ? lapses_.touch(*user_id, now) : remove(*user_id);
  }
  if (core_.surroundings.empty() || now < next_forgetting_ms_) return;
  next_forgetting_ms_ = now + kForgetMapsEveryMs;
  forget_unseen_maps();
}

void Presences::tell_the_unplaced() {
  for (const auto& entry : sockets_) {
    if (core_.world->resident(entry.first) == nullptr) tell_sockets(entry.first);
  }
}

void Presences::socket_opened(const std::string& user_id) {
  Sockets& sockets = sockets_[user_id];
  sockets = {sockets.count + 1, std::string(map_id_of(user_id)), sight_of(user_id)};
}

void Presences::socket_closed(const std::string& user_id, bool leaves) {
  if (--sockets_[user_id].count > 0) return;
  sockets_.erase(user_id);
  if (leaves) return remove(user_id);
  core_.world.apply(executor::EndDialog{user_id});
  if (core_.world->resident(user_id) != nullptr) lapses_.touch(user_id, core_.time.real_ms());
}

std::string_view Presences::map_id_of(const std::string& user_id) const {
  const executor::Resident* here = core_.world->resident(user_id);
  return here != nullptr ? core_.world->town()->graph.map(here->map).id : std::string_view();
}

std::optional<Sight> Presences::sight_of(const std::string& user_id) const {
  const executor::Resident* here = core_.world->resident(user_id);
  if (here == nullptr || here->view_radius == 0) return std::nullopt;
  return Sight{here->at, here->view_radius};
}

void Presences::catch_up(const std::string& user_id, bool may_share, const Take& take) {
  core_.outbox.flush();
  const executor::Resident* here = core_.world->resident(user_id);
  if (here == nullptr) return core_.outbox.after_events([take] { take({}); });
  if (const auto sight = sight_of(user_id)) {
    const auto snapshot =
        std::make_shared<const Published>(core_.surroundings.snapshot(here->map, *sight), core_.setup.encode);
    return core_.outbox.after_events([take, snapshot, sight] { take({{snapshot}, sight}); });
  }
  const auto take_events = [take](const PublishedEvents& events) { take({events}); };
  if (!may_share) return snapshots_.catch_up(here->map, take_events);
  snapshots_.share(here->map, take_events, [this, user_id, take] { catch_up(user_id, false, take); });
}

void Presences::tell_sockets(const std::string& user_id) {
  const auto found = sockets_.find(user_id);
  if (found == sockets_.end()) return;
  const auto sight = sight_of(user_id);
  const auto sight_before = std::exchange(found->second.sight, sight);
  const bool is_same_map = found->second.map_id == map_id_of(user_id);
  if (is_same_map && sight == sight_before) return;
  found->second.map_id = map_id_of(user_id);
  const auto tell = [this, user_id](const CatchUp& catch_up) {
    if (on_moved) on_moved(user_id, catch_up);
  };
  if (is_same_map && sight && sight_before) {
    core_.outbox.flush();
    if (auto events = core_.surroundings.step(core_.world->resident(user_id)->map, *sight_before, *sight))
      return core_.outbox.after_events([tell, step = CatchUp{std::move(*events), sight, true}] { tell(step); });
  }
  catch_up(user_id, !is_same_map, tell);
}

void Presences::forget_unseen_maps() {
  std::set<MapId> followed;
  for (const auto& [user_id, sockets] : sockets_) {
    if (const executor::Resident* here = core_.world->resident(user_id); here != nullptr && sockets.sight)
      followed.insert(here->map);
  }
  core_.surroundings.keep_only(followed);
}

}  // namespace world_npc::runtime
