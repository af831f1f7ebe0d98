#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

#include "base/result.h"
#include "executor/world.h"
#include "runtime/recording/lines.h"

namespace world_npc::recording {

// Adds one run to a recording: its start, each command, and each event as it is let out. For one thread at a time.
// If the file cannot be written or reaches its limit, that is logged, and the run goes on unrecorded.
class Recorder {
 public:
  static constexpr std::uintmax_t kMaxBytes = std::uintmax_t{4} << 30;

  // The town has kept its files. A file that is not a recording is refused and left untouched.
  [[nodiscard]] static Result<std::unique_ptr<Recorder>> open(const std::string& path, const executor::Start& start);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // Just before `world` applies it.
  void note(const executor::World& world, executor::Command command);
  // Just before anyone sees them, so that a killed process has recorded all that was seen.
  void note(std::span<const executor::Event> events, EncodeEvent encode);

 private:
  Recorder(std::string path, std::FILE* file) : path_(std::move(path)), file_(file) {}

  void write_line(std::string line);
  void flush();
  void give_up(const std::string& why);

  std::string path_;
  std::FILE* file_;
  std::uintmax_t bytes_ = 0;
};

}  // namespace world_npc::recording
