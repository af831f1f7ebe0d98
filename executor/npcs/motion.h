#pragma once

#include <optional>
#include <span>
#include <vector>

#include "executor/core/context.h"
#include "executor/npcs/schedules.h"
#include "executor/npcs/spots.h"
#include "worldgraph/lane_finder.h"
#include "worldgraph/router.h"

namespace world_npc::executor {

// Where each NPC is and what it is doing. Only this class starts an action; what comes next is its callers' choice.
// Between finish() and the next start an NPC has no action, and callers close that gap before they return.
class Motion {
 public:
  using Footing = LanePoint;

  // How the next action is made known. A start or a jump tells no one, since snapshots follow. In a
  // city's skip, commands may come before those, so nothing that a `hidden` NPC does is told until show().
  enum class Entrance : std::uint8_t { ordinary, silent, hidden, transition, presence, reload };

  struct Body {
    Action action;
    std::uint64_t version = 0;
    bool present = false;
    bool is_cut_off = false;  // Blocks leave no way to where it last headed for.
    Entrance entrance = Entrance::ordinary;
    MapId map{};
    std::uint32_t place_in_roster = 0;
    std::uint32_t era = 0;  // If not the table's, a skip has yet to move it, and its spot counts as free.
    LocationId destination = kNo<LocationId>;
    NodeId spot = kNo<NodeId>;  // The destination's, taken on setting out.
    Route route;
    // The action covers the route's steps from `leg_begin` to `leg_end`, and moves from `leg_from` to `footing`.
    std::uint32_t leg_begin = 0;
    std::uint32_t leg_end = 0;
    Footing leg_from;
    Footing footing;
    std::optional<float> facing;  // For its performs, until it walks on.
    double short_px = 0;          // How far before the route's last node it stops.

    [[nodiscard]] bool en_route() const { return leg_end < route.size(); }
    [[nodiscard]] bool is_shown() const { return entrance != Entrance::silent && entrance != Entrance::hidden; }
  };

  struct Table {
    explicit Table(const Town& town);

    Spots spots;
    std::vector<Body> bodies;
    std::vector<std::vector<NpcId>> rosters;
    std::uint32_t era = 0;
  };

  Motion(WorldContext& context, Table& table, const Schedules& schedules, Blocks& blocks);

  // For a skip that moves the NPCs one by one. Each is left behind until it is put or sent somewhere.
  void leave_all_behind();
  [[nodiscard]] bool is_left_behind(NpcId npc) const { return body(npc).present && body(npc).era != era_; }
  // It stays where it is.
  void bring_along(NpcId npc);
  // For when the map's snapshot has gone out.
  void show(MapId map);

  // These three are for an edit to one NPC.
  void make_room() { bodies_.resize(context_.town().npcs.size()); }
  void keep_spot(const Npc& npc, bool is_kept) { spots_.keep(npc, is_kept); }
  [[nodiscard]] bool is_in_range(NpcId npc, const Town& edited) const;

  // Tells the blocks where it is. True if that may change its day.
  bool note_side_of_blocks(NpcId npc);
  [[nodiscard]] bool is_blocked(NpcId npc) const;  // On what is left of its route.
  [[nodiscard]] bool is_cut_off(NpcId npc, LocationId place) const {
    return std::ranges::binary_search(blocks_.cut_off(npc), place);
  }

  [[nodiscard]] const Body& body(NpcId npc) const { return bodies_[index(npc)]; }
  [[nodiscard]] View view(NpcId npc) const;
  // Where it is, or else where it lives.
  [[nodiscard]] MapId map_of(NpcId npc) const {
    const Npc& who = context_.town().npc(npc);
    return body(npc).present ? body(npc).map
                             : (who.is_placed() ? who.authored->map : context_.town().location(who.home).map);
  }
  // In no particular order.
  [[nodiscard]] std::span<const NpcId> on_map(MapId map) const { return rosters_[index(map)]; }

  [[nodiscard]] const Spots& spots() const { return spots_; }
  [[nodiscard]] const Router& router() const { return router_; }

