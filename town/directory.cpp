#include "town/directory.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "base/text.h"
#include "language/sentences.h"

namespace world_npc {
namespace {

constexpr std::size_t kFewHolders = 4;  // So rare a word is known all over town.
constexpr std::size_t kMostLoreForAWord = 64;
constexpr std::size_t kMostWholeNames = 8;
constexpr std::size_t kMostPlacesOfATopic = 3;
constexpr double kName = 3;
constexpr double kTrade = 1.5;
constexpr double kDescription = 1;

std::string most_common_role(const Town& town) {
  constexpr std::size_t kFewest = 4;
  std::map<std::string_view, std::size_t> counts;
  for (const Npc& npc : town.npcs) {
    if (const std::size_t count = ++counts[npc.role]; count >= kFewest && 2 * count > town.npcs.size()) return npc.role;
  }
  return {};
}

}  // namespace

void Directory::TermIndex::add(std::string_view text, std::size_t position, const Language& language) {
  for (const std::string& term : language::index_terms(text, language))
    holders_[term].push_back(static_cast<std::uint32_t>(position));
}

template <class Id>
void Directory::TermIndex::search(const std::vector<language::QueryTerm>& terms, double weight,
                                  const std::vector<Id>& known, Scores& scores) const {
  for (const auto& [forms, is_common] : terms) {
    Scores best;
    for (const std::string& form : forms) {
      const auto entry = holders_.find(form);
      if (is_common || entry == holders_.end()) continue;
      const std::vector<std::uint32_t>& holders = entry->second;
      std::vector<std::uint32_t> found;
      if (holders.size() <= kFewHolders) found = holders;
      for (const Id id : known) {
        if (holders.size() > kFewHolders && std::ranges::binary_search(holders, index(id)))
          found.push_back(static_cast<std::uint32_t>(id));
      }
      for (const std::uint32_t position : found)
        best[position] = std::max(best[position], weight / std::sqrt(static_cast<double>(found.size())));
    }
    for (const auto& [position, score] : best) scores[position] += score;
  }
}

void Directory::TermIndex::count(const std::vector<language::QueryTerm>& terms, Scores& counts) const {
  for (const auto& [forms, is_common] : terms) {
    std::set<std::uint32_t> found;
    for (const std::string& form : forms) {
      const auto entry = holders_.find(form);
      if (!is_common && entry != holders_.end() && entry->second.size() <= kMostLoreForAWord)
        found.insert(entry->second.begin(), entry->second.end());
    }
    for (const std::uint32_t position : found) ++counts[position];
  }
}

Directory::Directory(const Town& town)
    : town_(town),
      common_role_(most_common_role(town)),
      living_(town.locations.size()),
      working_(town.locations.size()),
      whole_names_(town.language),
      whole_place_names_(town.language) {
  for (std::size_t i = 0; i < town.locations.size(); ++i) {
    const Location& place = town.locations[i];
    if (!place.is_private) public_places_.push_back(id_at<LocationId>(i));
    whole_place_names_.add(place.name, static_cast<std::uint32_t>(i));
    place_names_.add(place.name, i, town.language);
    std::string about = place.description;
    for (const std::string& tag : place.tags) about += tag == "private" || tag == "work" ? "" : " " + tag;
    descriptions_.add(about, i, town.language);
  }
  for (std::size_t i = 0; i < town.npcs.size(); ++i) {
    const Npc& npc = town.npcs[i];
    if (npc.is_removed) continue;
    if (!npc.is_placed()) living_[index(npc.home)].push_back(id_at<NpcId>(i));
    if (npc.work) working_[index(*npc.work)].push_back(id_at<NpcId>(i));
    whole_names_.add(npc.name, static_cast<std::uint32_t>(i));
    // The word before it makes a name of one that is also a common word.
    names_.add("a " + npc.name + " " + npc.mind().short_name, i, town.language);
    trades_.add(trade_of(npc), i, town.language);
  }
  for (std::size_t i = 0; i < town.lore.size(); ++i) lore_.add(town.lore[i].text, i, town.language);
}

std::string_view Directory::trade_of(const Npc& npc) const {
  if (!npc.role.empty() && npc.role != common_role_) return npc.role;
  const std::string_view text = npc.personality.view();
  const std::size_t named = text.find(npc.name);
  if (named == std::string::npos) return npc.role;
  const std::size_t begins = language::whole_sentences(text.substr(0, named), town_.language).size();
  return trim(language::first_sentence(text.substr(begins), town_.language));
}

void Directory::search(std::string_view text, double weight, const Known& known, Touched& touched) const {
  const std::vector<language::QueryTerm> terms = language::query_terms(text, town_.language);
  for (const std::uint32_t npc : whole_names_.find_in(text, kMostWholeNames)) touched.people[npc] += weight * kName;
  names_.search(terms, weight * kName, known.people, touched.people);
  trades_.search(terms, weight * kTrade, known.people, touched.people);

  for (const std::uint32_t place : whole_place_names_.find_in(text, kMostWholeNames))
    touched.places[place] += weight * kName;
  place_names_.search(terms, weight * kName, known.places, touched.places);
  descriptions_.search(terms, weight * kDescription, known.places, touched.places);
  for (const TopicId topic : town_.topics.mentioned_in(text)) {
    for (const LocationId place : town_.topics[topic].locations | std::views::take(kMostPlacesOfATopic))
      touched.places[static_cast<std::uint32_t>(place)] += weight * kDescription;
  }
  if (weight >= 1) lore_.count(terms, touched.lore);
}

}  // namespace world_npc
