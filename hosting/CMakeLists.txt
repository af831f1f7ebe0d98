world_npc_library(hosting PUBLIC world_npc_runtime PRIVATE OpenSSL::Crypto)
