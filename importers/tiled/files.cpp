#include "importers/tiled/files.h"

#include <fmt/format.h>

#include "base/text_file.h"
#include "importers/tiled/tmx.h"

namespace world_npc::tiled {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxLinkedFiles = 4096;

auto refuse(const fs::path& file, std::string code, std::string message, std::string hint) {
  return fail(Diagnostic{
      .code = std::move(code), .file = file.string(), .message = std::move(message), .hint = std::move(hint)});
}

}  // namespace

Result<Json, Diagnostic> Files::read(const fs::path& file) {
  const auto text = read_text_file(file, kMaxBytes);
  bytes_ += text ? text->size() : 0;
  if (bytes_ > kMaxBytes) {
    return refuse(file, "too_large", fmt::format("the map and its files are over {} bytes together", kMaxBytes),
                  "split it into several maps");
  }
  return text.and_then(parse_document).map_error([&](Diagnostic problem) {
    problem.file = file.string();
    return problem;
  });
}

Result<Json, Diagnostic> Files::read_linked(const fs::path& file) {
  std::error_code missing;
  const fs::path whole = fs::canonical(file, missing);
  if (missing) return refuse(file, "missing", missing.message(), "put the file where the map names it");
  if (const auto found = linked_.find(whole); found != linked_.end()) return found->second;
  // A pipe or a device could keep the reader waiting for ever.
  if (!fs::is_regular_file(whole, missing))
    return refuse(file, "bad_path", "this is not an ordinary file", "choose the file again in Tiled");
  if (linked_.size() == kMaxLinkedFiles) {
    return refuse(file, "too_large", fmt::format("the map draws on over {} files", kMaxLinkedFiles),
                  "split it into several maps");
  }
  return read(file).map([&](const Json& document) { return linked_[whole] = document; });
}

}  // namespace world_npc::tiled
