world_npc_library(base PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc date::date-tz)
