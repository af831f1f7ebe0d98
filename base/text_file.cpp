#include "base/text_file.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc {
namespace {

void normalize_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    const bool carriage_return = text[at] == '\r';
    text[kept++] = carriage_return ? '\n' : text[at];
    if (carriage_return && at + 1 < text.size() && text[at + 1] == '\n') ++at;
  }
  text.resize(kept);
}

int first_invalid_line(std::string_view text) {
  int line = 1;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; ++line) {
    if (!is_valid_utf8(text.substr(0, end))) break;
    text.remove_prefix(end + 1);
  }
  return line;
}

}  // namespace

Result<std::string, Diagnostic> decode_text(std::string bytes, std::string_view file) {
  const auto size = static_cast<std::int32_t>(bytes.size());
  std::int32_t mark_bytes = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark_bytes, &status);
  bytes.erase(0, static_cast<std::size_t>(mark_bytes));
  // Converting UTF-8 would hide its bad bytes, which are to be reported.
  if (encoding != nullptr && std::string_view(encoding) != "UTF-8") {
    const icu::UnicodeString text(bytes.data(), size - mark_bytes, encoding);
    bytes.clear();
    text.toUTF8String(bytes);
  }
  normalize_line_ends(bytes);
  if (bytes.ends_with('\x1A')) bytes.pop_back();  // DOS's end-of-file mark.
  if (is_valid_utf8(bytes) && bytes.find('\0') == std::string::npos) return bytes;
  return fail(Diagnostic{.code = "encoding",
                         .file = std::string(file),
                         .line = is_valid_utf8(bytes) ? 0 : first_invalid_line(bytes),
                         .message = "the file is not UTF-8, or UTF-16 with a byte-order mark",
                         .hint = "save it again with the encoding set to UTF-8"});
}

Result<std::string, Diagnostic> read_bytes(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto unreadable = [&] {
    return fail(Diagnostic{.code = "unreadable",
                           .file = path.string(),
                           .message = "cannot read the file: " + std::generic_category().message(errno),
                           .hint = "check the path and the file's permissions"});
  };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) return unreadable();

  std::string bytes;
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  const bool too_large = !no_size && size > max_bytes;
  if (!no_size && !too_large) bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (!too_large && bytes.size() <= max_bytes && std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return unreadable();
  }
  if (too_large || bytes.size() > max_bytes) {
    return fail(Diagnostic{.code = "too_large",
                           .file = path.string(),
                           .message = fmt::format("the file is over the limit of {} bytes", max_bytes),
                           .hint = "check that this is the file you meant"});
  }
  return bytes;
}

Result<std::string, Diagnostic> read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  return read_bytes(path, max_bytes).and_then([&](std::string bytes) {
    return decode_text(std::move(bytes), path.string());
  });
}

}  // namespace world_npc
