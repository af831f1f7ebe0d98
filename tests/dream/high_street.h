#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/dream/fixtures.h"

namespace world_npc::dream {

// A street with posts, walkers and a crossing, and a doe in the field below it. Each object's radius is 5.
inline constexpr std::string_view kHighStreet = R"(dream 2;
material slate(style=toon,colors=[#667788,#445566]);
component block(){ part all(shape=box,material=slate,at=[0,10,0],size=[6,20,8]); }
object post(label="Post"){ body(interaction=solid,radius=4,height=20); use shape(component=block); }
object pal(label="Pal"){ body(interaction=decor,radius=4,height=20); use shape(component=block); }
world(size=[1200,900],spawn=[150,300],heading_deg=0);
street high(width=80,sidewalk=24,points=[[100,300],[1100,300]]);
crossing zebra(street=high,at=[600,300],width=24);
furnish row(objects=[post],streets=[high],spacing=200,setback=6,seed=1);
furnish folk(objects=[pal],streets=[high],spacing=250,setback=0,seed=2,on=sidewalk,motion=walk(speed=10));
place doe(object=pal,at=[600,700],role=ambient,motion=roam(radius=150,speed=4,alert=60,flee_speed=30));
)";

// Each as for edited().
using Changes = std::vector<std::pair<std::string, std::string>>;

inline std::string high_street(const Changes& changes = {}) {
  std::string text(kHighStreet);
  for (const auto& [from, to] : changes) text = edited(text, from, to);
  return text;
}

// An object like the two above, with more statements in it.
inline std::string thing(std::string_view interaction, std::string_view more = "") {
  return fmt::format(
      R"(object thing(label="Thing"){{ body(interaction={},radius=4,height=20); {} use shape(component=block); }})",
      interaction, more);
}

inline constexpr std::string_view kGulls =
    "flock gulls(object=pal,at=[113,450],radius=[100,100],count=8,altitude=80,speed=20,seed=3);";

}  // namespace world_npc::dream
