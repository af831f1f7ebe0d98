using System;

namespace WorldNpc
{
    /// <summary>A refusal, or a failure to reach the service.</summary>
    public sealed class WorldNpcException : Exception
    {
        public WorldNpcException(string code, string message, Exception? cause = null) : base(message, cause) =>
            Code = code;

        /// <summary>The service's code, such as "too_far", or else "network", "timeout" or "closed".</summary>
        public string Code { get; }

        /// <summary>How long to wait, after "throttled" or "overloaded".</summary>
        public TimeSpan? RetryAfter { get; internal set; }
    }
}
