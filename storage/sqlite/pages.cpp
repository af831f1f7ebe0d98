#include "storage/sqlite/pages.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

namespace world_npc::storage::sqlite {
namespace {

constexpr std::size_t kSumOffset = kPageBytes - kSumBytes;

// Part of the stored format. Each step is one-to-one, so a change to any one word changes the sum.
std::uint64_t sum_of(const Page& page, std::int64_t number) {
  auto sum = static_cast<std::uint64_t>(number);
  for (std::size_t at = 0; at < kSumOffset; at += sizeof(sum)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &page[at], sizeof(word));
    sum = std::rotl(sum ^ word, 23) * 0x9E3779B97F4A7C15;
  }
  return sum;
}

}  // namespace

void seal(Page& page, std::int64_t number) {
  const std::uint64_t sum = sum_of(page, number);
  std::memcpy(&page[kSumOffset], &sum, kSumBytes);
}

bool is_sealed(const Page& page, std::int64_t number) {
  const std::uint64_t sum = sum_of(page, number);
  return std::memcmp(&page[kSumOffset], &sum, kSumBytes) == 0;
}

std::vector<std::int64_t> unsealed_pages(int descriptor, std::int64_t first, std::int64_t count) {
  constexpr std::int64_t kLockPage = (std::int64_t{1} << 30) / kPageBytes + 1;  // SQLite never writes it.
  std::vector<std::int64_t> found;
  Page page;
  for (std::int64_t number = first; number - first < count; ++number) {
    const ssize_t bytes = pread(descriptor, page.data(), page.size(), (number - 1) * std::ssize(page));
    if (bytes == 0) break;
    if (number != kLockPage && (bytes != std::ssize(page) || !is_sealed(page, number))) found.push_back(number);
    if (bytes < 0) break;
  }
  return found;
}

std::string describe_unsealed(std::int64_t number) { return fmt::format("page {} is not as it was written", number); }

// The layout is that of https://sqlite.org/fileformat.html. Pages that are not part of a b-tree begin with a page
// number, whose first byte cannot pass for a b-tree's kind while the file has fewer than 2^25 pages.
void zero_unused_bytes(Page& page) {
  const bool interior = page[0] == 2 || page[0] == 5;
  if (!interior && page[0] != 10 && page[0] != 13) return;
  const auto number_at = [&](std::size_t at) { return static_cast<std::size_t>(page[at] << 8 | page[at + 1]); };
  const auto zero = [&](std::size_t from, std::size_t to) {
    if (from < to && to <= page.size()) std::fill(page.begin() + from, page.begin() + to, 0);
  };
  zero((interior ? 12 : 8) + 2 * number_at(3), number_at(5));
  for (std::size_t block = number_at(1), last = 0; block > last && block + 4 <= page.size();) {
    zero(block + 4, block + number_at(block + 2));
    last = std::exchange(block, number_at(block));
  }
}

}  // namespace world_npc::storage::sqlite
