#pragma once

#include <condition_variable>
#include <set>

#include "base/string_map.h"
#include "hosting/hosted_world.h"
#include "hosting/templates.h"
#include "hosting/world_states.h"

namespace world_npc::hosting {

// Many worlds: it makes, wakes, puts to sleep and deletes them. One that sleeps is only its state. Safe from any
// thread. A call may wait for the disk, but never for another world.
class Worlds {
 public:
  // What the host lends. All of it must outlive this.
  struct Lent {
    const config::Settings& settings;
    runtime::Setup setup;  // What every world's has in common. Its store is the host's own.
    const matches::Options& match_options;
    Workers& storage_threads;
    ThreadPool& clock_threads;
    Fleet* fleet = nullptr;  // Null if the worlds are in a folder.
  };

  struct Listing {
    WorldEntry entry;
    bool is_awake = false;
    std::string node_url;  // Its owner's, in a fleet.
    std::int64_t tokens_today = 0;
  };

  [[nodiscard]] static Result<std::unique_ptr<Worlds>> open(Lent lent);
  // Puts each to sleep. None may be in use.
  ~Worlds();

  // False for a repeat.
  [[nodiscard]] Answer<bool> create(const std::string& id, const WorldOrder& order);
  // Ends its streams, sockets and calls, and waits for those to let go.
  [[nodiscard]] Answer<> remove(const std::string& id);
  [[nodiscard]] Answer<> set_member(const std::string& id, const std::string& user_id, bool is_one);

  // These wake none.
  [[nodiscard]] Answer<Listing> find(const std::string& id);
  [[nodiscard]] Answer<std::vector<Listing>> list(const std::string& after, std::size_t limit);
  [[nodiscard]] std::vector<std::string> template_names() const { return templates_.names(); }
  [[nodiscard]] const runtime::WorldCounts& counts() const { return counts_; }

  // Wakes it if need be. With `member`, only if that resident is one.
  [[nodiscard]] Answer<WorldInUse> use(const std::string& id, const std::string& member = {});

  // Reads the world's template again, for all its worlds. The warnings on edits are this one's.
  [[nodiscard]] config::LoadedWorld reload(const std::string& id);

  // Has `helpers` store the matches of each world, and put those to sleep that have been idle for long enough.
  void do_chores(Workers& helpers);
  // Ends every wait, and wakes no more.
  void stop();
  void clear_all_litter();

  // These are for a fleet, and are in worlds_fleet.cpp.
  [[nodiscard]] std::optional<Node> owner_elsewhere(const std::string& id, bool trusts_cache);
  // Takes up the other nodes' reloads, and their count of worlds. From one thread at a time.
  void follow_the_fleet();
  // Closes each awake world, and waits until it is stored and has no owner.
  void hand_over();

 private:
  struct Users {
    std::mutex mutex;
    std::condition_variable none_left;
    int count = 0;
    std::int64_t last_ms = 0;
  };

  // A world that is awake, or that someone is asking about.
  struct Slot {
    std::mutex changing;  // For the next four. It is held while the world wakes, sleeps or goes.
    std::optional<WorldEntry> entry;
    std::unique_ptr<HostedWorld> world;
    std::set<std::string> known_members;
    std::shared_ptr<Users> users = std::make_shared<Users>();
    std::atomic<bool> is_awake = false;
    std::atomic<bool> has_a_chore = false;
    int holders = 0;  // Under Worlds::mutex_.
  };

  // The slot, locked. Its entry is read, if there is such a world.
  class Held;

  explicit Worlds(Lent lent);

  [[nodiscard]] std::vector<std::pair<std::string, std::shared_ptr<Slot>>> all_slots();
  void for_all_slots_at_once(const std::function<void(const std::string& id, Slot&)>& work);
  [[nodiscard]] Answer<> check_member(Slot& slot, const std::string& user_id);
  [[nodiscard]] Answer<> wake(Slot& slot);
  [[nodiscard]] WorldInUse lend(const Slot& slot, bool counts_as_use);
  [[nodiscard]] bool is_idle(const Slot& slot) const;
  void do_chore(const std::string& id);
  void put_to_sleep(Slot& slot);
  void count_awake(int change);
  // Ends the streams, sockets and calls of a world that is awake, and waits for those to let go. It releases the slot.
  void close(Held& held, const Refusal& why);
  [[nodiscard]] config::LoadedWorld reload_template(const std::string& name, const std::string& asking_id);
  [[nodiscard]] bool is_awake_here(const std::string& id);
  [[nodiscard]] Listing listing(WorldEntry entry);

  // In worlds_create.cpp.
  [[nodiscard]] Answer<storage::Save> read_source(WorldEntry& entry);
  [[nodiscard]] Answer<std::optional<WorldEntry>> add(const WorldEntry& entry, const storage::Save& save);
  [[nodiscard]] WorldStates::Opened keep_others_out(Held& held);

  Lent lent_;
  std::unique_ptr<storage::Store> list_reader_;  // In a fleet, whose writes to the list may wait for a stalled node.
  Registry registry_;
  std::unique_ptr<WorldStates> states_;
  Templates templates_;
  std::mutex stamps_mutex_;
  Registry::Stamps stamps_;  // Those that this node's templates are as new as.
  runtime::WorldCounts counts_;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;
  StringMap<std::shared_ptr<Slot>> slots_;
};

class Worlds::Held {
 public:
  Held(Worlds& worlds, std::string id);
  ~Held() { release(); }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  // Reads the entry. Each refuses if that fails, and the second also if there is none.
  [[nodiscard]] Answer<> read();
  [[nodiscard]] Answer<> require();

  // Drops the slot too, if its world is not awake and no one else has it.
  void release();

  Slot* operator->() const { return slot.get(); }

  std::shared_ptr<Slot> slot;

 private:
  Worlds& worlds_;
  std::string id_;
};

}  // namespace world_npc::hosting
