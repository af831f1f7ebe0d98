#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "executor/world.h"

// The lines of a recording, as docs/recording.md describes them. None includes its line break.
namespace world_npc::recording {

// An event as clients get it. The service knows how; a runtime only stores, records and hands out the text.
using EncodeEvent = std::string (*)(const executor::Event&);

inline constexpr int kFormat = 1;

// How each kind of line begins.
inline constexpr std::string_view kStartMark = R"({"recording":"world-npc",)";
inline constexpr std::string_view kCommandMark = R"({"command":)";
inline constexpr std::string_view kEventMark = R"({"type":)";

struct StampedCommand {
  std::uint64_t timers_fired = 0;
  WorldTime now = 0;
  executor::Command command;
};

[[nodiscard]] std::string start_line(executor::Start start);
[[nodiscard]] std::string command_line(StampedCommand stamped);

[[nodiscard]] Result<executor::Start> read_start(std::string_view line);
[[nodiscard]] Result<StampedCommand> read_command(std::string_view line);

}  // namespace world_npc::recording
