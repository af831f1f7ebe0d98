#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace world_npc::config {

// Something that a .dream file holds and the service does not run.
struct NotRun {
  std::string feature;
  int count = 0;
  std::string file;
  int line = 0;        // Of the first.
  std::string reason;  // May be empty.
};

struct Checked {
  Diagnostics problems;
  std::string counts = "{}";  // A JSON object, which is empty if any problem is an error.
  std::vector<NotRun> carried;
};

// `path` is anything that load_world takes, or a dialog file.
[[nodiscard]] Checked check_path(std::string_view path);

}  // namespace world_npc::config
