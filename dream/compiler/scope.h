#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace world_npc::dream {

// The constants, indexes and parameters that the enclosing blocks have bound. An inner name hides an outer one.
class Scope {
 public:
  void bind(std::string_view name, double value = 0) {
    values_[name].push_back(value);
    order_.push_back(name);
  }

  [[nodiscard]] std::optional<double> find(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end() || found->second.empty()) return std::nullopt;
    return found->second.back();
  }

  [[nodiscard]] const std::vector<std::string_view>& names() const { return order_; }

  // Forgets all but the first `count` bindings.
  void keep(std::size_t count) {
    for (; order_.size() > count; order_.pop_back()) values_[order_.back()].pop_back();
  }

 private:
  std::unordered_map<std::string_view, std::vector<double>> values_;
  std::vector<std::string_view> order_;
};

}  // namespace world_npc::dream
