#include "importers/cards/import.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/token_allowance.h"
#include "importers/cards/greeting.h"
#include "importers/cards/macros.h"
#include "importers/json_editor.h"
#include "language/placeholders.h"
#include "language/sentences.h"
#include "language/words.h"

namespace world_npc::cards {
namespace {

using importers::json_list;
using importers::json_text;
using Texts = std::vector<std::string>;

// A personality is in every prompt, and a prompt has room for about three such pieces of lore.
constexpr std::size_t kPersonalityCharacters = 2000;
constexpr int kPersonalityTokens = 600;
constexpr std::size_t kPieceCharacters = 800;
constexpr int kPieceTokens = 200;
constexpr std::size_t kMaxIdCharacters = 80;
constexpr std::size_t kMaxKeyCharacters = 120;
constexpr std::size_t kReadOfAGreeting = 10'000;
constexpr std::size_t kMaxLore = 10'000;  // Past this the world is refused, so no more is made.

// Cuts off the beginning of `text`, at a sentence's end unless that would waste half of the room.
std::string take_piece(std::string_view& text, std::size_t characters, int tokens, const Language& language) {
  std::string_view piece = first_tokens(first_characters(text, characters), tokens);
  if (piece.size() < text.size()) {
    const std::string_view sentences = language::whole_sentences(piece, language);
    const std::string_view words =
        language::first_words(first_characters(text, characters + 1), count_characters(piece));
    if (!words.empty()) piece = sentences.size() > words.size() / 2 ? sentences : words;
  }
  text = trim(text.substr(piece.size()));
  return std::string(piece);
}

std::string unused_id(const std::string& stem, std::set<std::string>& taken) {
  std::string id = stem;
  for (int number = 2; !taken.insert(id).second; ++number) id = fmt::format("{}_{}", stem, number);
  return id;
}

class Importer {
 public:
  Importer(const Town& town, const Json& world, std::optional<LocationId> home) : town_(town), home_(home) {
    for (const Npc& npc : town.npcs) {
      npc_ids_.insert(npc.id);
      names_.insert(language::fold(npc.name));
      if (npc.is_placed()) continue;
      for (const LocationId place : own_places(npc)) in_use_.insert(place);
      radius_ = std::max(radius_.value_or(0), npc.radius);
    }
    for (const Json& piece : world.member("lore")) lore_ids_.emplace(trim(piece.member("id").as_written()));
    visitor_ = town.strings[language::Text::player_in_dialog].view();
    if (town.language.code() == "en") visitor_.insert(0, "the ");
  }

  void add(const Card& card) {
    if (!names_.insert(language::fold(card.name)).second) {
      report.push_back(
          fmt::format("{}: the town already has {}, who is left as written", card.file, in_quotes(card.name)));
      return;
    }
    left_out_ = card.left_out;
    const std::string slug(first_characters(language::slug(card.name), kMaxIdCharacters));
    const std::string id = unused_id(slug.empty() ? "unnamed" : slug, npc_ids_);
    const Names names{card.nickname.empty() ? card.name : card.nickname, visitor_};
    const Location& home = town_.location(choose_home());
    const std::size_t lore_before = lore.size();

    std::string npc =
        fmt::format(R"({{"id": {}, "name": {}, "home": {})", json_text(id), json_text(card.name), json_text(home.id));
    if (!card.nickname.empty()) npc += R"(, "shortName": )" + json_text(card.nickname);
    // The lanes fit only those who are there.
    if (radius_ && *radius_ < Npc().radius) npc += fmt::format(R"(, "radius": {})", *radius_);
    npc += ",\n     \"personality\": " + json_text(add_persona(card, id, names));
    npcs.push_back(npc + greetings_and_meta(card, names) + "}");
    for (const BookEntry& entry : card.book) {
      if (lore.size() > kMaxLore) break;
      Texts keys;
      for (const std::string& key : entry.keys)
        keys.emplace_back(language::first_words(resolve(key, names), kMaxKeyCharacters));
      add_lore(id, "", resolve(entry.text, names), keys);
    }

    report.push_back(fmt::format("{}: added {} as {}, living at {}, with {} pieces of lore", card.file,
                                 in_quotes(card.name), in_quotes(id), in_quotes(home.name), lore.size() - lore_before));
    if (!left_out_.empty()) report.push_back(fmt::format("  left out: {}", fmt::join(left_out_, ", ")));
  }

  Texts npcs;
  Texts lore;
  Texts report;

