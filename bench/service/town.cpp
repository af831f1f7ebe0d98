// Prints a world file of districts in a ring, each a map of 144 nodes with 30 places and 250 NPCs. Half the NPCs have a
// routine, and one in five may cross into the next districts. With SIDE it is one open map of SIDE by SIDE nodes,
// with a place for every five. Usage: bench_town NPCS [SIDE]
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "base/random.h"
#include "base/time.h"

namespace world_npc {
namespace {

struct Layout {
  int side = 12;
  int npcs_each = 250;
  int places_each = 30;
};

// A district's places, in thirtieths.
struct Quarter {
  const char* tag;
  int first;
  int last;

  [[nodiscard]] int begin(const Layout& layout) const { return first * layout.places_each / 30; }
  [[nodiscard]] int end(const Layout& layout) const { return (last + 1) * layout.places_each / 30; }
};
constexpr Quarter kHomes{"private", 0, 11}, kWork{"work", 12, 19}, kFood{"food", 20, 23}, kSocial{"social", 24, 26},
    kLeisure{"leisure", 27, 29};

std::string node_id(const Layout& layout, int district, int x, int y) {
  return fmt::format("n{}_{}", district, y * layout.side + x);
}
std::string place_id(int district, int number) { return fmt::format("p{}_{}", district, number); }

void write_map(JsonWriter& out, const Layout& layout, int district, Random& random) {
  out.begin_object().field("id", fmt::format("m{}", district)).key("nodes").begin_array();
  for (int i = 0; i < layout.side * layout.side; ++i) {
    out.begin_object().field("id", node_id(layout, district, i % layout.side, i / layout.side));
    out.field("x", i % layout.side * 150 + random.between(-35, 35))
        .field("y", i / layout.side * 150 + random.between(-35, 35))
        .end_object();
  }
  out.end_array().key("edges").begin_array();
  const auto join = [&](const std::string& a, const std::string& b) {
    out.begin_array().value(a).value(b).end_array();
  };
  for (int along = 1; along < layout.side; ++along) {
    for (int across = 0; across < layout.side; ++across) {
      join(node_id(layout, district, across, along - 1), node_id(layout, district, across, along));
      if (across == 0 || random.chance(0.6))
        join(node_id(layout, district, along - 1, across), node_id(layout, district, along, across));
    }
  }
  out.end_array().end_object();
}

void write_places(JsonWriter& out, const Layout& layout, int district) {
  for (const Quarter& quarter : {kHomes, kWork, kFood, kSocial, kLeisure}) {
    for (int number = quarter.begin(layout); number < quarter.end(layout); ++number) {
      const int across = layout.side / 2;
      const int block = (number * 7 + district) % (across * across);  // Scatters the kinds over the map.
      const int x = block % across * 2;
      const int y = block / across * 2;
      out.begin_object()
          .field("id", place_id(district, number))
          .field("name", fmt::format("Place {}", district * layout.places_each + number));
      out.array_field("tags", std::array{quarter.tag});
      out.array_field("nodes",
                      std::array{node_id(layout, district, x, y), node_id(layout, district, x + 1, y),
                                 node_id(layout, district, x, y + 1), node_id(layout, district, x + 1, y + 1)});
      out.end_object();
    }
  }
}

void write_npc(JsonWriter& out, const Layout& layout, int number, int districts, Random& random) {
  const int home = number / layout.npcs_each;
  const int roam = number % 5 == 0 ? std::min(2, (districts - 1) / 2) : 0;
  const auto district_at = [&](int step) { return (home + step + districts) % districts; };
  const auto any = [&](const Quarter& quarter) {
    const int district = district_at(random.between(-roam, roam));
    return place_id(district, random.between(quarter.begin(layout), quarter.end(layout) - 1));
  };
  const std::string work = any(kWork);
  out.begin_object().field("id", fmt::format("npc{}", number)).field("name", fmt::format("Citizen {}", number));
  out.field("home", place_id(home, random.between(0, kHomes.end(layout) - 1)))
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

std::string town_text(int npc_count, const Layout& layout) {
  const int districts = (npc_count + layout.npcs_each - 1) / layout.npcs_each;
  Random random{1};
  JsonWriter out;
  out.begin_object().field("format", 1).field("id", "big").key("maps").begin_array();
  for (int district = 0; district < districts; ++district) write_map(out, layout, district, random);
  out.end_array().key("portals").begin_array();
  for (int district = 0; district < districts && layout.side == Layout().side; ++district) {
    out.begin_object()
        .field("from", node_id(layout, district, layout.side - 1, 6))
        .field("to", node_id(layout, (district + 1) % districts, 0, 6))
        .end_object();
  }
  out.end_array().key("locations").begin_array();
  for (int district = 0; district < districts; ++district) write_places(out, layout, district);
  out.end_array().key("npcs").begin_array();
  for (int number = 0; number < npc_count; ++number) write_npc(out, layout, number, districts, random);
  return out.end_array().end_object().take();
}

}  // namespace
}  // namespace world_npc

int main(int count, char** words) {
  if (count != 2 && count != 3) return 2;
  const int npcs = std::stoi(words[1]);
  world_npc::Layout layout;
  if (count == 3) layout = {std::stoi(words[2]), npcs, std::stoi(words[2]) * std::stoi(words[2]) / 5};
  fmt::print("{}\n", world_npc::town_text(npcs, layout));
}
