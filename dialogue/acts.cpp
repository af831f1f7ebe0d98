#include "dialogue/acts.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "language/words.h"
#include "model/schema.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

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
      return say("to come along with them, and name no place or time", "对方请你跟着走，没说地点和时间");
    case ActKind::lead: return say("to take or show them to a place now", "对方请你现在带路去某处");
    case ActKind::stop: return say("to stop going with them", "对方请你不要再同行");
    default: return say("to be at a place at a later time", "对方约你稍后某个时间在某处见面");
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
  std::string text(
      say("- message: what their last message is: \"greeting\", \"statement\", \"question\" (they want to know "
          "something) or \"request\" (they want you to do something)\n"
          "- act: {\"name\":\"none\"}, unless it is a request for one of these:\n",
          "- message: 对方刚说的是哪一种：\"greeting\"（问候）、\"statement\"（陈述）、\"question\"（提问）或 "
          "\"request\"（请你做事）\n"
          "- act: {\"name\":\"none\"}，除非对方请你做下面某一件：\n"));
  for (const auto& [name, description, args] : menu.offers) {
    JsonWriter out;
    out.begin_object().field("name", name);
    if (takes_a_place(name)) out.field("place", "...");
    if (act_kind_named(name) == ActKind::meet) out.field("time", "HH:MM");
    for (const auto& [key, choices] : args) out.field(key, fmt::to_string(fmt::join(choices, "|")));
    const std::string_view asked = description.empty() ? built_in_description(act_kind_named(name), say) : description;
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
  const auto named = [](std::string_view name) {
    return SchemaWriter::Members{{"name", SchemaWriter::one_of(std::array{name})}};
  };
  std::vector<std::string> forms{SchemaWriter::object(named("none"))};
  for (const auto& [name, description, args] : menu.offers) {
    SchemaWriter::Members members = named(name);
    if (takes_a_place(name))
      members.emplace_back("place", bounded ? SchemaWriter::one_of(places) : SchemaWriter{false}.text(0, 0));
    if (act_kind_named(name) == ActKind::meet)
      members.emplace_back("time", SchemaWriter{bounded}.pattern("^([01][0-9]|2[0-3]):[0-5][0-9]$"));
    for (const auto& [key, choices] : args) members.emplace_back(key, SchemaWriter::one_of(choices));
    forms.push_back(SchemaWriter::object(members));
  }
  return fmt::format(R"({{"anyOf":[{}]}})", fmt::join(forms, ","));
}

bool is_an_act(const Json& act) { return !name_in(act).empty() && name_in(act) != "none"; }

Result<ActCall> read_act(const Json& act, const ActMenu& menu) {
  const auto offer =
      std::ranges::find(menu.offers, name_in(act), [](const auto& each) { return ascii_lower(each.name); });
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
