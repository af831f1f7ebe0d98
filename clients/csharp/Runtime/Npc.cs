using System;
using System.Linq;

namespace WorldNpc
{
    /// <summary>One NPC on one map, as a <see cref="TownPicture"/> has it.</summary>
    public sealed class Npc
    {
        // The last place that the service stated.
        private NpcPose stated;
        private bool ended;
        private (double X, double Y, double Distance)[] path = Array.Empty<(double, double, double)>();

        internal Npc(Json view)
        {
            (Id, Name, Role) = (view["npcId"].Text, view["name"].Text, view["role"].Text);
            (MapId, Meta) = (view["mapId"].Text, view["meta"]);
            (IsAmbient, ObjectId) = (view["planSource"].Text == "ambient", view["object"].Text);
            stated = new NpcPose(view["x"].Number, view["y"].Number, 1);
            Start(view["version"].Whole, view["activeAction"]);
        }

        public string Id { get; }
        public string Name { get; }
        public string Role { get; }
        public string MapId { get; }

        /// <summary>The game's own JSON, from the world file.</summary>
        public Json Meta { get; }

        /// <summary>Whether it is a member of a crowd, which cannot be talked to.</summary>
        public bool IsAmbient { get; }

        /// <summary>A member's Dream object. It is empty for any other NPC.</summary>
        public string ObjectId { get; }

        public long Version { get; private set; }

        /// <summary>What it is doing. Its "kind" is "walk", "transition" or "perform".</summary>
        public Json Action { get; private set; } = Json.Null;

        /// <summary>Held at either end of the action. In a transition, it stays at the first door.</summary>
        public NpcPose PoseAt(double time)
        {
            if (ended) return stated;
            double start = Action["startedAt"].Number, duration = Action["endsAt"].Number - start;
            double progress = duration > 0 ? Math.Clamp((time - start) / duration, 0, 1) : 1;
            double? heading = Action["heading"].IsNull ? null : Action["heading"].Number;
            return Action["kind"].Text switch
            {
                "walk" => Along(progress),
                "transition" => new NpcPose(Action["from"]["x"].Number, Action["from"]["y"].Number, progress),
                "perform" => new NpcPose(Action["x"].Number, Action["y"].Number, progress, heading),
                _ => stated,
            };
        }

        internal void Start(long version, Json action)
        {
            (Version, Action, ended) = (version, action, false);
            path = action["path"].Items.Select(point => (point.Items[0].Number, point.Items[1].Number, 0.0)).ToArray();
            for (int i = 1; i < path.Length; i++)
            {
                double dx = path[i].X - path[i - 1].X, dy = path[i].Y - path[i - 1].Y;
                path[i].Distance = path[i - 1].Distance + Math.Sqrt(dx * dx + dy * dy);
            }
        }

        internal void End(double x, double y)
        {
            // A transition ends on the other map, whose coordinates mean nothing on this one.
            if (Action["kind"].Text != "transition") (stated, ended) = (new NpcPose(x, y, 1), true);
        }

        private NpcPose Along(double progress)
        {
            double covered = progress * path[^1].Distance;
            for (int i = path.Length - 1; i > 0; i--)
            {
                var (from, to) = (path[i - 1], path[i]);
                if (from.Distance > covered || from.Distance == to.Distance) continue;
                double share = (covered - from.Distance) / (to.Distance - from.Distance);
                double dx = to.X - from.X, dy = to.Y - from.Y;
                return new NpcPose(from.X + dx * share, from.Y + dy * share, progress, Math.Atan2(dy, dx));
            }
            return new NpcPose(path[0].X, path[0].Y, progress);
        }
    }
}
