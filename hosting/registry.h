#pragma once

#include <filesystem>

#include "base/refusal.h"
#include "storage/store.h"

namespace world_npc::hosting {

// What a world was made from. Asking for the same again is a repeat.
struct WorldOrder {
  std::string template_name;
  std::optional<std::int64_t> seed;
  std::int64_t daily_token_cap = 0;
  std::string from_world;  // With `from_save`, in place of a template and a seed.
  std::string from_save;

  friend bool operator==(const WorldOrder&, const WorldOrder&) = default;
};

struct WorldEntry {
  std::string id;
  WorldOrder order;
  std::string template_name;
  std::int64_t seed = 1;
  std::string file;           // A drawn name for its state, so that an id is never a path.
  bool has_state = false;     // Its state file is made when it first wakes.
  std::string imported_from;  // Its `file` in the folder that it came from, if it is in a database.
};

// The list of worlds and their members, as records of the host's own store. Each call waits for that, and each change
// is one commit. Safe from any thread.
class Registry {
 public:
  static constexpr std::string_view kStateId = "(worlds)";  // In place of a world's id, in that store.
  static constexpr std::size_t kMaxMembers = 10'000;

  // `folder` is that of the store's file. `reader` is another way to the same records, where no read waits behind a
  // write.
  Registry(storage::Store& store, const std::filesystem::path& folder, storage::Store* reader = nullptr)
      : store_(store), reader_(reader != nullptr ? *reader : store), folder_(folder / "worlds") {}

  [[nodiscard]] static std::string draw_file_name();
  [[nodiscard]] std::filesystem::path path_of(const std::string& file) const { return folder_ / (file + ".db"); }

  [[nodiscard]] Answer<std::int64_t> count();
  [[nodiscard]] Answer<std::optional<WorldEntry>> find(const std::string& id);
  [[nodiscard]] Answer<std::vector<WorldEntry>> list(const std::string& after, std::size_t limit);
  // After either, its file is no litter. The first refuses if there are `most` already, and if there is one with that
  // id, gives that and changes nothing.
  [[nodiscard]] Answer<std::optional<WorldEntry>> add(const WorldEntry& entry, std::int64_t most,
                                                      Registry* members_from = nullptr);
  [[nodiscard]] Answer<> put(const WorldEntry& entry);
  // Its file is then litter.
  [[nodiscard]] Answer<> remove(const WorldEntry& entry);

  // A file that no world has is noted before it is made, so that a crash leaves no one's talk behind.
  [[nodiscard]] Answer<> note_litter(const std::string& file);
  [[nodiscard]] std::vector<std::string> litter();
  // True if it is litter, which add() then refuses. It waits out any commit whose outcome is not known yet.
  [[nodiscard]] bool condemn(const std::string& file);
  void forget_litter(const std::string& file);

  // A reload leaves a new stamp on its template, for the other nodes to see.
  using Stamps = std::map<std::string, std::string>;
  [[nodiscard]] Answer<> stamp_template(const std::string& name, const std::string& stamp);
  [[nodiscard]] Answer<Stamps> template_stamps();

  [[nodiscard]] Answer<bool> is_member(const WorldEntry& entry, const std::string& user_id);
  [[nodiscard]] Answer<> set_member(const WorldEntry& entry, const std::string& user_id, bool is_one);

 private:
  [[nodiscard]] Answer<> run(storage::Store::Task task, storage::Access access);

  storage::Store& store_;
  storage::Store& reader_;
  std::filesystem::path folder_;
};

}  // namespace world_npc::hosting
