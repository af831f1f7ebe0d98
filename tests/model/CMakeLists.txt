add_library(support_stand_in_model STATIC EXCLUDE_FROM_ALL ../support/stand_in_model.cpp)
world_npc_test_options(support_stand_in_model PkgConfig::httplib)

world_npc_test(model world_npc_model support_stand_in_model)
