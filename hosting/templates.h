#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "base/refusal.h"
#include "config/world_file.h"

namespace world_npc::hosting {

// The towns that worlds are made from: each folder that holds a world.json, each Dream file, and the bundled towns.
// Each is read once, and shared by its worlds. Safe from any thread.
class Templates {
 public:
  // `folder` may be empty. A recording needs the towns to keep their files.
  Templates(std::filesystem::path folder, bool keeps_files) : folder_(std::move(folder)), keeps_files_(keeps_files) {}

  [[nodiscard]] std::vector<std::string> names() const;  // Sorted.
  [[nodiscard]] Answer<std::shared_ptr<const Town>> find(const std::string& name);
  // Reads its files again. After an error it stays as it was.
  [[nodiscard]] config::LoadedWorld reload(const std::string& name);

 private:
  struct Entry {
    std::mutex reading;
    std::shared_ptr<const Town> town;  // Under Templates::mutex_.
  };

  [[nodiscard]] config::LoadedWorld read(const std::string& name, bool again);

  std::filesystem::path folder_;
  bool keeps_files_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace world_npc::hosting
