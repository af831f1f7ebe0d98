using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace WorldNpc
{
    /// <summary>
    /// A WebSocket to the town that logs in, keeps a picture and a clock, and comes back by itself when it breaks.
    /// Use it from one thread, and call <see cref="Poll"/> each frame: every event is raised inside that call.
    /// </summary>
    public sealed class Gateway : IDisposable
    {
        private const double ReplyTimeoutMs = 30_000;

        private readonly Session session;
        private readonly HashSet<string> watched = new HashSet<string>();
        private readonly List<Question> questions = new List<Question>();
        private Json? presence;
        private WorldNpcException? closed;

        /// <param name="url">Such as ws://127.0.0.1:8081/world-npcs/ws.</param>
        /// <param name="token">Asked for each new socket, and again before its answer expires.</param>
        /// <param name="clock">For a test that moves real time itself.</param>
        public Gateway(string url, Func<Task<string>> token, WorldClock? clock = null)
            : this(url, token, true, clock) { }

        /// <summary>With a fixed token, it stops once that is refused or has expired.</summary>
        public Gateway(string url, string token, WorldClock? clock = null)
            : this(url, () => Task.FromResult(token), false, clock) { }

        private Gateway(string url, Func<Task<string>> token, bool renews, WorldClock? clock)
        {
            var address = new Uri(url);
            if (address.Scheme != "ws" && address.Scheme != "wss")
            {
                throw new ArgumentException("the gateway's address begins with ws:// or wss://", nameof(url));
            }
            Town = new TownPicture(clock);
            session = new Session(address, token, renews, Town.Clock);
            session.LoggedIn += Resume;
            session.Received += Receive;
            session.Lost += (why, willRetry) =>
            {
                if (!willRetry) ShutDown(why);
                Disconnected?.Invoke(why, willRetry);
            };
        }

        public event Action? Connected;

        /// <summary>With the cause, and whether it will try again.</summary>
        public event Action<WorldNpcException, bool>? Disconnected;

        /// <summary>Each message that is news, once <see cref="Town"/> shows it. Tell them apart by "type".</summary>
        public event Action<Json>? Received;

        public TownPicture Town { get; }
        public bool IsConnected => session.UserId != null;

        public void Poll()
        {
            session.Poll();
            while (questions.Count > 0 && questions[0].Deadline <= Town.Clock.LocalMs())
            {
                Settle(questions[0]).SetException(new WorldNpcException("timeout", "no reply came in time"));
            }
        }

        /// <summary>Says where this resident is, now and after each reconnect.</summary>
        /// <param name="fields">Their "name", "language", "publicId" or "viewRadius", which stays if left out.</param>
        public void Place(string mapId, double x, double y, Json? fields = null)
        {
            var now = new Json { ["type"] = "presence", ["mapId"] = mapId, ["x"] = x, ["y"] = y }.With(fields);
            session.Send(now);
            bool keepsRadius = now["viewRadius"].IsNull && presence != null && !presence["viewRadius"].IsNull;
            presence = keepsRadius ? now.With(new Json { ["viewRadius"] = presence!["viewRadius"] }) : now;
        }

        /// <summary>For a backend: follows a map, now and after each reconnect.</summary>
        public void Watch(string mapId)
        {
            watched.Add(mapId);
            session.Send(new Json { ["type"] = "watch", ["mapId"] = mapId });
        }

        public void Unwatch(string mapId)
        {
            watched.Remove(mapId);
            Town.Forget(mapId);
            session.Send(new Json { ["type"] = "unwatch", ["mapId"] = mapId });
        }

        /// <summary>
        /// Gives the "npc_spoke", or fails with a <see cref="WorldNpcException"/>. If the link breaks first, the
        /// message is sent again under its requestId, and counts once.
        /// </summary>
        /// <param name="fields">The message's other fields, such as "private".</param>
        public Task<Json> SayAsync(string npcId, string message, Json? fields = null)
        {
            if (closed != null) return Task.FromException<Json>(closed);
            var request = new Json
            {
                ["type"] = "npc_interact",
                ["npcId"] = npcId,
                ["message"] = message,
                ["requestId"] = Guid.NewGuid().ToString("N"),
            };
            var question = new Question(request.With(fields), Town.Clock.LocalMs() + ReplyTimeoutMs);
            questions.Add(question);
            session.Send(question.Request);
            return question.Reply.Task;
        }

        /// <summary>Starts the NPC's dialog tree or behavior, if it has one. False while the link is down.</summary>
        public bool Press(string npcId, Json? fields = null) =>
            session.Send(new Json { ["type"] = "npc_interact", ["npcId"] = npcId }.With(fields));

        /// <summary>Answers an "npc_dialog": 1 to 9, 0 past its end, or -1 to quit. False while offline.</summary>
        public bool Choose(Json dialog, int choice) => session.Send(new Json
        {
            ["type"] = "npc_choose",
            ["npcId"] = dialog["npcId"],
            ["userId"] = dialog["targetUserId"],
            ["entered"] = dialog["entered"],
            ["choice"] = choice,
        });

        public void Dispose() => ShutDown(new WorldNpcException("closed", "the gateway is closed"));

        private void ShutDown(WorldNpcException why)
        {
            closed = why;
            session.Dispose();
            while (questions.Count > 0) Settle(questions[0]).SetException(why);
        }

        private TaskCompletionSource<Json> Settle(Question question)
        {
            questions.Remove(question);
            return question.Reply;
        }

        private void Resume()
        {
            if (presence != null) session.Send(presence);
            foreach (string mapId in watched.ToArray()) Watch(mapId);
            foreach (Question question in questions) session.Send(question.Request);
            Connected?.Invoke();
        }

        private void Receive(Json message, double ageMs)
        {
            string type = message["type"].Text;
            bool isNews = true;
            if (type == "npc_snapshot")
            {
                // A resident follows one map at a time.
                foreach (string mapId in Town.MapIds.Except(watched).ToArray()) Town.Forget(mapId);
                Town.Reset(message, ageMs);
            }
            else if (!message["seq"].IsNull)
            {
                // A dialog's step comes again after a second press, and its last may come from a map that was left.
                isNews = Town.Apply(message) || type == "npc_dialog";
            }
            Question? question = questions.Find(asked => asked.IsAnsweredBy(message, session.UserId));
            if (question != null && type == "npc_spoke") Settle(question).SetResult(message);
            if (question != null && type == "npc_interaction_error")
            {
                Settle(question).SetException(new WorldNpcException(message["code"].Text, message["message"].Text));
            }
            if (isNews || question != null) Received?.Invoke(message);
        }

        private sealed class Question
        {
            public Question(Json request, double deadline) => (Request, Deadline) = (request, deadline);

            public Json Request { get; }
            public double Deadline { get; }
            public TaskCompletionSource<Json> Reply { get; } = new TaskCompletionSource<Json>();

            // Another resident may have chosen the same requestId.
            public bool IsAnsweredBy(Json message, string? userId) =>
                message["requestId"].Text == Request["requestId"].Text && (message["type"].Text != "npc_spoke" ||
                    message["targetUserId"].Text == (Request["userId"].IsNull ? userId : Request["userId"].Text));
        }
    }
}
