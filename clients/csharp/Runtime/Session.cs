using System;
using System.Threading.Tasks;

namespace WorldNpc
{
    // Keeps a link logged in: it renews the token, syncs the clock, notices silence and connects again.
    internal sealed class Session : IDisposable
    {
        private const double PingEveryMs = 15_000;
        private const double StableMs = 5000;
        private const double DayMs = 86_400_000;

        private readonly Uri url;
        private readonly Func<Task<string>> token;
        private readonly bool renews;
        private readonly WorldClock clock;
        private readonly Random jitter = new Random();
        private Link? link;
        private Task<string>? nextToken;
        private double retryAt = double.NegativeInfinity, loginAt, loggedInAt, pingedAt;
        private int failures;
        private bool heard;

        public Session(Uri url, Func<Task<string>> token, bool renews, WorldClock clock) =>
            (this.url, this.token, this.renews, this.clock) = (url, token, renews, clock);

        public event Action? LoggedIn;
        public event Action<Json, double>? Received; // With its age in milliseconds.
        public event Action<WorldNpcException, bool>? Lost; // With whether it will retry.

        // Null while it is not logged in.
        public string? UserId { get; private set; }

        public bool Send(Json message)
        {
            if (UserId != null) link?.Send(message);
            return UserId != null;
        }

        public void Poll()
        {
            if (link == null && clock.LocalMs() >= retryAt)
            {
                link = new Link(url, clock.LocalMs);
                (loginAt, pingedAt, heard) = (double.NegativeInfinity, clock.LocalMs(), false);
            }
            if (link is not Link current) return;
            WorldNpcException? failure = current.Failure;
            // A handler may close the session, or poll it.
            for (int left = current.Unread; left > 0 && link == current && current.Unread > 0; left--)
            {
                var (message, receivedAt) = current.Take();
                Receive(message, receivedAt);
            }
            if (link == current && (failure ?? LogIn(current) ?? CheckPulse()) is WorldNpcException why) Lose(why);
        }

        public void Dispose()
        {
            link?.Dispose();
            (link, UserId, nextToken, retryAt) = (null, null, null, double.PositiveInfinity);
        }

        // NaN for a token that does not say.
        private static double LifeLeftMs(string token)
        {
            try
            {
                string claims = (token + ".").Split('.')[1].Replace('-', '+').Replace('_', '/');
                byte[] bytes = Convert.FromBase64String(claims.PadRight((claims.Length + 3) / 4 * 4, '='));
                double expires = Json.Parse(System.Text.Encoding.UTF8.GetString(bytes))["exp"].Number;
                return expires * 1000 - DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
            }
            catch (FormatException)
            {
                return double.NaN;
            }
        }

        private WorldNpcException? LogIn(Link current)
        {
            try
            {
                if (clock.LocalMs() >= loginAt) (loginAt, nextToken) = (double.PositiveInfinity, token());
                if (nextToken?.IsCompleted != true) return null;
                string text = nextToken.GetAwaiter().GetResult().Trim();
                nextToken = null;
                current.Send(new Json { ["type"] = "login", ["token"] = text });
                double leftMs = LifeLeftMs(text);
                if (renews && leftMs > 0) loginAt = clock.LocalMs() + Math.Clamp(leftMs * 0.75, 250, DayMs);
                return null;
            }
            catch (Exception cause)
            {
                return new WorldNpcException("network", "no token could be had: " + cause.Message, cause);
            }
        }

        private WorldNpcException? CheckPulse()
        {
            if (clock.LocalMs() - pingedAt < PingEveryMs) return null;
            if (!heard) return new WorldNpcException("timeout", "the service has gone silent");
            Ping();
            return null;
        }

        private void Ping()
        {
            (pingedAt, heard) = (clock.LocalMs(), false);
            Send(new Json { ["type"] = "ping" });
        }

        private void Receive(Json message, double receivedAt)
        {
            heard = true;
            string type = message["type"].Text;
            double ageMs = clock.LocalMs() - receivedAt;
            if (type == "pong") clock.Sync(message["at"].Number, ageMs + (receivedAt - pingedAt) / 2);
            // A large snapshot is old by the time that it has come.
            if (type == "npc_snapshot") Ping();
            if (type == "login_ok" && UserId == null)
            {
                (UserId, loggedInAt) = (message["userId"].Text, receivedAt);
                clock.Sync(message["at"].Number, ageMs);
                LoggedIn?.Invoke();
            }
            Received?.Invoke(message, ageMs);
        }

        private void Lose(WorldNpcException why)
        {
            // The waits start afresh only after a link that lasted. Jitter keeps a crowd from returning all at once.
            if (UserId != null && clock.LocalMs() - loggedInAt > StableMs) failures = 0;
            Dispose();
            bool retries = why.Code == "unauthenticated" ? renews
                : !(why.Code is "forbidden" or "not_found" or "invalid_request" or "too_large");
            double waitMs = Math.Min(15_000, 250 * Math.Pow(2, failures++)) * (0.5 + jitter.NextDouble() / 2);
            if (retries) retryAt = clock.LocalMs() + waitMs;
            Lost?.Invoke(why, retries);
        }
    }
}
