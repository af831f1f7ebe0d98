#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace world_npc::gateway {

// What waits to be written to one WebSocket. A message's text is shared with every other client that gets it.
class SendQueue {
 public:
  static constexpr std::size_t kBytesForEachWrite = 65'536;
  static constexpr int kWritesAtATime = 2;  // Then others get their turn.
  // One crowded map's snapshot must not count as falling behind.
  static constexpr std::size_t kMostCountedForAMessage = std::size_t{1} << 20;

  enum class State { empty, blocked, broken };

  void add_message(std::shared_ptr<const std::string> text) { add({std::move(text), true}); }
  // As they are: a handshake or a control frame.
  void add_bytes(std::string bytes) { add({std::make_shared<const std::string>(std::move(bytes)), false}); }
  // What is already on its way stays, so that the client sees no gap before the end.
  void drop_waiting_messages();

  // Never waits. `scratch` is any string, whose storage is reused.
  State write_to(int socket, std::string& scratch);

  [[nodiscard]] std::size_t backlog_bytes() const { return backlog_bytes_; }

 private:
  struct Item {
    std::shared_ptr<const std::string> text;
    bool is_message = false;

    [[nodiscard]] std::size_t counted_bytes() const;
    [[nodiscard]] std::string header() const;
  };

  void add(Item item);
  void gather(std::string& bytes) const;
  void consume(std::size_t bytes);

  std::vector<Item> items_;
  std::size_t first_ = 0;    // Those before it have gone,
  std::size_t written_ = 0;  // and so have this many of its own bytes.
  std::size_t backlog_bytes_ = 0;
};

}  // namespace world_npc::gateway
