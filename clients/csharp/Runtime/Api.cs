using System;
using System.Globalization;
using System.Linq;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace WorldNpc
{
    /// <summary>
    /// Calls any HTTP route, from any thread. A route is under /world-npcs, and is written as <c>$"/npcs/{id}/say"</c>:
    /// each value in it is escaped. A call that fails throws a <see cref="WorldNpcException"/>.
    /// </summary>
    public sealed class Api : IDisposable
    {
        // Longer than the longest wait for events.
        private readonly HttpClient http = new HttpClient { Timeout = TimeSpan.FromSeconds(90) };
        private readonly string root;
        private readonly Func<Task<string>> token;

        /// <param name="url">Such as http://127.0.0.1:8080.</param>
        /// <param name="token">Asked before each call, so it should cache its answer.</param>
        public Api(string url, Func<Task<string>> token) => (root, this.token) = (url.TrimEnd('/'), token);

        public Api(string url, string token) : this(url, () => Task.FromResult(token)) { }

        public Task<Json> GetAsync(FormattableString route, CancellationToken cancel = default) =>
            SendAsync(HttpMethod.Get, route, null, cancel);

        public Task<Json> PostAsync(FormattableString route, Json body, CancellationToken cancel = default) =>
            SendAsync(HttpMethod.Post, route, body, cancel);

        public Task<Json> PutAsync(FormattableString route, Json body, CancellationToken cancel = default) =>
            SendAsync(HttpMethod.Put, route, body, cancel);

        public Task<Json> PatchAsync(FormattableString route, Json body, CancellationToken cancel = default) =>
            SendAsync(HttpMethod.Patch, route, body, cancel);

        public Task<Json> DeleteAsync(FormattableString route, CancellationToken cancel = default) =>
            SendAsync(HttpMethod.Delete, route, null, cancel);

        public void Dispose() => http.Dispose();

        private static string Escape(object? value)
        {
            string text = value is bool truth ? (truth ? "true" : "false")
                : Convert.ToString(value, CultureInfo.InvariantCulture);
            // Uri would resolve these, even escaped, and so call another route.
            if (text == "." || text == "..") throw new WorldNpcException("invalid_request", $"\"{text}\" is no id");
            return Uri.EscapeDataString(text);
        }

        private async Task<Json> SendAsync(
            HttpMethod method, FormattableString route, Json? body, CancellationToken cancel)
        {
            object[] values = route.GetArguments().Select(Escape).ToArray<object>();
            string path = string.Format(CultureInfo.InvariantCulture, route.Format, values);
            using var request = new HttpRequestMessage(method, root + "/world-npcs" + path);
            string bearer = await token().ConfigureAwait(false);
            request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", bearer.Trim());
            if (body != null) request.Content = new StringContent(body.ToString(), Encoding.UTF8, "application/json");
            try
            {
                using var response = await http.SendAsync(request, cancel).ConfigureAwait(false);
                string text = await response.Content.ReadAsStringAsync().ConfigureAwait(false);
                Json reply = text.Length == 0 ? Json.Null : Json.Parse(text);
                if (response.IsSuccessStatusCode) return reply;
                Json error = reply["error"];
                if (error["code"].IsNull) throw new FormatException($"{response.StatusCode} is not from world-npc");
                throw new WorldNpcException(error["code"].Text, error["message"].Text)
                {
                    RetryAfter = response.Headers.RetryAfter?.Delta,
                };
            }
            catch (Exception cause) when (cause is HttpRequestException || cause is FormatException)
            {
                throw new WorldNpcException("network", cause.Message, cause);
            }
            catch (OperationCanceledException cause) when (!cancel.IsCancellationRequested)
            {
                throw new WorldNpcException("timeout", "the service did not answer", cause);
            }
        }
    }
}
