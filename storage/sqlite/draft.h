#pragma once

#include <filesystem>
#include <string>

namespace world_npc::storage::sqlite {

// A new file beside `target` that only its owner can read. It is removed unless it is published. Private to this
// folder. Throws std::system_error.
class Draft {
 public:
  explicit Draft(std::filesystem::path target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  // For both, the draft is a state file that nothing has open.
  void mark_as_copy() const;
  // It takes the target's place, whole, as a copy that was never served.
  void publish() const;

 private:
  std::filesystem::path target_;
  std::string path_;
};

}  // namespace world_npc::storage::sqlite
