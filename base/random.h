#pragma once

#include <cstdint>
#include <string_view>

namespace world_npc {

// The standard library's hashes and distributions differ between vendors; these give the same numbers everywhere.

// SplitMix64's finalizer over two values.
[[nodiscard]] constexpr std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  std::uint64_t z = a + (b + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

// FNV-1a. Not for keys that an adversary chooses.
[[nodiscard]] constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

// The whole state is `seed` and `draws`, so it can be stored and restored.
struct Random {
  std::uint64_t seed = 0;
  std::uint64_t draws = 0;

  constexpr std::uint64_t next() { return mix(seed, draws++); }
  // In [0, bound); bound is from 1 to 2^32.
  constexpr std::uint64_t below(std::uint64_t bound) { return ((next() >> 32) * bound) >> 32; }
  // In [low, high].
  constexpr int between(int low, int high) {
    return low + static_cast<int>(below(static_cast<std::uint64_t>(high - low) + 1));
  }
  // In [0, 1).
  constexpr double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  constexpr bool chance(double probability) { return unit() < probability; }
  // `items` is not empty.
  template <class Items>
  constexpr const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }
};

}  // namespace world_npc
