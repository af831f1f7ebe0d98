#include "service/gateway/viewers.h"

#include <algorithm>
#include <iterator>

#include "service/wire/events.h"

namespace world_npc::gateway {
namespace {

using namespace executor;
using runtime::Sight;
using runtime::Whereabouts;

constexpr Box kEverywhere{{-1e10, -1e10}, {1e10, 1e10}};

std::vector<Box> boxes_around(const Whereabouts& where) {
  std::vector<Box> boxes = where.before ? runtime::boxes_of(*where.before) : std::vector<Box>();
  if (where.after != where.before) std::ranges::copy(runtime::boxes_of(*where.after), std::back_inserter(boxes));
  return boxes;
}

void show_snapshot(const Event& event, const std::vector<Client*>& clients, const Viewers::Send& send) {
  const auto& whole = std::get<Snapshot>(event.what);
  BoxGrid<const View*> grid;
  for (const View& view : whole.npcs) {
    for (const Box& box : runtime::boxes_of(view.action)) grid.insert(&view, box);
  }
  for (Client* client : clients) {
    Snapshot part{whole.world_id, whole.pace, whole.time};
    for (const View* view : client->viewpoint->sight.seen_in(grid, [](const View* each) { return &each->action; }))
      part.npcs.push_back(*view);
    send(*client, text_of(wire::to_json({event.seq, event.at, event.town, event.map, std::move(part)})));
  }
}

// An action that brings its NPC into view, or leaves it out of view, is replaced by an event with the same seq.
void show_npc(const Event& event, const Whereabouts& where, const std::vector<Client*>& clients,
              const Viewers::Send& send) {
  const bool needs_partner = std::holds_alternative<Conversation>(event.what);
  Text entered;
  Text left;
  for (Client* client : clients) {
    const Sight& sight = client->viewpoint->sight;
    const bool saw = sight.sees(where.before.get());
    const bool sees = where.after == where.before ? saw : sight.sees(where.after.get());
    if (saw && sees) {
      if (!needs_partner || sight.sees(where.partner.get())) send(*client, nullptr);
    } else if (sees) {
      if (!entered)
        entered = text_of(wire::to_json(
            {event.seq, event.at, where.town.get(), where.view->map, Entered{Passage::view, where.view}}));
      send(*client, entered);
    } else if (saw) {
      if (!left)
        left = text_of(wire::to_json(
            {event.seq, event.at, event.town, event.map, Left{runtime::npc_shown_by(event), Passage::view}}));
      send(*client, left);
    }
  }
}

}  // namespace

void Viewers::place(Client& client, const std::string& map_id, const Sight& sight) {
  Viewpoint viewpoint{map_id, sight};
  remove(client);
  by_map_[viewpoint.map_id].insert(&client, sight.box());
  client.viewpoint = std::move(viewpoint);
}

void Viewers::remove(Client& client) {
  if (!client.viewpoint) return;
  const auto grid = by_map_.find(client.viewpoint->map_id);
  grid->second.erase(&client, client.viewpoint->sight.box());
  if (grid->second.empty()) by_map_.erase(grid);
  client.viewpoint.reset();
}

void Viewers::show(const runtime::Published& event, const Send& send) const {
  const auto grid = by_map_.find(event.map_id());
  if (grid == by_map_.end()) return;
  if (const Whereabouts* where = event.whereabouts())
    return show_npc(event.event(), *where, grid->second.touching(boxes_around(*where)), send);
  const std::vector<Client*> clients = grid->second.touching({kEverywhere});
  if (std::holds_alternative<Snapshot>(event.event().what)) return show_snapshot(event.event(), clients, send);
  for (Client* client : clients) send(*client, nullptr);
}

}  // namespace world_npc::gateway
