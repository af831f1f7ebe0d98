world_npc_library(model PUBLIC world_npc_base PRIVATE CURL::libcurl)