 private:
  std::string resolve(std::string_view text, const Names& names) {
    return one_line(resolve_macros(text, names, left_out_));
  }

  LocationId choose_home() {
    if (home_) return *home_;
    const auto rank = [&](const Location& place) {
      if (place.is_private) return in_use_.contains(*town_.location_ids.find(place.id)) ? 3 : 0;
      return std::ranges::count(place.tags, "food") > 0 ? 1 : 2;
    };
    const LocationId best = *town_.location_ids.find(std::ranges::min_element(town_.locations, {}, rank)->id);
    in_use_.insert(best);
    return best;
  }

  // Gives the personality. What does not fit there becomes lore, which a prompt takes when the talk touches it.
  std::string add_persona(const Card& card, const std::string& id, const Names& names) {
    std::string persona = resolve(card.personality, names);
    const std::string description = resolve(card.description, names);
    if (!persona.empty() && !description.empty()) persona += language::ends_sentence(persona) ? " " : ". ";
    persona += description;
    std::string_view rest = persona;
    std::string personality = take_piece(rest, kPersonalityCharacters, kPersonalityTokens, town_.language);
    add_lore(id, card.name + ": ", rest, {});
    return personality;
  }

  void add_lore(const std::string& npc_id, const std::string& heading, std::string_view text, const Texts& keys) {
    while (!text.empty() && lore.size() <= kMaxLore) {
      const std::string id = unused_id(fmt::format("{}_{}", npc_id, lore.size() + 1), lore_ids_);
      const std::string piece = heading + take_piece(text, kPieceCharacters, kPieceTokens, town_.language);
      lore.push_back(fmt::format(R"({{"id": {}, "knownBy": [{}],{}{}"text": {}}})", json_text(id), json_text(npc_id),
                                 keys.empty() ? "" : R"( "keywords": )" + json_list(keys) + ",", "\n     ",
                                 json_text(piece)));
    }
  }

  // A stock line's braces are its placeholders, so it may have no others.
  std::string stock_line(std::string_view greeting, const Names& names) {
    constexpr std::string_view kPlayer = "{player}";
    const std::string whole = resolve(first_characters(greeting, kReadOfAGreeting), {names.character, kPlayer});
    std::string speech = speech_in(whole);
    if (speech != whole) left_out_.emplace("the narration in greetings");
    std::string_view rest = speech;
    std::string line = take_piece(rest, language::kMaxLineCharacters, kPersonalityTokens, town_.language);
    if (!rest.empty()) left_out_.insert(fmt::format("greetings past {} characters", language::kMaxLineCharacters));
    for (std::size_t at = 0; (at = line.find_first_of("{}", at)) != std::string::npos; ++at) {
      if (line.compare(at, kPlayer.size(), kPlayer) == 0) {
        at += kPlayer.size() - 1;
      } else {
        line[at] = line[at] == '{' ? '(' : ')';
      }
    }
    return line;
  }

  std::string greetings_and_meta(const Card& card, const Names& names) {
    Texts lines;
    for (const std::string& greeting : card.greetings) {
      if (std::string line = stock_line(greeting, names); !line.empty()) lines.push_back(std::move(line));
    }
    std::string json;
    Texts meta;
    if (!lines.empty()) {
      json = fmt::format(",\n     \"lines\": {{\"stranger\": {}}}", json_list(lines));
      meta.push_back(R"("greeting": )" + json_text(lines[0]));
    }
    if (!card.creator.empty()) meta.push_back(R"("creator": )" + json_text(card.creator));
    return meta.empty() ? json : fmt::format("{},\n     \"meta\": {{{}}}", json, fmt::join(meta, ", "));
  }

  const Town& town_;
  std::optional<LocationId> home_;
  std::optional<double> radius_;  // The widest in the town.
  std::string visitor_;
  std::set<std::string> npc_ids_;
  std::set<std::string> lore_ids_;
  std::set<std::string> names_;
  std::set<LocationId> in_use_;
  std::set<std::string> left_out_;  // Of the card in hand.
};

}  // namespace

Imported import_cards(const std::string& world_text, const Town& town, std::span<const Card> cards,
                      std::optional<LocationId> home) {
  const Json world = *Json::parse(world_text, JsonSyntax::relaxed);
  Importer importer(town, world, home);
  for (const Card& card : cards) importer.add(card);
  importers::JsonEditor editor(world_text);
  editor.append(world, "npcs", importer.npcs);
  editor.append(world, "lore", importer.lore);
  return {editor.result(), std::move(importer.report)};
}

}  // namespace world_npc::cards
