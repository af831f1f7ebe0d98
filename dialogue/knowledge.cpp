#include "dialogue/knowledge.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dialogue/rumors.h"
#include "language/sentences.h"
#include "town/directory.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Texts = std::vector<std::string>;

// Up to these, everyone knows them all.
constexpr std::size_t kSmallTownPeople = 40;
constexpr std::size_t kSmallTownPlaces = 40;

constexpr std::size_t kMostNeighbours = 8;  // Each of a household, a workplace and those that it has met.
constexpr std::size_t kMostRelationsShown = 6;
constexpr std::size_t kMostTouched = 3;  // Each of people, places and lore.
constexpr std::size_t kMostDestinations = 32;
constexpr std::size_t kRollTradeCharacters = 56;
constexpr std::size_t kMaxTradeCharacters = 200;
constexpr std::size_t kMaxDescriptionCharacters = 300;
constexpr double kEarlierWeight = 0.4;  // The last exchange, for "where is he now?".
constexpr double kLeastScore = 0.55;

template <class Item>
void add_new(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

// The best first, without those that are far behind it.
template <class Id>
std::vector<Id> best_of(const Directory::Scores& scores) {
  std::vector<std::pair<std::uint32_t, double>> ranked(scores.begin(), scores.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
  std::vector<Id> best;
  for (const auto& [position, score] : ranked | std::views::take(kMostTouched)) {
    if (score >= kLeastScore && score >= ranked[0].second / 2) best.push_back(id_at<Id>(position));
  }
  return best;
}

class Chooser {
 public:
  explicit Chooser(const ChatBrief& brief)
      : brief_(brief),
        town_(*brief.town),
        directory_(town_.directory()),
        self_(town_.npc(brief.speaker.npc)),
        say_(town_.language) {
    gather_people();
    gather_places();
  }

  Knowledge choose(const Session& session, std::string_view message) {
    Knowledge chosen{{{}, knows_everyone()}, {{}, knows_everywhere()}};
    for (const NpcId npc : known_.people) chosen.people.names.push_back(roll_entry(town_.npc(npc)));
    for (const LocationId place : known_.places) chosen.places.names.push_back(town_.location(place).name);
    for (const Relation& relation : self_.mind().relations | std::views::take(kMostRelationsShown))
      chosen.relations.push_back(describe(town_, relation));
    for (const Relation& grown : brief_.outlook.acquaintances) {
      if (grown.liking >= kFriendLiking && chosen.relations.size() < kMostRelationsShown)
        chosen.relations.push_back(describe(town_, grown));
    }

    for (const NpcId npc : brief_.beside) add_new(known_.people, npc);
    std::string earlier;
    for (const Turn& turn : session.recent | std::views::reverse | std::views::take(2))
      earlier += turn.withheld ? "" : turn.text + "\n";
    Directory::Touched touched;
    directory_.search(message, 1, known_, touched);
    directory_.search(earlier, kEarlierWeight, known_, touched);
    touch_relations(message, touched.people);
    touched.people.erase(static_cast<std::uint32_t>(brief_.speaker.npc));

    const auto places = best_of<LocationId>(touched.places);
    std::array<Texts, 3> kinds{lore_lines(fmt::format("{}\n{}", message, earlier), touched.lore)};
    for (const NpcId npc : best_of<NpcId>(touched.people)) kinds[1].push_back(person_line(npc));
    for (const LocationId place : places) kinds[2].push_back(place_line(place));
    for (std::size_t rank = 0; rank < kMostTouched; ++rank) {
      for (Texts& lines : kinds) {
        if (rank < lines.size()) chosen.touched.push_back(std::move(lines[rank]));
      }
    }
    for (const auto& some : {places, known_.places}) {
      for (const LocationId place : some) {
        if (chosen.destinations.size() < kMostDestinations && !self_.is_placed() && may_visit(town_, self_, place))
          add_new(chosen.destinations, place);
      }
    }
    return chosen;
  }

 private:
  [[nodiscard]] bool knows_everyone() const { return town_.npcs.size() <= kSmallTownPeople; }
  [[nodiscard]] bool knows_everywhere() const { return directory_.public_places().size() <= kSmallTownPlaces; }
  [[nodiscard]] const std::string& name(LocationId place) const { return town_.location(place).name; }

  template <class... Values>
  [[nodiscard]] std::string phrase(std::string_view english, std::string_view chinese, const Values&... values) const {
    return fmt::format(fmt::runtime(say_(english, chinese)), values...);
  }

  void gather_people() {
    std::vector<NpcId>& people = known_.people;
    for (std::size_t npc = 0; knows_everyone() && npc < town_.npcs.size(); ++npc) people.push_back(id_at<NpcId>(npc));
    for (const Relation& relation : self_.mind().relations) add_new(people, relation.to);
    const auto add_some = [&](std::span<const NpcId> neighbours) {
      for (const NpcId npc : neighbours | std::views::take(kMostNeighbours)) add_new(people, npc);
    };
    if (!self_.is_placed()) add_some(directory_.living_at(self_.home));
    if (self_.work) add_some(directory_.working_at(*self_.work));
    for (const Relation& met : brief_.outlook.acquaintances | std::views::take(kMostNeighbours))
      add_new(people, met.to);
    std::erase_if(people, [&](NpcId npc) { return npc == brief_.speaker.npc || town_.npc(npc).is_removed; });
  }

  void gather_places() {
    std::vector<LocationId>& places = known_.places;
    if (knows_everywhere()) places.assign(directory_.public_places().begin(), directory_.public_places().end());
    if (self_.is_placed()) return;
    const std::vector<LocationId> own = own_places(self_);
    for (const LocationId place : own | std::views::take(kSmallTownPlaces)) add_new(places, place);
    for (const Activity& activity : brief_.day) add_new(places, activity.location);
  }

  // "How is your nephew?" names no one.
  void touch_relations(std::string_view message, Directory::Scores& people) const {
    constexpr double kAsAName = 3;
    language::Phrases kinds(town_.language);
    for (const Relation& relation : self_.mind().relations)
      kinds.add(relation.kind, static_cast<std::uint32_t>(relation.to));
    for (const std::uint32_t npc : kinds.find_in(message, kMostTouched)) people[npc] += kAsAName;
  }

  [[nodiscard]] std::string roll_entry(const Npc& npc) const {
    std::string_view trade = directory_.trade_of(npc);
    if (trade.empty()) return npc.name;
    if (trade.starts_with(npc.name)) trade = trim(trade.substr(npc.name.size()));
    return fmt::format("{} ({})", npc.name, language::first_words(trade, kRollTradeCharacters));
  }

  // Only by the author's routine: a made-up day is no one's habit.
  [[nodiscard]] std::string usual_whereabouts(const Npc& npc) const {
    if (npc.is_placed()) return phrase(" Always somewhere in {}.", "总在{}。", town_.graph.map(npc.authored->map).name);
    if (!npc.has_routine()) return {};
    const int minute = brief_.time.minute();
    for (const RoutineEntry& entry : npc.routine) {
      for (const Stretch time : entry.stretches_on(weekday(brief_.time.date()))) {
        if (entry.when.empty() && time.start <= minute && minute < time.end)
          return phrase(" At this hour usually at {}: {}.", "这个时候通常在{}：{}。", name(entry.activity.location),
                        entry.activity.title.view());
      }
    }
    return phrase(" At this hour usually at home.", "这个时候通常在家。");
  }

  [[nodiscard]] std::string person_line(NpcId id) const {
    const Npc& npc = town_.npc(id);
    std::string line = npc.name;
    if (const std::string_view trade = language::first_words(directory_.trade_of(npc), kMaxTradeCharacters);
        !trade.empty())
      line += fmt::format(": {}{}", trade, language::ends_sentence(trade) ? "" : say_(".", "。"));
    if (npc.work) line += phrase(" Works at {}.", "在{}工作。", name(*npc.work));
    if (std::ranges::count(known_.people, id) == 0)
      return line + phrase(" You know them only by name.", "你只是听说过。");
    if (!npc.is_placed()) line += phrase(" Lives at {}.", "住在{}。", name(npc.home));
    line += usual_whereabouts(npc);
    for (const Relation& theirs : npc.mind().relations | std::views::take(kMostRelationsShown / 2)) {
      if (!theirs.kind.empty() && theirs.to != brief_.speaker.npc)
        line += " " + describe(town_, {theirs.to, theirs.kind}, &npc);
    }
    for (const Relation& own : self_.mind().relations | std::views::drop(kMostRelationsShown)) {
      if (own.to == id) line += " " + describe(town_, own);
    }
    return line;
  }

  // All of a few, or those that it knows of many.
  [[nodiscard]] Texts names_among(std::span<const NpcId> people) const {
    Texts names;
    for (const NpcId npc : people.size() <= kMostNeighbours ? people : std::span<const NpcId>(known_.people)) {
      if (names.size() < kMostNeighbours && std::ranges::binary_search(people, npc))
        names.push_back(npc == brief_.speaker.npc ? std::string(say_("you", "你")) : town_.npc(npc).name);
    }
    return names;
  }

  [[nodiscard]] std::string place_line(LocationId id) const {
    const Location& place = town_.location(id);
    std::string line = place.name;
    if (const std::string& map = town_.graph.map(place.map).name; town_.graph.maps().size() > 1 && !map.empty())
      line += " (" + map + ")";
    line += place.description.empty()
                ? std::string(say_(".", "。"))
                : fmt::format(": {}", language::first_words(place.description, kMaxDescriptionCharacters));
    if (!place.hours.always())
      line += phrase(" Open {}.", "开放 {}。", format_stretch({place.hours.opens, place.hours.closes}));
    if (const Texts names = names_among(directory_.working_at(id)); !names.empty())
      line += phrase(" Who works there: {}.", "在那里工作的：{}。", fmt::to_string(fmt::join(names, ", ")));
    if (const Texts names = names_among(directory_.living_at(id)); !names.empty())
      line += phrase(" Who lives there: {}.", "住在那里的：{}。", fmt::to_string(fmt::join(names, ", ")));
    return line;
  }

  // By its keywords, or else by the words of its text: one if it has no keywords, and otherwise a few.
  [[nodiscard]] Texts lore_lines(std::string_view talk, const Directory::Scores& shared_words) const {
    constexpr double kAFew = 3;
    std::vector<const Lore*> found = lore_in(town_, talk, {&brief_.speaker.npc, 1});
    Directory::Scores candidates = shared_words;
    std::erase_if(candidates, [&](const auto& entry) {
      const Lore& lore = town_.lore[entry.first];
      return !lore.is_known_by(brief_.speaker.npc) || (lore.has_keywords && entry.second < kAFew);
    });
    for (const auto position : best_of<std::size_t>(candidates)) add_new(found, &town_.lore[position]);
    Texts lines;
    for (const Lore* lore : found | std::views::take(kMostTouched)) lines.push_back(lore->text);
    return lines;
  }

  const ChatBrief& brief_;
  const Town& town_;
  const Directory& directory_;
  const Npc& self_;
  Wording say_;
  Directory::Known known_;
};

}  // namespace

Knowledge choose_knowledge(const ChatBrief& brief, const Session& session, std::string_view message) {
  Knowledge knowledge = Chooser(brief).choose(session, message);
  choose_rumors(brief, message, knowledge);
  return knowledge;
}

}  // namespace world_npc::dialogue
