#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// SQLite reads a changed byte as data, in an index too. So each page of the main file ends in a sum, which seals it.
// Private to this folder.
namespace world_npc::storage::sqlite {

inline constexpr std::size_t kPageBytes = 4096;
inline constexpr int kSumBytes = 8;
inline constexpr int kSpareBytesOffset = 20;  // Where the header says how many bytes SQLite leaves at each page's end.
using Page = std::array<unsigned char, kPageBytes>;

// Pages are numbered from 1.
void seal(Page& page, std::int64_t number);
[[nodiscard]] bool is_sealed(const Page& page, std::int64_t number);
// Among `count` pages of the open file from `first` on, or as many as there are.
[[nodiscard]] std::vector<std::int64_t> unsealed_pages(int descriptor, std::int64_t first, std::int64_t count);
[[nodiscard]] std::string describe_unsealed(std::int64_t number);

// secure_delete zeroes a row where it lies, but not the copies that rebalancing a b-tree left in the gaps of other
// pages.
void zero_unused_bytes(Page& page);

}  // namespace world_npc::storage::sqlite
