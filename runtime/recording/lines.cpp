#include "runtime/recording/lines.h"

#include <cmath>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "config/world_file.h"
#include "runtime/recording/fields.h"

namespace world_npc::recording {
namespace {

using SharedTown = std::shared_ptr<const Town>;

template <class Value>
concept Shaped = requires { kShape<Value>.size(); };
template <class Value>
concept Optional = requires(Value& value) { value.has_value(); };
template <class Value>
concept Dictionary = requires { typename Value::mapped_type; };

template <Shaped Value, class Visit>
void for_each_field(Value& value, const Visit& visit) {
  [[maybe_unused]] std::size_t key = 0;
  std::apply([&](auto&... members) { (visit(kShape<Value>[++key], members), ...); },
             members_of<kShape<Value>.size() - 1>(value));
}

template <class Value>
void write(JsonWriter& out, Value& value) {
  if constexpr (Shaped<Value>) {
    out.begin_object();
    for_each_field(value, [&](std::string_view key, auto& field) { write(out.key(key), field); });
    out.end_object();
  } else if constexpr (std::is_same_v<Value, SharedTown>) {
    WorldFiles files = *value->files;
    write(out, files);
  } else if constexpr (Optional<Value>) {
    value ? write(out, *value) : void(out.null());
  } else if constexpr (std::is_enum_v<Value>) {
    out.value(index(value));
  } else if constexpr (std::is_floating_point_v<Value>) {
    // The sign of a zero decides a heading.
    value == 0 && std::signbit(value) ? out.raw("-0.0") : out.value(value);
  } else if constexpr (std::is_integral_v<Value> || std::is_same_v<Value, std::string>) {
    out.value(value);
  } else if constexpr (Dictionary<Value>) {
    out.begin_object();
    for (auto& [key, item] : value) write(out.key(key), item);
    out.end_object();
  } else {
    out.begin_array();
    for (auto& item : value) write(out, item);
    out.end_array();
  }
}

// Sets `fault` if a town cannot be read.
template <class Value>
void read(const Json& json, Value& value, std::string& fault) {
  if (!json.exists() || json.is_null()) return;
  if constexpr (Shaped<Value>) {
    for_each_field(value, [&](std::string_view key, auto& field) { read(json[key], field, fault); });
  } else if constexpr (std::is_same_v<Value, SharedTown>) {
    WorldFiles files;
    read(json, files, fault);
    const config::LoadedWorld loaded = config::load_world(std::move(files));
    value = loaded.town;
    if (!value) fault = "its world cannot be read:\n" + to_string(loaded.problems);
  } else if constexpr (Optional<Value>) {
    read(json, value.emplace(), fault);
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = json.boolean();
  } else if constexpr (std::is_floating_point_v<Value>) {
    value = json.number();
  } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    value = static_cast<Value>(json.integer());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = json.text();
  } else if constexpr (Dictionary<Value>) {
    for (const Json& item : json) read(item, value[std::string(item.key())], fault);
  } else {
    for (const Json& item : json) read(item, value.emplace_back(), fault);
  }
}

// The executor trusts its commands, so a line that was damaged or edited must not reach it.
constexpr std::string_view kCheckKey = R"(,"check":")";

std::string sealed(std::string_view open_object) {
  return fmt::format("{}{}{:016x}\"}}", open_object, kCheckKey, stable_hash(open_object));
}

Result<Json> unseal(std::string_view line) {
  const auto json = Json::parse(line);
  if (json && (*json)["format"].integer() > kFormat) {
    return fail(fmt::format("this is a format {} recording, and this program reads format {}: use a newer world-npc",
                            (*json)["format"].integer(), kFormat));
  }
  if (!json || line != sealed(line.substr(0, line.rfind(kCheckKey)))) return fail("the line is damaged, or was edited");
  return *json;
}

template <std::size_t kAt = 0>
Result<executor::Command> command_named(std::string_view name) {
  if constexpr (kAt == std::variant_size_v<executor::Command>) {
    return fail(fmt::format("there is no command {}: use a newer world-npc", in_quotes(name)));
  } else {
    std::variant_alternative_t<kAt, executor::Command> command;
    if (command.kRecorded[0] == name) return command;
    return command_named<kAt + 1>(name);
  }
}

}  // namespace

std::string start_line(executor::Start start) {
  JsonWriter out;
  write(out.begin_object().field("recording", "world-npc").field("format", kFormat).key("start"), start);
  return sealed(out.take());
}

std::string command_line(StampedCommand stamped) {
  JsonWriter out;
  const auto write_command = [&](auto& command) {
    out.begin_object().field("command", command.kRecorded[0]);
    write(out.field("timers", stamped.timers_fired).field("now", stamped.now).key("with"), command);
  };
  std::visit(write_command, stamped.command);
  return sealed(out.take());
}

Result<executor::Start> read_start(std::string_view line) {
  const auto json = unseal(line);
  if (!json) return fail(json.error());
  executor::Start start;
  std::string fault = "it has no world";
  read((*json)["start"], start, fault);
  if (!start.town) return fail(fault);
  return start;
}

Result<StampedCommand> read_command(std::string_view line) {
  const auto json = unseal(line);
  auto command = json.and_then([](const Json& found) { return command_named(found["command"].text()); });
  if (!command) return fail(command.error());
  std::string fault;
  std::visit([&](auto& named) { read((*json)["with"], named, fault); }, *command);
  if (!fault.empty()) return fail(fault);
  return StampedCommand{static_cast<std::uint64_t>((*json)["timers"].integer()), (*json)["now"].integer(),
                        std::move(*command)};
}

}  // namespace world_npc::recording
