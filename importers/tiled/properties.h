#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace world_npc::tiled {

struct Property {
  std::string text;         // A list's items are joined by commas.
  std::int64_t object = 0;  // The id of the object that it points at, if it is of that type.
};

// Custom properties by lower-case name. Copies share their tables, since many objects inherit from one tile.
class Properties {
 public:
  using Table = std::map<std::string, Property, std::less<>>;

  Properties() = default;
  explicit Properties(Table own);

  // These, and under them the ones in `base` that they do not override.
  [[nodiscard]] Properties over(const Properties& base) const;
  // Empty if it is not set.
  [[nodiscard]] const Property& operator[](std::string_view name) const;

 private:
  std::vector<std::shared_ptr<const Table>> tables_;  // The nearest first.
};

}  // namespace world_npc::tiled
