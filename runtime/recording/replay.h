#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "runtime/recording/lines.h"

namespace world_npc::recording {

// Gives each recorded run's commands to a new world, and `print` each event that it makes again, until `print` returns
// false. Where one differs from the recorded event, that is a warning, and the recorded ones serve for the rest of that
// run: so a release that behaves differently still shows an old recording whole. An error ends the replay.
[[nodiscard]] Diagnostics replay(const std::string& path, EncodeEvent encode,
                                 const std::function<bool(std::string_view event)>& print);

}  // namespace world_npc::recording
