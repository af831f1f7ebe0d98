#include "dialogue/acts.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "language/words.h"
#include "model/schema.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

// A small model picks an act that shares a word with the message before it picks "none". It does pick a name that says
// what the message is.
struct NoAct {
  std::string_view name;
  std::string_view english;
  std::string_view chinese;
};
constexpr std::array<NoAct, 3> kNoActs{{
    {"chat", "they greet you, or remark on something", "对方打招呼，或随口说起什么"},
    {"answer", "they ask a question", "对方提问"},
    {"decline", "they ask for anything not listed here", "对方要这里没列出的事"},
}};

auto find_offer(const ActMenu& menu, std::string_view name) {
  return std::ranges::find(menu.offers, name, [](const auto& each) { return ascii_lower(each.name); });
}

// An author may have given an act the same name.
std::string_view name_for(const NoAct& no_act, const ActMenu& menu) {
  return find_offer(menu, no_act.name) == menu.offers.end() ? no_act.name : "none";
}

bool takes_a_place(std::string_view name) {
  return act_kind_named(name) == ActKind::lead || act_kind_named(name) == ActKind::meet;
}

std::string name_in(const Json& act) {
  return ascii_lower(trim(act.is_string() ? act.text() : act.member("name").text()));
}

// Some models put an act's arguments in an object of their own.
Json argument(const Json& act, std::string_view key) {
  return act.member(key).exists() ? act.member(key) : act.member("args").member(key);
}

std::string_view built_in_description(ActKind kind, const Wording& say) {
  switch (kind) {
    case ActKind::follow:
      return say("they ask you to come along with them, and name no place or time", "对方请你跟着走，没说地点和时间");
    case ActKind::lead: return say("they ask you to take or show them to a place now", "对方请你现在带路去某处");
    case ActKind::stop: return say("they ask you to stop going with them", "对方请你不要再同行");
    default: return say("they ask you to be at a place at a later time", "对方约你稍后某个时间在某处见面");
  }
}

// The same words, or else the only choice that has them.
template <class Choices, class Name>
auto find_named(const Choices& choices, std::string_view written, const Name& name_of) {
  const std::string key = language::name_key(written);
  const auto key_of = [&](const auto& choice) { return language::name_key(std::invoke(name_of, choice)); };
  if (const auto same = std::ranges::find(choices, written, name_of); same != choices.end()) return same;
  if (key.empty()) return choices.end();
  if (const auto alike = std::ranges::find(choices, key, key_of); alike != choices.end()) return alike;
  const auto is_part = [&](const auto& choice) {
    return language::has_words(key_of(choice), key) || language::has_words(key, key_of(choice));
  };
  return std::ranges::count_if(choices, is_part) == 1 ? std::ranges::find_if(choices, is_part) : choices.end();
}

}  // namespace

ActMenu act_menu(const ChatBrief& brief, const std::vector<LocationId>& destinations) {
  ActMenu menu{brief.regard.offers};
  for (const LocationId id : destinations)
    menu.places.push_back({brief.town->location(id).id, brief.town->location(id).name});
  // A small model falls back on the first that it reads, so the vaguest comes last.
  std::ranges::stable_sort(menu.offers, std::greater{}, [](const auto& offer) { return act_kind_named(offer.name); });
  if (menu.places.empty()) std::erase_if(menu.offers, [](const auto& offer) { return takes_a_place(offer.name); });
  return menu;
}

std::string act_instructions(const ActMenu& menu, const Language& language) {
  const Wording say{language};
  std::string text(say("- act: what their last message asks of you, if you agree to it:\n",
                       "- act: 对方刚提出的事里，你答应做的那一件：\n"));
  for (const NoAct& each : kNoActs)
    text += fmt::format("  {} -> {{\"name\":\"{}\"}}\n", say(each.english, each.chinese), name_for(each, menu));
  for (const auto& [name, description, args] : menu.offers) {
    JsonWriter out;
    out.begin_object().field("name", name);
    if (takes_a_place(name)) out.field("place", "...");
    if (act_kind_named(name) == ActKind::meet) out.field("time", "HH:MM");
    for (const auto& [key, choices] : args) out.field(key, fmt::to_string(fmt::join(choices, "|")));
    const std::string asked = description.empty()
                                  ? std::string(built_in_description(act_kind_named(name), say))
                                  : fmt::format("{}{}", say("they ask for this: ", "对方想要："), description);
    text += fmt::format("  {} -> {}\n", asked, out.end_object().take());
  }
  return text;
}

std::string act_schema(const ActMenu& menu, bool bounded) {
  using model::SchemaWriter;
  std::vector<std::string_view> places;
  for (const ActMenu::Place& place : menu.places) {
    if (std::ranges::count(places, place.name) == 0) places.emplace_back(place.name);
  }
  std::vector<std::string_view> no_acts{"none"};
  for (const NoAct& each : kNoActs) {
    if (name_for(each, menu) == each.name) no_acts.push_back(each.name);
  }
  std::vector<std::string> forms{SchemaWriter::object({{"name", SchemaWriter::one_of(no_acts)}})};
  for (const auto& [name, description, args] : menu.offers) {
    SchemaWriter::Members members{{"name", SchemaWriter::one_of(std::array{std::string_view(name)})}};
    if (takes_a_place(name))
      members.emplace_back("place", bounded ? SchemaWriter::one_of(places) : SchemaWriter{false}.text(0, 0));
    if (act_kind_named(name) == ActKind::meet)
      members.emplace_back("time", SchemaWriter{bounded}.pattern("^([01][0-9]|2[0-3]):[0-5][0-9]$"));
    for (const auto& [key, choices] : args) members.emplace_back(key, SchemaWriter::one_of(choices));
    forms.push_back(SchemaWriter::object(members));
  }
  return fmt::format(R"({{"anyOf":[{}]}})", fmt::join(forms, ","));
}

bool is_an_act(const Json& act, const ActMenu& menu) {
  const std::string name = name_in(act);
  const auto means_none = [&](const NoAct& each) { return name_for(each, menu) == name; };
  return !name.empty() && name != "none" && std::ranges::none_of(kNoActs, means_none);
}

Result<ActCall> read_act(const Json& act, const ActMenu& menu) {
  const auto offer = find_offer(menu, name_in(act));
  if (offer == menu.offers.end()) return fail("that is not something that you can do now");
  ActCall call{offer->name};
  if (takes_a_place(call.name)) {
    const auto place = find_named(menu.places, argument(act, "place").text(), &ActMenu::Place::name);
    if (place == menu.places.end()) return fail("that is not a place where you can go");
    call.location_id = place->id;
  }
  if (act_kind_named(call.name) == ActKind::meet) {
    const auto minute = parse_minute(argument(act, "time").text());
    if (!minute) return fail("no time of day was agreed");
    call.minute = *minute % kMinutesPerDay;
  }
  for (const auto& [key, choices] : offer->args) {
    const auto choice = find_named(choices, argument(act, key).as_written(), std::identity{});
    if (choice == choices.end()) return fail(fmt::format("{} must be one of {}", key, fmt::join(choices, ", ")));
    call.args[key] = *choice;
  }
  return call;
}

}  // namespace world_npc::dialogue
