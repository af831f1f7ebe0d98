#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace world_npc::dream {

enum class Deal : std::uint8_t { buy, sell, eat, work, collect, deliver, repair, invite, cancel };
inline constexpr std::array<std::string_view, 9> kDealNames{"buy",     "sell",   "eat",    "work",  "collect",
                                                            "deliver", "repair", "invite", "cancel"};

// What a resident asks of an economy. An id that is left empty means the nearest that fits.
struct Order {
  Deal deal = Deal::buy;
  std::string market;
  std::string good;
  std::string task;
  std::string npc_id;  // The guest, for `invite`.
};

}  // namespace world_npc::dream
