#pragma once

#include "config/settings.h"
#include "hosting/data_copies.h"

namespace world_npc::hosting {

// For one state file. Each that is empty is the id of the file's town.
struct ImportAs {
  std::string world_id;
  std::string template_name;
};

// Copies a folder of worlds, or one state file, into the settings' database. Neither may be being served. A world whose
// id is taken is left out, unless by an earlier import of it, so one that was cut short can be run again.
[[nodiscard]] Result<Copied> import_state(const config::Settings& settings, const std::filesystem::path& source,
                                          const ImportAs& as);

}  // namespace world_npc::hosting
