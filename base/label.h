#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

namespace world_npc {

// Text that never changes, copied without allocating. One title serves many plans, actions and events. It is a single
// pointer, half of a std::shared_ptr, since a city holds twenty for each NPC.
class Label {
 public:
  Label() = default;
  explicit Label(std::string_view text);
  Label(const Label& other) : text_(other.text_) {
    if (text_ != nullptr) text_->uses.fetch_add(1, std::memory_order_relaxed);
  }
  Label(Label&& other) noexcept : text_(std::exchange(other.text_, nullptr)) {}
  Label& operator=(Label other) noexcept {
    std::swap(text_, other.text_);
    return *this;
  }
  ~Label() {
    if (text_ != nullptr) release();
  }

  [[nodiscard]] std::string_view view() const {
    return text_ != nullptr ? std::string_view(reinterpret_cast<const char*>(text_ + 1), text_->size) : "";
  }
  [[nodiscard]] bool empty() const { return text_ == nullptr; }

  friend bool operator==(const Label& a, const Label& b) { return a.text_ == b.text_ || a.view() == b.view(); }

 private:
  // The bytes follow it.
  struct Text {
    std::atomic<std::uint32_t> uses;
    std::uint32_t size;
  };

  void release();

  Text* text_ = nullptr;
};

}  // namespace world_npc
