#pragma once

namespace world_npc::executor {

struct Systems;

// Starts loading what the next few timers will read. A large town outgrows the processor's cache, and an action would
// otherwise spend most of its time waiting for one pointer after another. It changes nothing.
void lookahead(const Systems& systems);

}  // namespace world_npc::executor
