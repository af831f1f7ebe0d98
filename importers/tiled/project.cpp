#include "importers/tiled/project.h"

#include <set>

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/text.h"

namespace world_npc::tiled {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxFoldersUp = 8;
constexpr int kMaxFlags = 32;

std::set<fs::path> project_files(const fs::path& map) {
  std::error_code unreadable;
  std::set<fs::path> found;
  fs::path folder = fs::absolute(map, unreadable).lexically_normal();
  for (int up = 0; up <= kMaxFoldersUp && found.empty() && folder.has_relative_path(); ++up) {
    folder = folder.parent_path();
    for (fs::directory_iterator entry(folder, unreadable); entry != end(entry); entry.increment(unreadable)) {
      // A name with a leading dot is an editor's or a file system's own note on the real file.
      if (entry->path().extension() == ".tiled-project" && !entry->path().filename().string().starts_with('.'))
        found.insert(entry->path());
    }
  }
  return found;
}

// A class has "members"; the object types that came before Tiled 1.9 have "properties".
Json members_of(const Json& type) { return type[type["members"].exists() ? "members" : "properties"]; }

void add_to_list(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

std::string enum_text(const Json& type, std::int64_t number) {
  if (!type["valuesAsFlags"].boolean()) return type["values"].at(static_cast<std::size_t>(number)).string();
  std::string names;
  for (int flag = 0; flag < kMaxFlags; ++flag) {
    if ((number >> flag & 1) != 0) add_to_list(names, type["values"].at(flag).text());
  }
  return names;
}

}  // namespace

Result<Project, Diagnostic> Project::find(const fs::path& map, Files& files) {
  Project project;
  for (const fs::path& file : project_files(map)) {
    if (const auto added = project.add_file(file, files); !added) return fail(added.error());
  }
  for (const auto& [name, type] : project.types_) {
    Properties::Table members = project.table_of(members_of(type));
    // Tiled starts each member at zero or false, so a class cannot leave "speed" unset in any other way.
    std::erase_if(members, [](const auto& member) {
      return parse_number(member.second.text) == 0 || member.second.text == "false";
    });
    project.defaults_.emplace(name, std::move(members));
  }
  return project;
}

Result<void, Diagnostic> Project::add_file(const fs::path& file, Files& files) {
  const auto root = files.read_linked(file);
  if (!root) return fail(root.error());
  const std::string_view older_file = (*root)["objectTypesFile"].text();
  const auto older = older_file.empty() ? Json() : files.read_linked(file.parent_path() / older_file);
  // Tiled too goes on without one that is missing.
  if (!older && older.error().code != "missing") return fail(older.error());
  const auto others = types_;
  for (const Json& types : {(*root)["propertyTypes"], older.value_or(Json())}) {
    for (const Json& type : types) {
      const auto other = others.find(type["name"].text());
      if (other != others.end() && members_of(other->second).dump() != members_of(type).dump()) {
        return fail(Diagnostic{
            .code = "tiled",
            .file = file.string(),
            .message = fmt::format("another project in this folder has a different class {}", in_quotes(other->first)),
            .hint = "move out the project that the map does not use"});
      }
      types_.emplace(type["name"].text(), type);
    }
  }
  return {};
}

std::string Project::text_of(const Json& property) const {
  const Json value = property.is_object() ? property["value"] : property;
  std::string text;
  if (value.is_array()) {
    for (const Json& item : value) add_to_list(text, text_of(item));
  } else if (!value.is_object()) {
    text = trim(value.as_written());
  }
  // A map writes "propertytype", and a project "propertyType".
  const auto type = types_.find(property.member("propertytype").text());
  if (type == types_.end() || property["type"].text() != "int") return text;
  return enum_text(type->second, Json::parse(text).value_or(Json()).integer());
}

Properties::Table Project::table_of(const Json& properties) const {
  Properties::Table table;
  for (const Json& entry : properties) {
    Property property{.text = text_of(entry)};
    if (entry["type"].text() == "object") property = {.object = Json::parse(property.text).value_or(Json()).integer()};
    table[ascii_lower(trim(properties.is_array() ? entry["name"].text() : entry.key()))] = std::move(property);
  }
  return table;
}

Properties Project::read(const Json& properties) const { return Properties(table_of(properties)); }

Properties Project::defaults_of(std::string_view class_name) const {
  const auto found = defaults_.find(class_name);
  return found == defaults_.end() ? Properties() : found->second;
}

std::string_view class_of(const Json& element) {
  return element[element["type"].text().empty() ? "class" : "type"].text();
}

}  // namespace world_npc::tiled
