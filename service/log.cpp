#include "service/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "base/text.h"

namespace world_npc::log {
namespace {

constexpr const char* kName = "world-npc";

void write(spdlog::level::level_enum level, std::string_view message) {
  if (const auto logger = spdlog::get(kName); logger && logger->should_log(level))
    logger->log(level, one_line(message));
}

}  // namespace

void start(std::string_view level) {
  const auto logger = spdlog::stderr_logger_mt(kName);
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  logger->set_level(spdlog::level::from_str(std::string(level)));
}

void debug(std::string_view message) { write(spdlog::level::debug, message); }
void info(std::string_view message) { write(spdlog::level::info, message); }
void warn(std::string_view message) { write(spdlog::level::warn, message); }
void error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace world_npc::log
