#include "config/tiled/tmx.h"

#include <algorithm>

#include <pugixml.hpp>

#include "base/json_fields.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace world_npc::tiled {
namespace {

constexpr int kMaxDepth = 24;

bool is(const pugi::xml_node& node, std::string_view name) { return node.name() == name; }

void write_attributes(JsonWriter& out, const pugi::xml_node& node) {
  for (const pugi::xml_attribute& attribute : node.attributes()) {
    const std::string_view name = attribute.name();
    const bool is_text = name == "name" || name == "type" || name == "class" || name == "source" || name == "value";
    const auto number = is_text ? std::nullopt : parse_number(attribute.value());
    number ? out.field(name, *number) : out.field(name, attribute.value());
  }
}

void write_tiles(JsonWriter& out, const pugi::xml_node& holder) {
  if (!holder.child("tile")) {
    out.field("data", holder.text().get());
    return;
  }
  out.key("data").begin_array();
  for (const pugi::xml_node& tile : holder.children("tile")) out.value(tile.attribute("gid").as_uint());
  out.end_array();
}

void write_data(JsonWriter& out, const pugi::xml_node& data) {
  write_attributes(out, data);
  if (!data.child("chunk")) return write_tiles(out, data);
  out.key("chunks").begin_array();
  for (const pugi::xml_node& chunk : data.children("chunk")) {
    write_attributes(out.begin_object(), chunk);
    write_tiles(out, chunk);
    out.end_object();
  }
  out.end_array();
}

void write_points(JsonWriter& out, const pugi::xml_node& shape) {
  const std::string list = one_line(shape.attribute("points").value());
  out.key(shape.name()).begin_array();
  for (std::string_view rest = list; !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find(' '));
    const std::size_t comma = std::min(pair.find(','), pair.size() - 1);
    out.begin_object().field("x", parse_number(pair.substr(0, comma)).value_or(0));
    out.field("y", parse_number(pair.substr(comma + 1)).value_or(0)).end_object();
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
  }
  out.end_array();
}

bool write_element(JsonWriter& out, const pugi::xml_node& node, int depth) {
  bool within_depth = depth <= kMaxDepth;
  const auto write_list = [&](std::string_view key, const pugi::xml_node& parent,
                              std::initializer_list<std::string_view> names) {
    out.key(key).begin_array();
    for (const pugi::xml_node& child : parent.children()) {
      if (within_depth && std::ranges::count(names, child.name()) > 0)
        within_depth = write_element(out, child, depth + 1);
    }
    out.end_array();
  };
  out.begin_object();
  if (is(node, "layer")) out.field("type", "tilelayer");
  if (is(node, "objectgroup") || is(node, "group") || is(node, "map")) out.field("type", node.name());
  write_attributes(out, node);
  if (is(node, "property") && !node.attribute("value")) out.field("value", node.text().get());
  if (node.child("properties")) write_list("properties", node.child("properties"), {"property"});
  if (is(node, "map")) write_list("tilesets", node, {"tileset"});
  if (is(node, "map") || is(node, "group")) write_list("layers", node, {"layer", "objectgroup", "group"});
  if (is(node, "tileset")) write_list("tiles", node, {"tile"});
  if (is(node, "objectgroup")) write_list("objects", node, {"object"});
  if (is(node, "layer")) write_data(out, node.child("data"));
  if (is(node, "tile") && node.child("objectgroup"))
    within_depth = write_element(out.key("objectgroup"), node.child("objectgroup"), depth + 1);
  for (const pugi::xml_node& shape : node.children()) {
    if (is(shape, "ellipse")) out.field("ellipse", true);
    if (is(shape, "polygon") || is(shape, "polyline")) write_points(out, shape);
  }
  out.end_object();
  return within_depth;
}

}  // namespace

Result<Json, Diagnostic> parse_document(std::string_view text) {
  if (!trim(text).starts_with('<')) return Json::parse(text, JsonSyntax::relaxed);
  pugi::xml_document document;
  const auto parsed = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    const auto line = 1 + std::ranges::count(text.substr(0, static_cast<std::size_t>(parsed.offset)), '\n');
    return fail(Diagnostic{.code = "syntax",
                           .line = static_cast<int>(line),
                           .message = std::string("not valid XML: ") + parsed.description(),
                           .hint = "open it in Tiled and save it again"});
  }
  JsonWriter out;
  if (write_element(out, document.document_element(), 0)) return Json::parse(out.take());
  return fail(
      Diagnostic{.code = "too_large", .message = "group layers are nested over 20 deep", .hint = "flatten them"});
}

}  // namespace world_npc::tiled
