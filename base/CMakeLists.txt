world_npc_library(base PRIVATE nlohmann_json::nlohmann_json ICU::uc ${CCTZ_LIBRARY})
