#include "runtime/recording/replay.h"

#include <deque>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "base/overloaded.h"
#include "base/text.h"
#include "config/npc_edits.h"
#include "config/world_source.h"
#include "executor/events.h"
#include "executor/scene_reports.h"
#include "runtime/recording/lines.h"

namespace world_npc::recording {
namespace {

// A later release may add fields to an event.
bool has_all_of(const Json& made, const Json& recorded) {
  if (!recorded.is_object() && !recorded.is_array()) return made.dump() == recorded.dump();
  if (recorded.is_array() && made.size() != recorded.size()) return false;
  auto next = made.begin();
  for (const Json& part : recorded) {
    if (!has_all_of(recorded.is_object() ? made[part.key()] : *next, part)) return false;
    if (recorded.is_array()) ++next;
  }
  return made.exists();
}

bool matches(std::string_view made, std::string_view recorded) {
  if (made == recorded) return true;
  const auto json = Json::parse(recorded);
  return json && has_all_of(Json::parse(made).value(), *json);
}

// One run, made again. Each call returns false if the world has gone another way than the recording.
class Rerun {
 public:
  Rerun(executor::Start start, EncodeEvent encode) : world_(std::move(start)), encode_(encode) { collect(); }

  bool apply(const StampedCommand& stamped) {
    while (world_.timers_fired() < stamped.timers_fired) {
      if (world_.next_due() > stamped.now) return false;
      fire();
    }
    world_.advance(stamped.now, 0);
    if (world_.timers_fired() != stamped.timers_fired || world_.now() != stamped.now) return false;
    // An edit is made to the town that is running, with the files that were recorded.
    const auto edit_again = [&](const executor::EditNpc& command) {
      const config::WorldSource files(*command.town->files);
      (void)world_.apply(
          executor::EditNpc{config::with_stored_edits(world_.town(), {&command.edit, 1}, &files).town, command.edit});
    };
    std::visit(Overloaded{edit_again, [&](const auto& command) { (void)world_.apply(command); }}, stamped.command);
    collect();
    return true;
  }

  bool makes(std::string_view event) {
    // Every event begins with its type, seq and time, so a long snapshot need not be parsed.
    const Json head = Json::parse(std::string(event.substr(0, event.find(R"(,"mapId")"))) + "}").value_or(Json());
    const auto seq = static_cast<std::uint64_t>(head["seq"].integer());
    while (world_.seq() < seq) {
      if (world_.next_due() > std::min(head["at"].integer(), kLatestTime)) return false;
      fire();
    }
    // What was said is never let out if it could not be stored. Every other event is.
    while (!made_.empty() && made_.front().seq < seq && made_.front().may_be_withheld) made_.pop_front();
    if (made_.empty() || !matches(made_.front().text, event)) return false;
    made_.pop_front();
    return true;
  }

 private:
  struct Made {
    std::uint64_t seq = 0;
    std::string text;
    bool may_be_withheld = false;
  };

  void fire() {
    world_.advance(std::max(world_.now(), world_.next_due()), 1);
    collect();
  }

  void collect() {
    world_.take_output(output_);
    for (const executor::Event& event : output_.events)
      made_.push_back({event.seq, encode_(event), executor::policy_of(event).is_taken_back});
  }

  executor::World world_;
  EncodeEvent encode_;
  executor::Output output_;
  std::deque<Made> made_;
};

class Replay {
 public:
  Replay(const std::string& path, EncodeEvent encode, const std::function<bool(std::string_view)>& print)
      : path_(path), encode_(encode), print_(print) {}

  Diagnostics run() {
    std::ifstream file(path_, std::ios::binary);
    if (!file) return {problem("cannot read the file: " + std::generic_category().message(errno))};
    std::string line;
    bool has_line = read_line(file, line);
    line = std::string(without_byte_order_mark(line));
    if (!line.starts_with(kStartMark)) return {problem("this is not a recording", "make one with serve --record")};
    for (std::string next; has_line && is_wanted_; line.swap(next)) {
      ++line_number_;
      has_line = read_line(file, next);
      // A crash may cut a run's last line short.
      const bool ends_a_run = !has_line || next.starts_with(kStartMark);
      if (line.empty() || (ends_a_run && !Json::parse(line))) continue;
      if (const auto taken = take(line); !taken) {
        problems_.push_back(problem(taken.error(), "the events before this line were printed"));
        break;
      }
    }
    return problems_;
  }

 private:
  static bool read_line(std::istream& file, std::string& line) {
    if (!std::getline(file, line)) return false;
    if (line.ends_with('\r')) line.pop_back();
    return true;
  }

  [[nodiscard]] Diagnostic problem(std::string message, std::string hint = {}) const {
    return {.code = "bad_recording",
            .file = path_,
            .line = line_number_,
            .message = std::move(message),
            .hint = std::move(hint)};
  }

  Result<void> take(std::string_view line) {
    if (line.starts_with(kStartMark))
      return read_start(line).map(
          [&](executor::Start start) { rerun_ = std::make_unique<Rerun>(std::move(start), encode_); });
    if (line.starts_with(kCommandMark)) {
      return read_command(line).map([&](const StampedCommand& stamped) {
        if (rerun_ && !rerun_->apply(stamped)) part_ways();
      });
    }
    if (!line.starts_with(kEventMark)) return fail("the line is not a start, a command or an event");
    const bool is_made_again = rerun_ && rerun_->makes(line);
    if (!is_made_again && !Json::parse(line)) return fail("the line is damaged");
    if (!is_made_again && rerun_) part_ways();
    is_wanted_ = print_(line);
    return {};
  }

  void part_ways() {
    rerun_.reset();
    problems_.push_back(problem("from here, this program does not do what was recorded",
                                "the rest of this run's events are printed as they were recorded"));
    problems_.back().severity = Severity::warning;
  }

  const std::string& path_;
  EncodeEvent encode_;
  const std::function<bool(std::string_view)>& print_;
  int line_number_ = 0;
  bool is_wanted_ = true;
  std::unique_ptr<Rerun> rerun_;
  Diagnostics problems_;
};

}  // namespace

Diagnostics replay(const std::string& path, EncodeEvent encode, const std::function<bool(std::string_view)>& print) {
  return Replay(path, encode, print).run();
}

}  // namespace world_npc::recording
