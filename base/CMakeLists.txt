world_npc_library(base PRIVATE nlohmann_json::nlohmann_json ICU::uc Boost::headers spdlog::spdlog ${CCTZ_LIBRARY})