  template <class Visit>
  void for_each_present(const Visit& visit) const {
    for (std::size_t npc = 0; npc < bodies_.size(); ++npc) {
      if (bodies_[npc].present) visit(id_at<NpcId>(npc));
    }
  }

  // Stands an absent NPC at a place.
  void put(NpcId npc, LocationId place, Entrance entrance);
  // The same for a placement, which keeps to no graph and takes no spot.
  void put(NpcId npc, MapId map, Point at, Entrance entrance);
  // Ends its action and takes it off the map. Without a reason, no npc_left is sent.
  void remove(NpcId npc, std::optional<Passage> reason);

  // Its next action comes with an npc_entered, which shows what an edit has changed. Its last is finished.
  void show_anew(NpcId npc);

  // Takes a spot at `place`, which is in its range, and finds the route from where its action will leave it.
  void head_for(NpcId npc, LocationId place);
  // The same for a point that nearest() gave, which is at no location.
  void head_for(NpcId npc, const Footing& goal);
  // The point of the map's graph that is nearest, among those that the NPC can reach.
  [[nodiscard]] std::optional<Footing> nearest(NpcId npc, MapId map, Point to);
  [[nodiscard]] Footing spot_at(NpcId npc, LocationId place) const {
    return footing_at(spots_.choose(context_.town().npc(npc), place));
  }
  // How long it takes the NPC from one point of its range to another. kNever if blocks are in the way.
  [[nodiscard]] WorldTime travel_ms(NpcId npc, const Footing& from, const Footing& to);
  // If it set out now. It may be sooner, by cutting its walk short.
  [[nodiscard]] WorldTime could_arrive_at(NpcId npc, const Footing& goal);
  // Heads for a free spot if its own has become crowded.
  void spread_out(NpcId npc);
  // Heads for another of its place's spots, if one is free.
  void wander(NpcId npc);
  // From the end of its present action, or of the one just finished.
  [[nodiscard]] WorldTime travel_ms(NpcId npc) const;

  // Starts the route's next walk or transition. False if there is nowhere left to go.
  bool travel(NpcId npc, std::uint64_t errand);
  void perform(NpcId npc, Perform what, WorldTime ends_at, std::uint64_t errand);
  // For a placement. `path` starts where it stands.
  void walk(NpcId npc, std::vector<Point> path, WorldTime ends_at);
  // Turns it: a perform is begun again if the turn is large enough to see. No heading leaves the running one alone.
  void face(NpcId npc, std::optional<double> heading);
  // Ends the action now. A walk stops where it is and keeps its route; a transition cannot be cut short.
  void finish(NpcId npc);

  // The NPC's body in an edited town, unless the edit touches its route or spot.
  [[nodiscard]] std::optional<Body> translate(NpcId npc, const TownDiff& diff, const Motion& into) const;
  void install(NpcId npc, Body body);

 private:
  struct Way {
    Route route;
    double short_px = 0;
    WorldTime ms = kNever;
  };

  void begin(NpcId npc, WorldTime ends_at, std::uint64_t errand);
  // Gives its body the next action, which begin() then starts.
  void replace_action(Body& body, decltype(Action::what) what);
  void stop_on_the_way(Body& body) const;
  [[nodiscard]] Body as_if_stopped(NpcId npc) const;
  [[nodiscard]] Way find_way(const Npc& who, const Footing& from, const Footing& to);
  bool take_way(NpcId npc, const Footing& goal);
  void head_for_an_open_spot(NpcId npc);
  void enter_roster(NpcId npc, MapId map);
  void leave_roster(NpcId npc);
  [[nodiscard]] Footing footing_at(NodeId node) const { return {graph_.node(node).at, node, node}; }

  WorldContext& context_;
  const Graph& graph_;
  const Schedules& schedules_;
  Blocks& blocks_;
  Router& router_ = blocks_.router();
  LaneFinder lanes_{graph_};
  Spots& spots_;
  std::vector<Body>& bodies_;
  std::vector<std::vector<NpcId>>& rosters_;
  std::uint32_t& era_;
  // From finished walks, so that a new one seldom allocates, and those who stand hold none.
  std::vector<std::vector<Point>> spare_paths_;
  std::vector<Route> spare_routes_;
};

}  // namespace world_npc::executor
