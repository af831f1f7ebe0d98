#include "base/label.h"

#include <algorithm>
#include <new>

namespace world_npc {

Label::Label(std::string_view text) {
  if (text.empty()) return;
  text_ = new (::operator new(sizeof(Text) + text.size())) Text{1, static_cast<std::uint32_t>(text.size())};
  std::ranges::copy(text, reinterpret_cast<char*>(text_ + 1));
}

void Label::release() {
  if (text_->uses.fetch_sub(1, std::memory_order_acq_rel) == 1) ::operator delete(text_);
}

}  // namespace world_npc
