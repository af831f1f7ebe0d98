#include "importers/tiled/doors.h"

#include "base/text.h"
#include "importers/tiled/ids.h"

namespace world_npc::tiled {
namespace {

struct Door {
  const Sheet* sheet = nullptr;
  const Mark* mark = nullptr;
};

template <class Test>
const Mark* find_other(const Sheets& sheets, const Door& door, const Test& test) {
  for (const Sheet& sheet : sheets) {
    for (const Mark& other : sheet.marks) {
      if (other.kind == Mark::Kind::door && &other != door.mark && test(Door{&sheet, &other})) return &other;
    }
  }
  return nullptr;
}

bool names(const Door& from, const Door& to, bool (*matches)(std::string_view, std::string_view)) {
  const Property& target = from.mark->properties["to"];
  if (target.object != 0) return from.sheet == to.sheet && to.mark->object == target.object;
  const std::string_view text = target.text.empty() ? from.mark->name : target.text;
  if (matches(text, to.mark->name)) return true;
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return false;
  const std::string_view map = trim(text.substr(0, colon));
  return (map == to.sheet->id || matches(map, to.sheet->map.name)) &&
         matches(trim(text.substr(colon + 1)), to.mark->name);
}

bool is_alike(std::string_view a, std::string_view b) { return is_same_name(a, b) || is_respelling(a, b); }

const Mark* named_exactly(const Sheets& sheets, const Door& door) {
  return find_other(sheets, door, [&](const Door& other) { return names(door, other, is_same_name); });
}

// Another spelling counts only for a door that has no better match: "Hung" must not lead to a pair of "Hùng"s.
bool names_loosely(const Sheets& sheets, const Door& from, const Door& to) {
  return names(from, to, is_alike) && named_exactly(sheets, from) == nullptr &&
         (!from.mark->property("to").empty() || named_exactly(sheets, to) == nullptr);
}

}  // namespace

const Mark* far_side(const Sheets& sheets, const Sheet& sheet, const Mark& mark) {
  const Door door{&sheet, &mark};
  if (const Mark* named = named_exactly(sheets, door)) return named;
  const auto is_named = [&](const Door& other) { return names_loosely(sheets, door, other); };
  if (const Mark* named = find_other(sheets, door, is_named)) return named;
  return find_other(sheets, door, [&](const Door& other) {
    return names(other, door, is_same_name) || names_loosely(sheets, other, door);
  });
}

}  // namespace world_npc::tiled
