#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace world_npc {

// A new temporary folder, removed with the object. Its name has a space and an accent, as users' folders do.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

// Empty if the file is not there.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);

}  // namespace world_npc
