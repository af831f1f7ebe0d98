#pragma once

#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace world_npc {

// A vector whose copies share its items, a chunk at a time. So a large one is cheap to copy, and changing the copy
// leaves the original, which other threads may be reading, as it was.
template <class Item>
class SharedVector {
 public:
  class Iterator {
   public:
    using value_type = Item;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const SharedVector* items, std::size_t position) : items_(items), position_(position) {}

    const Item& operator*() const { return (*items_)[position_]; }
    const Item* operator->() const { return &**this; }
    Iterator& operator++() {
      ++position_;
      return *this;
    }
    Iterator operator++(int) { return {items_, position_++}; }
    bool operator==(const Iterator&) const = default;

   private:
    const SharedVector* items_ = nullptr;
    std::size_t position_ = 0;
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size_}; }
  const Item& operator[](std::size_t position) const { return (*chunks_[position / kInAChunk])[position % kInAChunk]; }

  [[nodiscard]] Item& edit(std::size_t position) {
    std::shared_ptr<Chunk>& chunk = chunks_[position / kInAChunk];
    if (chunk.use_count() > 1) chunk = std::make_shared<Chunk>(*chunk);
    return (*chunk)[position % kInAChunk];
  }

  void push_back(Item item) {
    if (size_ % kInAChunk == 0) chunks_.push_back(std::make_shared<Chunk>());
    edit(size_++) = std::move(item);
  }

 private:
  static constexpr std::size_t kInAChunk = 64;
  using Chunk = std::array<Item, kInAChunk>;

  std::vector<std::shared_ptr<Chunk>> chunks_;
  std::size_t size_ = 0;
};

}  // namespace world_npc
