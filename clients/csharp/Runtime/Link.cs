using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace WorldNpc
{
    // One WebSocket. It is read, parsed and written on the thread pool, and the gateway's thread only meets its queues.
    internal sealed class Link : IDisposable
    {
        private const int MaxMessageBytes = 256 << 20;
        // Past this the socket is left unread, and the service closes it if the game stays paused.
        private const int MaxUnreadMessages = 10_000;

        private readonly ClientWebSocket socket = new ClientWebSocket();
        private readonly CancellationTokenSource stop = new CancellationTokenSource();
        private readonly ConcurrentQueue<(Json, double)> inbox = new ConcurrentQueue<(Json, double)>();
        private readonly SemaphoreSlim room = new SemaphoreSlim(MaxUnreadMessages);
        private Task sent;
        private volatile WorldNpcException? failure;

        public Link(Uri url, Func<double> localMs)
        {
            CancellationToken cancel = stop.Token;
            Task opened = sent = Task.Run(() => socket.ConnectAsync(url, cancel));
            _ = Task.Run(() => ReadAsync(opened, localMs, cancel));
        }

        // Set once the last message is in the inbox.
        public WorldNpcException? Failure => failure;
        public int Unread => inbox.Count;

        public (Json Message, double ReceivedAt) Take()
        {
            inbox.TryDequeue(out var next);
            room.Release();
            return next;
        }

        public void Send(Json message) => sent = SendAsync(sent, Encoding.UTF8.GetBytes(message.ToString()));

        public void Dispose()
        {
            stop.Cancel();
            socket.Dispose();
        }

        private async Task SendAsync(Task earlier, byte[] bytes)
        {
            try
            {
                await earlier.ConfigureAwait(false);
                await socket.SendAsync(bytes.AsMemory(), WebSocketMessageType.Text, true, stop.Token)
                    .ConfigureAwait(false);
            }
            catch (Exception)
            {
                // The reader meets the same failure, and has the service's reason for it.
            }
        }

        private async Task ReadAsync(Task opened, Func<double> localMs, CancellationToken cancel)
        {
            try
            {
                await opened.ConfigureAwait(false);
                var block = new byte[1 << 16];
                Json last = Json.Null;
                while (await ReceiveAsync(block, cancel).ConfigureAwait(false) is string text)
                {
                    double receivedAt = localMs();
                    inbox.Enqueue((last = Json.Parse(text), receivedAt));
                    await room.WaitAsync(cancel).ConfigureAwait(false);
                }
                string code = socket.CloseStatusDescription;
                bool refused = socket.CloseStatus == WebSocketCloseStatus.PolicyViolation || code == "overloaded";
                failure = refused ? new WorldNpcException(code, last["code"].Text == code ? last["message"].Text : code)
                    : new WorldNpcException("network", "the service closed the link");
            }
            catch (Exception cause)
            {
                failure = cause as WorldNpcException ?? new WorldNpcException("network", cause.Message, cause);
            }
        }

        // Null once the service has closed the socket.
        private async Task<string?> ReceiveAsync(byte[] block, CancellationToken cancel)
        {
            using var message = new MemoryStream();
            while (message.Length <= MaxMessageBytes)
            {
                var piece = await socket.ReceiveAsync(block.AsMemory(), cancel).ConfigureAwait(false);
                if (piece.MessageType == WebSocketMessageType.Close) return null;
                message.Write(block, 0, piece.Count);
                if (piece.EndOfMessage) return Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length);
            }
            throw new WorldNpcException("too_large", "a message from the service is over 256 MiB");
        }
    }
}
