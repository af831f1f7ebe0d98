#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace world_npc {

// Text that never changes, copied without allocating. One title serves many plans, actions and events.
class Label {
 public:
  Label() = default;
  explicit Label(std::string_view text) : text_(std::make_shared<const std::string>(text)) {}

  [[nodiscard]] std::string_view view() const { return text_ ? std::string_view(*text_) : ""; }
  [[nodiscard]] bool empty() const { return view().empty(); }

  friend bool operator==(const Label& a, const Label& b) { return a.text_ == b.text_ || a.view() == b.view(); }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace world_npc
