#pragma once

#include <string_view>

// The service's log, on stderr. Each message is put on one line. None may hold a key or a resident's words.
namespace world_npc::log {

// `level` is debug, info, warn, error or off, and `format` is text or json. Until this is called, nothing is logged.
void start(std::string_view level, std::string_view format);

void debug(std::string_view message);
void info(std::string_view message);
void warn(std::string_view message);
void error(std::string_view message);

}  // namespace world_npc::log
