#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "language/search_terms.h"
#include "town/town.h"

namespace world_npc {

// Finds the people, places and lore that some words are about, at a cost that does not grow with the town.
class Directory {
 public:
  // By position in the town's table.
  using Scores = std::map<std::uint32_t, double>;

  struct Touched {
    Scores people;
    Scores places;
    Scores lore;  // How many telling words each shares with the text.
  };

  // A word that many people or places share finds only these.
  struct Known {
    std::vector<NpcId> people;
    std::vector<LocationId> places;
  };

  explicit Directory(const Town& town);

  // Adds to `touched`.
  void search(std::string_view text, double weight, const Known& known, Touched& touched) const;

  // In the town's order.
  [[nodiscard]] std::span<const NpcId> living_at(LocationId place) const { return living_[index(place)]; }
  [[nodiscard]] std::span<const NpcId> working_at(LocationId place) const { return working_[index(place)]; }
  [[nodiscard]] std::span<const LocationId> public_places() const { return public_places_; }
  // What others know it as: its role. Where that tells nothing, the first sentence of its personality that names it.
  [[nodiscard]] std::string_view trade_of(const Npc& npc) const;

 private:
  class TermIndex {
   public:
    void add(std::string_view text, std::size_t position, const Language& language);  // In rising order.
    template <class Id>
    void search(const std::vector<language::QueryTerm>& terms, double weight, const std::vector<Id>& known,
                Scores& scores) const;
    void count(const std::vector<language::QueryTerm>& terms, Scores& counts) const;

   private:
    StringMap<std::vector<std::uint32_t>> holders_;
  };

  const Town& town_;
  std::string common_role_;  // Of most of the town, if there is one.
  std::vector<std::vector<NpcId>> living_;
  std::vector<std::vector<NpcId>> working_;
  std::vector<LocationId> public_places_;
  language::Phrases whole_names_;
  language::Phrases whole_place_names_;
  TermIndex names_;
  TermIndex trades_;
  TermIndex place_names_;
  TermIndex descriptions_;
  TermIndex lore_;
};

}  // namespace world_npc
