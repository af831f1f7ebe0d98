#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>

#include "base/json.h"

namespace world_npc::tiled {

using Entries = std::map<std::string, Json>;  // Of a world file, by id.

// Never empty.
[[nodiscard]] std::string slug(std::string_view name);
// Whether they differ only in letter case.
[[nodiscard]] bool is_same_name(std::string_view a, std::string_view b);
// Whether they differ only in case and punctuation, or in that one leaves out every accent. Hùng is so to Hung, but
// not to Hưng.
[[nodiscard]] bool is_respelling(std::string_view a, std::string_view b);

// Something that needs an id.
struct Claim {
  std::string* id = nullptr;  // Where the answer goes.
  std::string name;
  std::string prefix;
  double rank = 0;  // Where nothing else decides, the lowest gets the plain id.
  // Whether an entry whose name is a respelling of this one is the same thing, and not a namesake elsewhere.
  std::function<bool(const Json& entry)> is_same;
};

// Gives the ids of one kind: maps, places, NPCs or doors. An id is a name's slug, and since different names can share a
// slug, all but one of those get a suffix. The suffix is made from the name, so the next import finds it again.
class Ids {
 public:
  // `old` must outlive it.
  explicit Ids(const Entries& old) : old_(old) {}

  // For an id that the author chose. False if it is taken.
  bool reserve(const std::string& id) { return taken_.insert(id).second; }
  // The claims' names differ, or else their prefixes.
  void assign(std::span<const Claim> claims);

 private:
  const Entries& old_;
  std::set<std::string> taken_;
};

}  // namespace world_npc::tiled
