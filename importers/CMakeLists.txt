world_npc_library(importers PUBLIC world_npc_town
    PRIVATE world_npc_language OpenSSL::Crypto PNG::PNG pugixml::pugixml ZLIB::ZLIB PkgConfig::zstd)
