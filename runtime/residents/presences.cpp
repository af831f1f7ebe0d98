#include "runtime/residents/presences.h"

namespace world_npc::runtime {

Answer<> Presences::place(const executor::PlaceResident& command) {
  const executor::Resident* before = core_.world->resident(command.user_id);
  const MapId map_before = before != nullptr ? before->map : kNo<MapId>;
  return core_.world.apply(command).map([&] {
    // A simulation's script would have to renew every resident every five minutes of its days.
    if (!core_.setup.is_offline) lapses_.touch(command.user_id, core_.time.real_ms());
    if (core_.world->resident(command.user_id)->map != map_before) tell_sockets(command.user_id);
  });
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
}

void Presences::tell_the_unplaced() {
  for (const auto& entry : sockets_) {
    if (core_.world->resident(entry.first) == nullptr) tell_sockets(entry.first);
  }
}

void Presences::socket_closed(const std::string& user_id, bool leaves) {
  if (--sockets_[user_id] > 0) return;
  sockets_.erase(user_id);
  if (leaves) return remove(user_id);
  core_.world.apply(executor::EndDialog{user_id});
  if (core_.world->resident(user_id) != nullptr) lapses_.touch(user_id, core_.time.real_ms());
}

void Presences::tell_sockets(const std::string& user_id) {
  if (!sockets_.contains(user_id)) return;
  const auto tell = [this, user_id](const PublishedEvents& catch_up) {
    if (on_moved) on_moved(user_id, catch_up);
  };
  const executor::Resident* resident = core_.world->resident(user_id);
  resident != nullptr ? snapshots_.catch_up(resident->map, true, tell)
                      : core_.outbox.after_events([tell] { tell({}); });
}

}  // namespace world_npc::runtime
