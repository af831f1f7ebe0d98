using System;
using System.Diagnostics;
using System.Globalization;

namespace WorldNpc
{
    /// <summary>An estimate of world time in Unix milliseconds, which runs on between messages.</summary>
    public sealed class WorldClock
    {
        private const double MinutesPerDay = 1440;

        private (double World, double Local) anchor;
        private (double World, DateTime Reading, double Pace) day = (0, DateTime.UnixEpoch, 0);

        /// <param name="localMs">Real time, which must never go back.</param>
        public WorldClock(Func<double>? localMs = null) =>
            LocalMs = localMs ?? (() => Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency);

        public double TimeScale { get; private set; } = 1;
        public double Now => anchor.World + (LocalMs() - anchor.Local) * TimeScale;

        /// <summary>What the town's own clock shows, which for a game clock is not world time.</summary>
        public DateTime Calendar => day.Reading.AddMilliseconds((Now - day.World) * day.Pace);

        internal Func<double> LocalMs { get; }

        /// <summary>Takes a reading that is <paramref name="ageMs"/> old: for a pong, half its round trip.</summary>
        public void Sync(double at, double ageMs = 0) => anchor = (at, LocalMs() - ageMs);

        internal void Set(Json snapshot, double ageMs)
        {
            var date = DateTime.ParseExact(snapshot["date"].Text, "yyyy-MM-dd", CultureInfo.InvariantCulture);
            double pace = snapshot["paused"].IsTrue ? 0 : MinutesPerDay / snapshot["dayLengthMinutes"].Number;
            day = (snapshot["at"].Number, date.AddMilliseconds(snapshot["timeMs"].Number), pace);
            TimeScale = snapshot["timeScale"].Number;
            Sync(day.World, ageMs);
        }

        // An event cannot come from the future, so one that seems to shows that the estimate is behind.
        internal void Witness(double at)
        {
            if (at > Now) Sync(at);
        }
    }
}
