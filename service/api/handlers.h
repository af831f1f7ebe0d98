#pragma once

#include "service/api/route.h"

// Private to api/. docs/api.md describes each.
namespace world_npc::api {

using runtime::Runtime;

// status.cpp
Answer<> get_health(Runtime& runtime, Call& call);
Answer<> get_status(Runtime& runtime, Call& call);
Answer<> get_metrics(Runtime& runtime, Call& call);

// documents.cpp
Answer<> get_openapi(Runtime& runtime, Call& call);
Answer<> get_world_schema(Runtime& runtime, Call& call);

// views.cpp
Answer<> get_world(Runtime& runtime, Call& call);
Answer<> get_snapshot(Runtime& runtime, Call& call);
Answer<> get_npcs(Runtime& runtime, Call& call);
Answer<> get_npc(Runtime& runtime, Call& call);
Answer<> get_plan(Runtime& runtime, Call& call);
Answer<> get_notices(Runtime& runtime, Call& call);

// events.cpp
Answer<> get_events(Runtime& runtime, Call& call);

// steering.cpp
Answer<> post_notice(Runtime& runtime, Call& call);
Answer<> delete_notice(Runtime& runtime, Call& call);
Answer<> post_errand(Runtime& runtime, Call& call);
Answer<> delete_errand(Runtime& runtime, Call& call);
Answer<> put_npc_presence(Runtime& runtime, Call& call);
Answer<> post_reload(Runtime& runtime, Call& call);

// clock.cpp
Answer<> post_clock(Runtime& runtime, Call& call);
Answer<> post_test_time(Runtime& runtime, Call& call);

// talk.cpp
Answer<> put_presence(Runtime& runtime, Call& call);
Answer<> delete_presence(Runtime& runtime, Call& call);
Answer<> post_presences(Runtime& runtime, Call& call);
Answer<> post_interact(Runtime& runtime, Call& call);
Answer<> delete_interact(Runtime& runtime, Call& call);

// scripts.cpp
Answer<> post_choose(Runtime& runtime, Call& call);
Answer<> get_account(Runtime& runtime, Call& call);
Answer<> post_account(Runtime& runtime, Call& call);

// matches.cpp
Answer<> get_directors(Runtime& runtime, Call& call);
Answer<> put_director(Runtime& runtime, Call& call);
Answer<> get_director(Runtime& runtime, Call& call);
Answer<> delete_director(Runtime& runtime, Call& call);
Answer<> get_director_history(Runtime& runtime, Call& call);
Answer<> post_director_tick(Runtime& runtime, Call& call);
Answer<> get_schedules(Runtime& runtime, Call& call);
Answer<> put_schedule(Runtime& runtime, Call& call);
Answer<> get_schedule(Runtime& runtime, Call& call);
Answer<> delete_schedule(Runtime& runtime, Call& call);
Answer<> post_schedule_tick(Runtime& runtime, Call& call);

// scenes.cpp
Answer<> post_drive(Runtime& runtime, Call& call);
Answer<> get_scene(Runtime& runtime, Call& call);
Answer<> post_reset(Runtime& runtime, Call& call);
Answer<> post_start_over(Runtime& runtime, Call& call);
Answer<> post_commerce(Runtime& runtime, Call& call);
Answer<> get_economy(Runtime& runtime, Call& call);

// memory.cpp
Answer<> get_memory(Runtime& runtime, Call& call);
Answer<> delete_memory(Runtime& runtime, Call& call);

}  // namespace world_npc::api
