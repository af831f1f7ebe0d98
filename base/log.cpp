#include "base/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "base/json_writer.h"
#include "base/text.h"

namespace world_npc::log {
namespace {

constexpr const char* kText = "text";
constexpr const char* kJson = "json";

void write(spdlog::level::level_enum level, std::string_view message) {
  if (const auto logger = spdlog::get(kText)) logger->log(level, one_line(message));
  if (const auto logger = spdlog::get(kJson)) logger->log(level, JsonWriter().value(one_line(message)).take());
}

}  // namespace

void start(std::string_view level, std::string_view format) {
  const bool as_json = format == kJson;
  const auto logger = spdlog::stderr_logger_mt(as_json ? kJson : kText);
  logger->set_pattern(
      as_json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})" : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
      spdlog::pattern_time_type::utc);
  logger->set_level(spdlog::level::from_str(std::string(level)));
}

void debug(std::string_view message) { write(spdlog::level::debug, message); }
void info(std::string_view message) { write(spdlog::level::info, message); }
void warn(std::string_view message) { write(spdlog::level::warn, message); }
void error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace world_npc::log
