#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "dream/error.h"
#include "dream/scene.h"

namespace world_npc::dream {

// No file within the size budget is longer, so a reader can stop here.
inline constexpr std::size_t kMaxSourceBytes = 4 * 65536;

// The text of a module, or nullopt if there is none. It is asked once for each module, and for at most 40.
// `name` holds only ASCII letters, digits and underscores.
using ModuleLookup = std::function<std::optional<std::string>(std::string_view name)>;

// Compiles Dream 1 or Dream 2, or gives the first error. Time and memory are bounded whatever the source holds.
[[nodiscard]] Result<std::shared_ptr<const Scene>, CompileError> compile(std::string_view source,
                                                                         const ModuleLookup& modules = {});

}  // namespace world_npc::dream
