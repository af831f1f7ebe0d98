// Prints a world file of districts in a ring, each a map of 144 nodes with 30 places and 250 NPCs. Half the NPCs have a
// routine, and one in five may cross into the next districts. Usage: bench_town NPCS
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "base/time.h"

namespace world_npc {
namespace {

constexpr int kSide = 12;
constexpr int kNpcsEach = 250;
constexpr int kPlacesEach = 30;

// A district's places, by number.
struct Quarter {
  const char* tag;
  int first;
  int last;
};
constexpr Quarter kHomes{"private", 0, 11}, kWork{"work", 12, 19}, kFood{"food", 20, 23}, kSocial{"social", 24, 26},
    kLeisure{"leisure", 27, 29};

std::string node_id(int district, int x, int y) { return fmt::format("n{}_{}", district, y * kSide + x); }
std::string place_id(int district, int number) { return fmt::format("p{}_{}", district, number); }

void write_map(JsonWriter& out, int district, Random& random) {
  out.begin_object().field("id", fmt::format("m{}", district)).key("nodes").begin_array();
  for (int i = 0; i < kSide * kSide; ++i) {
    out.begin_object().field("id", node_id(district, i % kSide, i / kSide));
    out.field("x", i % kSide * 150 + random.between(-35, 35))
        .field("y", i / kSide * 150 + random.between(-35, 35))
        .end_object();
  }
  out.end_array().key("edges").begin_array();
  const auto join = [&](const std::string& a, const std::string& b) {
    out.begin_array().value(a).value(b).end_array();
  };
  for (int along = 1; along < kSide; ++along) {
    for (int across = 0; across < kSide; ++across) {
      join(node_id(district, across, along - 1), node_id(district, across, along));
      if (across == 0 || random.chance(0.6))
        join(node_id(district, along - 1, across), node_id(district, along, across));
    }
  }
  out.end_array().end_object();
}

void write_places(JsonWriter& out, int district) {
  for (const Quarter& quarter : {kHomes, kWork, kFood, kSocial, kLeisure}) {
    for (int number = quarter.first; number <= quarter.last; ++number) {
      const int block = (number * 7 + district) % 36;  // Scatters the kinds over the map.
      const int x = block % 6 * 2;
      const int y = block / 6 * 2;
      out.begin_object()
          .field("id", place_id(district, number))
          .field("name", fmt::format("Place {}", district * kPlacesEach + number));
      out.array_field("tags", std::array{quarter.tag});
      out.array_field("nodes", std::array{node_id(district, x, y), node_id(district, x + 1, y),
                                          node_id(district, x, y + 1), node_id(district, x + 1, y + 1)});
      out.end_object();
    }
  }
}

void write_npc(JsonWriter& out, int number, int districts, Random& random) {
  const int home = number / kNpcsEach;
  const int roam = number % 5 == 0 ? std::min(2, (districts - 1) / 2) : 0;
  const auto district_at = [&](int step) { return (home + step + districts) % districts; };
  const auto any = [&](const Quarter& quarter) {
    const int district = district_at(random.between(-roam, roam));
    return place_id(district, random.between(quarter.first, quarter.last));
  };
  const std::string work = any(kWork);
  out.begin_object().field("id", fmt::format("npc{}", number)).field("name", fmt::format("Citizen {}", number));
  out.field("home", place_id(home, random.between(kHomes.first, kHomes.last)))
      .field("work", work)
      .key("maps")
      .begin_array();
  for (int step = -roam; step <= roam; ++step) out.value(fmt::format("m{}", district_at(step)));
  out.end_array().key("routine").begin_array();
  int minute = 60 * random.between(7, 9);
  const auto entry = [&](int hours, const std::string& place, const char* kind) {
    out.begin_object().field("start", format_minute(minute)).field("end", format_minute(minute + 60 * hours));
    out.field("location", place).field("kind", kind).end_object();
    minute += 60 * hours;
  };
  if (number % 2 == 0) {
    entry(4, work, "work");
    entry(1, any(kFood), "eat");
    entry(4, work, "work");
    entry(2, any(kSocial), "social");
    entry(1, any(kLeisure), "leisure");
  }
  out.end_array().end_object();
}

std::string town_text(int npc_count) {
  const int districts = (npc_count + kNpcsEach - 1) / kNpcsEach;
  Random random{1};
  JsonWriter out;
  out.begin_object().field("format", 1).field("id", "big").key("maps").begin_array();
  for (int district = 0; district < districts; ++district) write_map(out, district, random);
  out.end_array().key("portals").begin_array();
  for (int district = 0; district < districts; ++district) {
    out.begin_object()
        .field("from", node_id(district, kSide - 1, 6))
        .field("to", node_id((district + 1) % districts, 0, 6))
        .end_object();
  }
  out.end_array().key("locations").begin_array();
  for (int district = 0; district < districts; ++district) write_places(out, district);
  out.end_array().key("npcs").begin_array();
  for (int number = 0; number < npc_count; ++number) write_npc(out, number, districts, random);
  return out.end_array().end_object().take();
}

}  // namespace
}  // namespace world_npc

int main(int count, char** words) {
  if (count != 2) return 2;
  fmt::print("{}\n", world_npc::town_text(std::stoi(words[1])));
}
