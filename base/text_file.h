#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/result.h"

namespace world_npc {

// Turns a file as an editor saved it (UTF-8, or UTF-16 with a byte-order mark; CRLF or CR) into UTF-8 with LF.
// Other unmarked text is refused, since guessing would garble names. `file` is for the message.
[[nodiscard]] Result<std::string, Diagnostic> decode_text(std::string bytes, std::string_view file);

// A file of at most `max_bytes`, as it is.
[[nodiscard]] Result<std::string, Diagnostic> read_bytes(const std::filesystem::path& path, std::size_t max_bytes);
// The same, decoded.
[[nodiscard]] Result<std::string, Diagnostic> read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace world_npc
