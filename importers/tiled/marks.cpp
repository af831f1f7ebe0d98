#include "importers/tiled/marks.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/text.h"
#include "importers/tiled/shapes.h"
#include "importers/tiled/tmx.h"
#include "language/words.h"

namespace world_npc::tiled {
namespace {

// A few bytes that name a template can stand for a large shape or a long text, so what is made is counted.
constexpr std::size_t kMaxMarkBytes = std::size_t{64} << 20;

std::size_t bytes_of(const Mark& mark) {
  std::size_t bytes = sizeof(Mark) + mark.name.size() + mark.outline.size() * sizeof(Point);
  for (const std::string_view key : Mark::kProperties) bytes += mark.property(key).size();
  return bytes;
}

// Doors that an object property joins need no names to find each other, but each needs one for its node.
void name_linked_doors(std::vector<Mark>& marks) {
  std::vector<Mark*> doors;
  std::set<std::int64_t> linked;
  for (Mark& mark : marks) {
    if (mark.kind != Mark::Kind::door) continue;
    doors.push_back(&mark);
    if (mark.properties["to"].object != 0) linked.insert({mark.object, mark.properties["to"].object});
  }
  // The oldest keeps the plain name, so that a door added later renames none.
  std::ranges::stable_sort(doors, {}, &Mark::object);
  std::set<std::string> taken{""};
  for (Mark* door : doors) {
    if (!taken.insert(language::fold(door->name)).second && linked.contains(door->object))
      door->name = trim(fmt::format("{} #{}", door->name, door->object));
  }
}

}  // namespace

std::optional<Mark::Kind> mark_kind(const Object& object) {
  const auto is = [&](std::string_view name) { return equals_ignoring_case(trim(object.class_name), name); };
  if (is("door") || is("portal")) return Mark::Kind::door;
  if (is("place") || is("location")) return Mark::Kind::place;
  return is("npc") ? std::optional(Mark::Kind::npc) : std::nullopt;
}

Result<std::vector<Mark>, Diagnostic> read_marks(std::span<const Layer> layers) {
  std::vector<Mark> marks;
  std::size_t bytes = 0;
  for (const Layer& layer : layers) {
    for (const Object& object : layer.objects) {
      const auto kind = mark_kind(object);
      if (!kind) continue;
      marks.push_back({.kind = *kind,
                       .name = one_line(object.name),
                       .outline = object.outline(),
                       .properties = object.properties,
                       .object = object.json["id"].integer(),
                       .line = line_of(object.json)});
      if (const auto sound = check_range(marks.back().outline, object.json); !sound) return fail(sound.error());
      bytes += bytes_of(marks.back());
      if (bytes > kMaxMarkBytes)
        return fail(error_at(object.json, "the marks hold over 64 MiB together", "split it into several maps"));
    }
  }
  name_linked_doors(marks);
  return marks;
}

}  // namespace world_npc::tiled
