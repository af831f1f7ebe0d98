#include "runtime/recording/recorder.h"

#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "runtime/recording/lines.h"

namespace world_npc::recording {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

std::string read_at(int descriptor, off_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(0, pread(descriptor, bytes.data(), size, offset)));
  return bytes;
}

}  // namespace

Result<std::unique_ptr<Recorder>> Recorder::open(const std::string& path, const executor::Start& start) {
  const auto refuse = [&](std::string_view why) { return fail(fmt::format("cannot record to {}: {}", path, why)); };
  // It holds what NPCs said in private, so it is for its owner alone.
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  std::FILE* file = descriptor < 0 ? nullptr : fdopen(descriptor, "a");
  if (file == nullptr) return refuse(last_system_error());
  std::unique_ptr<Recorder> recorder(new Recorder(path, file));
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return refuse("another process is recording there");

  const off_t size = std::max<off_t>(0, lseek(descriptor, 0, SEEK_END));
  if (size > 0 && read_at(descriptor, 0, kStartMark.size()) != kStartMark)
    return refuse("it holds something other than a recording; choose another file");
  recorder->bytes_ = size;
  if (size > 0 && read_at(descriptor, size - 1, 1) != "\n") recorder->write_line("");  // Ends what a crash cut off.
  recorder->write_line(start_line(start));
  recorder->flush();
  if (recorder->file_ == nullptr) return refuse("there is no room; choose another file");
  return recorder;
}

Recorder::~Recorder() {
  if (file_ != nullptr) std::fclose(file_);
}

void Recorder::note(const executor::World& world, executor::Command command) {
  if (file_ != nullptr) write_line(command_line({world.timers_fired(), world.now(), std::move(command)}));
}

void Recorder::note(std::span<const executor::Event> events, EncodeEvent encode) {
  for (const executor::Event& event : events) {
    if (file_ != nullptr) write_line(encode(event));
  }
  flush();
}

void Recorder::write_line(std::string line) {
  if (file_ == nullptr) return;
  line += '\n';
  bytes_ += line.size();
  if (bytes_ > kMaxBytes) return give_up(fmt::format("it has reached {} GiB", kMaxBytes >> 30));
  if (std::fwrite(line.data(), 1, line.size(), file_) != line.size()) give_up(last_system_error());
}

void Recorder::flush() {
  if (file_ != nullptr && std::fflush(file_) != 0) give_up(last_system_error());
}

void Recorder::give_up(const std::string& why) {
  log::error(fmt::format("the recording {} ends here: {}", path_, why));
  std::fclose(std::exchange(file_, nullptr));
}

}  // namespace world_npc::recording
