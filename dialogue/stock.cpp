#include "dialogue/stock.h"

#include "dialogue/fill.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Lines = std::vector<std::string_view>;

// A greeting is followed by a line on what the NPC is doing. Neither may answer anything, as the message is unread.
// A title may be a noun, an order or a whole sentence, so it stands only within quotes.
Lines english(Situation situation) {
  switch (situation) {
    case Situation::stranger:
      return {"Hello, I don't think we've met. I'm {npc}.", "A new face! I'm {npc}.", "Hello there. The name's {npc}."};
    case Situation::known:
      return {"Good to see you, {player}.", "Ah, it's you.", "Hello again, {player}.", "I hear you, {player}."};
    case Situation::work:
      return {"You've caught me in the middle of work, so forgive me if I keep at it.",
              "My list for today says “{activity}”, and it won't see to itself.",
              "There's plenty to do here yet. Stay a while, if you don't mind me working.",
              "My mind's on the job just now. I'll be better company later.",
              "If you ever need me at this hour, try {place} first."};
    case Situation::eat:
      return {"I'm just having a bite. Have you eaten?", "Let me finish this before it gets cold.",
              "I think better on a full stomach, so give me a minute.", "Sit down if you like. I'm nearly done eating.",
              "This is the one part of the day I refuse to hurry."};
    case Situation::social:
      return {"I came to hear what everyone's been up to.", "Join us, if you like. There's always room for one more.",
              "It does me good to be among people for a bit.",
              "Stay long enough at {place} and you'll hear all the news.",
              "I only meant to stop for a minute, and look at me."};
    case Situation::leisure:
      return {"I've a little time to myself, and I mean to enjoy it.", "I never get tired of this spot.",
              "Nothing on my list but “{activity}”, and that suits me.", "No work for me just now. It can wait.",
              "You're welcome to keep me company."};
    case Situation::rest:
      return {"I'm taking things slowly for a bit.", "You've found me in a quiet moment.",
              "I'm just catching my breath.", "Nothing much is happening here, and I like it that way.",
              "Don't mind me. I'm in no hurry to do anything."};
    case Situation::sleep:
      return {"Mm? I was asleep. Can it wait until I'm up?", "Not now... let me sleep a little longer.",
              "Who's there? Oh. Come back when I'm awake, would you?", "Hm... ask me when I've got both eyes open."};
    case Situation::walking:
      return {"I'm on my way to {place}, so I can't stop long.", "If you want me later, I'll be at {place}.",
              "I'm just passing through. Next on my list is “{activity}”.",
              "I'd stay and talk, but I should get going.", "I'm headed for {place}, if you're going that way."};
  }
  return {};
}

Lines chinese(Situation situation) {
  switch (situation) {
    case Situation::stranger:
      return {"你好，咱们还没见过吧？我是{npc}。", "是新面孔呀！我叫{npc}。", "你好，叫我{npc}就行。"};
    case Situation::known: return {"{player}，见到你真好。", "是你呀。", "又见面了，{player}。", "嗯，我听着呢。"};
    case Situation::work:
      return {"我手头正忙着，边干边聊，别见怪。", "今天排的是“{activity}”，可不能耽误。",
              "这儿的活还多着呢，你随便看看。", "我这会儿心思都在活上，忙完再好好聊。",
              "这个点要找我，来{place}准没错。"};
    case Situation::eat:
      return {"我正吃着呢，你吃过了吗？", "等我先吃完这口，凉了就不香了。", "吃饱了才有力气想事情，稍等我一下。",
              "坐吧，我快吃完了。", "一天里就数吃饭这事急不得。"};
    case Situation::social:
      return {"我来听听大家最近都在忙什么。", "一起聊聊吧，人多热闹。", "和大家待一会儿，心情都好了。",
              "在{place}多待一会儿，什么新鲜事都听得到。", "本来只想待一小会儿，一聊就忘了时间。"};
    case Situation::leisure:
      return {"难得有点空闲，我得好好享受。", "这地方我怎么待都不腻。", "这会儿的安排只有“{activity}”，正合我意。",
              "现在不干活，有事也等会儿再说。", "不忙的话，陪我待一会儿吧。"};
    case Situation::rest:
      return {"我正歇着呢。", "这会儿正好清静。", "让我先缓口气。", "这儿没什么事，这样就挺好。",
              "我不赶时间，你随意。"};
    case Situation::sleep:
      return {"唔……我正睡着呢，等我起来再说吧。", "让我再睡一会儿……", "谁呀？哦，等我睡醒再来好吗？",
              "嗯……眼睛都睁不开了，回头再聊。"};
    case Situation::walking:
      return {"我正要去{place}，不能久留。", "待会儿要找我，就来{place}。", "我只是路过，接下来的安排是“{activity}”。",
              "真想多聊几句，可我得走了。", "我往{place}去，顺路的话一起走吧。"};
  }
  return {};
}

Lines authored(const std::vector<StockLine>& lines, Situation one, Situation another) {
  Lines fitting;
  for (const StockLine& line : lines) {
    if (line.situation == one || line.situation == another) fitting.emplace_back(line.text);
  }
  return fitting;
}

Situation situation_of(const Speaker& speaker) {
  if (speaker.walking) return Situation::walking;
  return speaker.activity.kind == ActivityKind::talk ? Situation::social
                                                     : id_at<Situation>(index(speaker.activity.kind));
}

std::string choose(const ChatBrief& brief, bool have_met, std::uint64_t seed) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.speaker.npc);
  const Situation doing = situation_of(brief.speaker);
  const Situation meeting = have_met ? Situation::known : Situation::stranger;
  const auto pick = [&](const Lines& lines) { return std::string(lines[seed % lines.size()]); };

  // A sleeper greets no one if it has anything else to say.
  for (const Situation also : {doing == Situation::sleep ? doing : meeting, meeting}) {
    for (const auto* lines : {&npc.lines, &town.lines}) {
      if (const Lines fitting = authored(*lines, doing, also); !fitting.empty()) return pick(fitting);
    }
  }
  const auto built_in = town.language == Language::chinese ? chinese : english;
  if (doing == Situation::sleep) return pick(built_in(doing));
  return pick(built_in(meeting)).append(Wording{town.language}(" ", "")) + pick(built_in(doing));
}

}  // namespace

std::string stock_reply(const ChatBrief& brief, bool have_met, std::uint64_t seed) {
  const Town& town = *brief.town;
  const std::string line = choose(brief, have_met, seed);
  std::string player = one_line(brief.resident_name);
  if (player.empty()) player = Wording{town.language}(line.starts_with("{player}") ? "Friend" : "friend", "朋友");
  return fill(line, {{"npc", town.npc(brief.speaker.npc).name},
                     {"player", player},
                     {"place", town.place_name(town.npc(brief.speaker.npc), brief.speaker.activity.location)},
                     {"activity", brief.speaker.activity.title.view()}});
}

}  // namespace world_npc::dialogue
