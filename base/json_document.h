#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace world_npc {

// What a Json points into: every value in one array, in the source's order. Private to base/.
struct JsonDocument {
  enum class Kind : std::uint32_t { null, boolean, integer, real, long_integer, string, array, object };

  struct Slice {
    std::uint32_t offset;
    std::uint32_t size;
  };

  struct Items {
    std::uint32_t count;
    std::uint32_t after;  // The node that follows the container and everything inside it.
  };

  // A world file has tens of millions of these.
  struct Node {
    Kind kind : 3 = Kind::null;
    std::uint32_t key : 29 = 0;  // In `keys`, which begins with the empty one. Each takes four bytes of source or more.
    std::uint32_t source_offset = 0;
    union {
      std::int64_t integer = 0;  // Also a boolean.
      double real;
      Slice text;  // Also the digits of an integer too long for 63 bits.
      Items items;
    };

    [[nodiscard]] bool is_container() const { return kind == Kind::array || kind == Kind::object; }
  };
  static_assert(sizeof(Node) == 16);

  [[nodiscard]] std::string_view view(Slice slice) const { return {strings.data() + slice.offset, slice.size}; }
  [[nodiscard]] std::string_view key_of(std::uint32_t node) const { return view(keys[nodes[node].key]); }
  [[nodiscard]] std::uint32_t after(std::uint32_t node) const {
    return nodes[node].is_container() ? nodes[node].items.after : node + 1;
  }

  std::vector<Slice> keys{{0, 0}};
  std::vector<Node> nodes;
  std::string strings;
  std::vector<std::uint32_t> line_starts;
};

}  // namespace world_npc
