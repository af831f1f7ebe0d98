#include "service/gateway/send_queue.h"

#include <algorithm>
#include <cerrno>
#include <string_view>

#include <sys/socket.h>

namespace world_npc::gateway {

// A tiny frame counts for more than its text, which bounds the memory that a flood of them takes.
std::size_t SendQueue::Item::counted_bytes() const {
  return std::clamp<std::size_t>(text->size(), 64, kMostCountedForAMessage);
}

// RFC 6455, section 5.2: one whole text frame, with no mask.
std::string SendQueue::Item::header() const {
  if (!is_message) return {};
  const std::size_t size = text->size();
  const int size_bytes = size < 126 ? 0 : (size <= 0xFFFF ? 2 : 8);
  std::string bytes{'\x81', static_cast<char>(size_bytes == 0 ? size : (size_bytes == 2 ? 126 : 127))};
  for (int byte = size_bytes - 1; byte >= 0; --byte) bytes += static_cast<char>(size >> 8 * byte);
  return bytes;
}

void SendQueue::add(Item item) { backlog_bytes_ += items_.emplace_back(std::move(item)).counted_bytes(); }

void SendQueue::drop_waiting_messages() {
  while (items_.size() > first_ + 1) {
    backlog_bytes_ -= items_.back().counted_bytes();
    items_.pop_back();
  }
}

void SendQueue::gather(std::string& bytes) const {
  bytes.clear();
  std::size_t skipped = written_;
  const auto append = [&](std::string_view part) {
    const std::size_t from = std::min(skipped, part.size());
    skipped -= from;
    bytes += part.substr(from, kBytesForEachWrite - bytes.size());
  };
  for (std::size_t at = first_; at < items_.size() && bytes.size() < kBytesForEachWrite; ++at) {
    append(items_[at].header());
    append(*items_[at].text);
  }
}

void SendQueue::consume(std::size_t bytes) {
  for (written_ += bytes; first_ < items_.size(); ++first_) {
    Item& item = items_[first_];
    const std::size_t size = item.header().size() + item.text->size();
    if (written_ < size) break;
    written_ -= size;
    backlog_bytes_ -= item.counted_bytes();
    item.text.reset();
  }
  if (2 * first_ < items_.size()) return;
  items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(first_));
  first_ = 0;
  if (items_.empty() && items_.capacity() > 512) items_.shrink_to_fit();
}

SendQueue::State SendQueue::write_to(int socket, std::string& scratch) {
  for (int writes = 0; !items_.empty(); ++writes) {
    if (writes == kWritesAtATime) return State::blocked;
    gather(scratch);
    const ssize_t sent = send(socket, scratch.data(), scratch.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EINTR) return errno == EAGAIN ? State::blocked : State::broken;
    consume(std::max<ssize_t>(sent, 0));
  }
  return State::empty;
}

}  // namespace world_npc::gateway
