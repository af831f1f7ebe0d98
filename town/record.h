#pragma once

#include <string>

namespace world_npc {

// A piece of the running world that outlives the process. The executor writes the JSON; the store only keeps it.
struct Record {
  std::string kind;
  std::string key;
  std::string value;  // JSON. In a write, empty means that the record is removed.
  std::string owner;  // The resident that it is about, if any.

  friend bool operator==(const Record&, const Record&) = default;
};

}  // namespace world_npc
