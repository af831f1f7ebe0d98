using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace WorldNpc.Unity
{
    /// <summary>Makes a child from a prefab for each NPC of one map, and moves it. It polls the gateway.</summary>
    public sealed class WorldNpcSpawner : MonoBehaviour
    {
        private const float ReportEverySeconds = 0.1f;

        public string mapId = "";
        public GameObject? npcPrefab;
        public float pixelsPerUnit = 100;

        [Tooltip("Lays the map on the ground of a 3D game, and not on the screen of a 2D one.")]
        public bool onGround;

        [Tooltip("Whose position to report. Leave it empty if your backend does that.")]
        public Transform? player;

        [Tooltip("In the map's pixels. Only NPCs that come this near the player are sent. 0 sets none.")]
        public float viewRadius;

        public UnityEvent<GameObject, Npc> spawned = new UnityEvent<GameObject, Npc>();

        [Tooltip("With the npc_spoke. Show its text with rich text turned off.")]
        public UnityEvent<GameObject, Json> spoke = new UnityEvent<GameObject, Json>();

        private readonly Dictionary<string, GameObject> figures = new Dictionary<string, GameObject>();
        private readonly List<string> gone = new List<string>();
        private (string MapId, Vector3 At)? reported;
        private float reportedAt;

        public Gateway? Gateway { get; private set; }

        /// <summary>Takes charge of the gateway, and closes it when this is destroyed.</summary>
        public void Use(Gateway gateway)
        {
            Gateway?.Dispose();
            (Gateway, reported) = (gateway, null);
            gateway.Received += message =>
            {
                if (message["type"].Text == "npc_spoke" && figures.TryGetValue(message["npcId"].Text, out var figure))
                {
                    spoke.Invoke(figure, message);
                }
            };
        }

        private void Update()
        {
            if (Gateway == null) return;
            if (player != null && Time.unscaledTime - reportedAt >= ReportEverySeconds) Report(Gateway, player);
            Gateway.Poll();
            double now = Gateway.Town.Clock.Now;
            foreach (Npc npc in Gateway.Town.NpcsOn(mapId)) Move(npc, npc.PoseAt(now));
            foreach (string npcId in figures.Keys)
            {
                if (Gateway.Town.Find(npcId)?.MapId != mapId) gone.Add(npcId);
            }
            foreach (string npcId in gone)
            {
                if (figures.Remove(npcId, out var figure)) Destroy(figure);
            }
            gone.Clear();
        }

        private void OnDestroy() => Gateway?.Dispose();

        private void Report(Gateway gateway, Transform of)
        {
            Vector3 at = transform.InverseTransformPoint(of.position) * pixelsPerUnit;
            if (reported == (mapId, at)) return;
            (reported, reportedAt) = ((mapId, at), Time.unscaledTime);
            Json? fields = viewRadius > 0 ? new Json { ["viewRadius"] = (double)viewRadius } : null;
            gateway.Place(mapId, at.x, onGround ? -at.z : -at.y, fields);
        }

        private void Move(Npc npc, NpcPose pose)
        {
            bool isNew = !figures.ContainsKey(npc.Id);
            if (isNew)
            {
                if (npcPrefab == null) throw new InvalidOperationException("give the spawner an NPC prefab");
                figures[npc.Id] = Instantiate(npcPrefab, transform);
                figures[npc.Id].name = npc.Id;
            }
            GameObject figure = figures[npc.Id];
            // The service's y points down.
            float x = (float)pose.X / pixelsPerUnit, y = -(float)pose.Y / pixelsPerUnit;
            figure.transform.localPosition = onGround ? new Vector3(x, 0, y) : new Vector3(x, y, 0);
            if (isNew) spawned.Invoke(figure, npc);
        }
    }
}
