using System.Collections.Generic;
using System.Linq;

namespace WorldNpc
{
    /// <summary>Who is where: the maps that a client has had snapshots of, kept up to date by their events.</summary>
    public sealed class TownPicture
    {
        private readonly Dictionary<string, Map> maps = new Dictionary<string, Map>();

        public TownPicture(WorldClock? clock = null) => Clock = clock ?? new WorldClock();

        public WorldClock Clock { get; }
        public IEnumerable<string> MapIds => maps.Keys;

        public IEnumerable<Npc> NpcsOn(string mapId) =>
            maps.TryGetValue(mapId, out var map) ? map.Npcs.Values : Enumerable.Empty<Npc>();

        /// <summary>Null unless it is on one of these maps.</summary>
        public Npc? Find(string npcId)
        {
            Npc? newest = null;
            foreach (Map map in maps.Values)
            {
                if (map.Npcs.TryGetValue(npcId, out var npc) && npc.Version > (newest?.Version ?? -1)) newest = npc;
            }
            return newest;
        }

        public void Forget(string mapId) => maps.Remove(mapId);

        /// <summary>False if the picture already shows the event, or has no snapshot of its map.</summary>
        public bool Apply(Json townEvent)
        {
            var (type, seq, npcId) = (townEvent["type"].Text, townEvent["seq"].Whole, townEvent["npcId"].Text);
            maps.TryGetValue(townEvent["mapId"].Text, out var map);
            if (type == "npc_snapshot" && seq >= (map?.Seq ?? 0))
            {
                Reset(townEvent, 0);
                return true;
            }
            if (map == null || seq <= map.Seq) return false;
            map.Seq = seq;
            Clock.Witness(townEvent["at"].Number);
            if (type == "npc_entered") map.Npcs[npcId] = new Npc(townEvent["npc"]);
            if (type == "npc_left") map.Npcs.Remove(npcId);
            if (!map.Npcs.TryGetValue(npcId, out var npc)) return true;
            long version = townEvent["version"].Whole;
            if (type == "npc_action_started" && version > npc.Version) npc.Start(version, townEvent["action"]);
            if (type == "npc_action_completed" && version == npc.Version)
            {
                npc.End(townEvent["x"].Number, townEvent["y"].Number);
            }
            return true;
        }

        // Starts a map afresh, whatever it showed: the service may be running on another state file by now.
        internal void Reset(Json snapshot, double ageMs)
        {
            var map = maps[snapshot["mapId"].Text] = new Map { Seq = snapshot["seq"].Whole };
            foreach (Json view in snapshot["npcs"].Items) map.Npcs[view["npcId"].Text] = new Npc(view);
            Clock.Set(snapshot, ageMs);
        }

        private sealed class Map
        {
            public long Seq { get; set; }
            public Dictionary<string, Npc> Npcs { get; } = new Dictionary<string, Npc>();
        }
    }
}
