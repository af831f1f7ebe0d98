#include "importers/tiled/assets.h"

#include <fmt/format.h>

#include "importers/tiled/tmx.h"

namespace world_npc::tiled {
namespace {

namespace fs = std::filesystem;

// One key for a file however its path is spelt, so that it is taken apart only once.
fs::path key_of(const fs::path& file) {
  std::error_code unknown;
  const fs::path whole = fs::weakly_canonical(file, unknown);
  return unknown ? file : whole;
}

Diagnostic unreadable(const Json& asked_by, std::string_view kind, std::string_view name, const Diagnostic& cause) {
  return error_at(asked_by,
                  fmt::format("the {} {} cannot be read{}: {}", kind, in_quotes(name),
                              cause.line > 0 ? fmt::format(" at its line {}", cause.line) : "", cause.message),
                  cause.hint);
}

}  // namespace

Assets::Assets(fs::path folder, Files& files, const Project& project, Point cell)
    : folder_(std::move(folder)),
      files_(files),
      project_(project),
      cell_(cell),
      unknown_(std::make_shared<Tileset>(read_tileset({}, project, cell))),
      tiles_(unknown_) {}

Result<void, Diagnostic> Assets::add_tileset(const Json& reference) {
  return add_tileset(tiles_, reference, folder_, reference);
}

Result<void, Diagnostic> Assets::add_tileset(TileIds& ids, const Json& reference, const fs::path& folder,
                                             const Json& asked_by) {
  const auto first_id = static_cast<std::uint32_t>(reference["firstgid"].integer());
  const std::string_view source = reference["source"].text();
  if (source.empty()) {
    ids.add(first_id, std::make_shared<Tileset>(read_tileset(reference, project_, cell_)));
    return {};
  }
  auto& tileset = tilesets_[key_of(folder / source)];
  // Tiled's own tilesets begin so. They are no files, and hold no walls.
  if (source.starts_with(":/") || source.starts_with("qrc:")) tileset = unknown_;
  if (!tileset) {
    const auto json = files_.read_linked(folder / source);
    if (!json && json.error().code != "missing") return fail(unreadable(asked_by, "tileset", source, json.error()));
    if (!json) missing_.push_back(unreadable(asked_by, "tileset", source, json.error()));
    tileset = json ? std::make_shared<Tileset>(read_tileset(*json, project_, cell_)) : unknown_;
  }
  ids.add(first_id, tileset);
  return {};
}

Result<const Template*, Diagnostic> Assets::template_of(const Json& object) {
  static const Template none;
  const std::string_view name = object["template"].text();
  if (name.empty()) return &none;
  const fs::path file = folder_ / name;
  const fs::path key = key_of(file);
  if (const auto found = templates_.find(key); found != templates_.end()) return &found->second;

  auto json = files_.read_linked(file);
  if (json && !(*json)["object"].is_object())
    json = fail(Diagnostic{.message = "it holds no object", .hint = "choose the template again in Tiled"});
  if (!json) return fail(unreadable(object, "template", name, json.error()));
  // As in Tiled, a template's tileset is always a file, and its object has no template of its own.
  TileIds ids(unknown_);
  if (const Json tileset = (*json)["tileset"]; !tileset["source"].text().empty()) {
    if (const auto added = add_tileset(ids, tileset, file.parent_path(), object); !added) return fail(added.error());
  }
  const Json base = (*json)["object"];
  return &(templates_[key] = {base, project_.read(base["properties"]),
                              ids.find(static_cast<std::uint32_t>(base["gid"].integer()))});
}

}  // namespace world_npc::tiled
