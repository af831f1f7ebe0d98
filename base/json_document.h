#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace world_npc {

// What a Json points into: every value in one array, in the source's order. Private to base/.
struct JsonDocument {
  enum class Kind : std::uint8_t {
    null,
    boolean,
    integer,
    unsigned_integer,
    real,
    long_integer,
    string,
    array,
    object
  };

  struct Slice {
    std::uint32_t offset;
    std::uint32_t size;
  };

  struct Node {
    Kind kind = Kind::null;
    std::uint32_t source_offset = 0;
    std::uint32_t after = 0;  // The node that follows this one and everything inside it.
    Slice key{};
    union {
      std::int64_t integer = 0;  // Also a boolean, and a container's count.
      std::uint64_t unsigned_integer;
      double real;
      Slice text;  // Also the digits of an integer too long for 64 bits.
    };
  };

  [[nodiscard]] std::string_view view(Slice slice) const { return {strings.data() + slice.offset, slice.size}; }

  std::vector<Node> nodes;
  std::string strings;
  std::vector<std::uint32_t> line_starts;
};

}  // namespace world_npc
