// Does with the C# client what tests/engines/puppet.py says, one line of JSON at a time.
using System.Globalization;
using System.Net.Sockets;
using WorldNpc;

// Its numbers have a decimal comma.
CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("de-DE");
using var control = new TcpClient("127.0.0.1", int.Parse(args[0], CultureInfo.InvariantCulture)) { NoDelay = true };
using var input = new StreamReader(control.GetStream());
using var output = new StreamWriter(control.GetStream()) { AutoFlush = true };
int mainThread = Environment.CurrentManagedThreadId;
var watch = System.Diagnostics.Stopwatch.StartNew();
double skippedMs = 0;
var town = new TownPicture();
Gateway? gateway = null;
var seen = new List<Json>();

for (var line = input.ReadLineAsync(); ; Thread.Sleep(1))
{
    gateway?.Poll();
    if (!line.IsCompleted) continue;
    if (line.Result == null) return;
    output.WriteLine(Obey(Json.Parse(line.Result)));
    line = input.ReadLineAsync();
}

void Note(string type, Json fields)
{
    if (Environment.CurrentManagedThreadId != mainThread) Environment.FailFast(type + " came on another thread");
    seen.Add(fields.With(new Json { ["type"] = type }));
}

static Json Refusal(WorldNpcException why) => new() { ["code"] = why.Code, ["message"] = why.Message };

void Open(Json order)
{
    var tokens = new Queue<Json>(order["tokens"].Items);
    var clock = new WorldClock(() => watch.Elapsed.TotalMilliseconds + skippedMs);
    async Task<string> NextToken()
    {
        await Task.Yield();
        return (tokens.Count > 1 ? tokens.Dequeue() : tokens.Peek()).Text;
    }
    gateway = tokens.Count == 0 ? new Gateway(order["url"].Text, order["token"].Text, clock)
        : new Gateway(order["url"].Text, NextToken, clock);
    town = gateway.Town;
    gateway.Connected += () => Note("connected", Json.Null);
    gateway.Disconnected += (why, retries) => Note("disconnected", Refusal(why).With(new() { ["retries"] = retries }));
    gateway.Received += message =>
        Note(message["type"].Text, message["npcs"].IsNull ? message : message.With(new() { ["npcs"] = Json.Null }));
}

async void Say(Json order)
{
    try
    {
        Note("reply", await gateway!.SayAsync(order["npcId"].Text, order["message"].Text));
    }
    catch (WorldNpcException why)
    {
        Note("reply", Refusal(why));
    }
}

Json Call(Json order)
{
    using var api = new Api(order["url"].Text, order["token"].Text);
    try
    {
        return api.PostAsync($"/residents/{order["userId"].Text}/account", order["body"]).GetAwaiter().GetResult();
    }
    catch (WorldNpcException why)
    {
        return Refusal(why);
    }
}

Json Picture()
{
    var npcs = new Json();
    double now = town.Clock.Now;
    foreach (Npc npc in town.MapIds.SelectMany(town.NpcsOn).Select(one => town.Find(one.Id)!))
    {
        NpcPose pose = npc.PoseAt(now);
        Json heading = pose.Heading is double radians ? radians : Json.Null;
        npcs[npc.Id] = new()
        {
            ["mapId"] = npc.MapId,
            ["x"] = pose.X,
            ["y"] = pose.Y,
            ["heading"] = heading,
            ["ambient"] = npc.IsAmbient,
            ["object"] = npc.ObjectId,
        };
    }
    string calendar = town.Clock.Calendar.ToString("yyyy-MM-dd HH:mm", CultureInfo.InvariantCulture);
    return new() { ["now"] = now, ["calendar"] = calendar, ["npcs"] = npcs };
}

Json Obey(Json order)
{
    switch (order["do"].Text)
    {
        case "echo": return order["value"];
        case "blank": town = new TownPicture(new WorldClock(() => skippedMs)); break;
        case "apply": return town.Apply(order["event"]);
        case "pong": town.Clock.Sync(order["at"].Number, order["roundTripMs"].Number / 2); break;
        case "skip": skippedMs += order["ms"].Number; break;
        case "picture": return Picture();
        case "open": Open(order); break;
        case "close": gateway!.Dispose(); break;
        case "place": gateway!.Place(order["mapId"].Text, order["x"].Number, order["y"].Number, order["fields"]); break;
        case "watch": gateway!.Watch(order["mapId"].Text); break;
        case "unwatch": gateway!.Unwatch(order["mapId"].Text); break;
        case "say": Say(order); break;
        case "press": return gateway!.Press(order["npcId"].Text);
        case "choose": return gateway!.Choose(order["dialog"], (int)order["choice"].Whole);
        case "pay": return Call(order);
        case "seen":
            Json news = seen.ToArray();
            seen.Clear();
            return news;
        default: throw new ArgumentException(order.ToString());
    }
    return Json.Null;
}
