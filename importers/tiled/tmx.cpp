#include "importers/tiled/tmx.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/json_fields.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace world_npc::tiled {
namespace {

using Node = pugi::xml_node;

constexpr int kMaxDepth = 24;
constexpr std::string_view kLineKey = "tmxLine";

bool is(const Node& node, std::string_view name) { return node.name() == name; }

class Converter {
 public:
  explicit Converter(std::string_view text) {
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
      line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
  }

  [[nodiscard]] int line_at(std::ptrdiff_t offset) const {
    return 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
  }

  Result<Json, Diagnostic> convert(const Node& root) {
    is(root, "objecttypes") ? write_array(root, {"objecttype"}, 0) : write_element(root, 0);
    if (!too_deep_) return Json::parse(out_.take());
    return fail(Diagnostic{.code = "too_large",
                           .line = line_at(too_deep_.offset_debug()),
                           .message = fmt::format("groups or lists are nested over {} deep", kMaxDepth),
                           .hint = "flatten them"});
  }

 private:
  void write_attributes(const Node& node) {
    static constexpr std::array<std::string_view, 8> kTexts{"name",     "type",  "class",   "source",
                                                            "template", "value", "default", "propertytype"};
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      const auto number = std::ranges::count(kTexts, name) > 0 ? std::nullopt : parse_number(attribute.value());
      out_.key(name == "default" ? "value" : name);
      number ? out_.value(*number) : out_.value(attribute.value());
    }
  }

  void write_tiles(const Node& holder) {
    if (!holder.child("tile")) {
      out_.field("data", holder.text().get());
      return;
    }
    out_.key("data").begin_array();
    for (const Node& tile : holder.children("tile")) out_.value(tile.attribute("gid").as_uint());
    out_.end_array();
  }

  void write_data(const Node& data) {
    write_attributes(data);
    if (!data.child("chunk")) return write_tiles(data);
    out_.key("chunks").begin_array();
    for (const Node& chunk : data.children("chunk")) {
      out_.begin_object();
      write_attributes(chunk);
      write_tiles(chunk);
      out_.end_object();
    }
    out_.end_array();
  }

  void write_points(const Node& shape) {
    const std::string list = one_line(shape.attribute("points").value());
    out_.key(shape.name()).begin_array();
    for (std::string_view rest = list; !rest.empty();) {
      const std::string_view pair = rest.substr(0, rest.find(' '));
      const std::size_t comma = std::min(pair.find(','), pair.size() - 1);
      out_.begin_object().field("x", parse_number(pair.substr(0, comma)).value_or(0));
      out_.field("y", parse_number(pair.substr(comma + 1)).value_or(0)).end_object();
      rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
    }
    out_.end_array();
  }

  void write_array(const Node& parent, std::initializer_list<std::string_view> names, int depth) {
    out_.begin_array();
    for (const Node& child : parent.children()) {
      if (std::ranges::count(names, child.name()) > 0) write_element(child, depth + 1);
    }
    out_.end_array();
  }

  // The children that JSON gathers under one key.
  void write_lists(const Node& node, int depth) {
    const auto list = [&](std::string_view key, const Node& parent, std::initializer_list<std::string_view> names) {
      out_.key(key);
      write_array(parent, names, depth);
    };
    if (node.child("properties")) list("properties", node.child("properties"), {"property"});
    if (is(node, "objecttype")) list("properties", node, {"property"});
    if (is(node, "map")) list("tilesets", node, {"tileset"});
    if (is(node, "map") || is(node, "group")) list("layers", node, {"layer", "objectgroup", "group"});
    if (is(node, "tileset")) list("tiles", node, {"tile"});
    if (is(node, "objectgroup")) list("objects", node, {"object"});
    if (node.child("item")) list("value", node, {"item"});
  }

  void write_child(const Node& node, const Node& child, int depth) {
    if (is(child, "ellipse") || is(child, "capsule") || is(child, "point") || is(child, "text")) {
      out_.field(child.name(), true);
    } else if (is(child, "polygon") || is(child, "polyline")) {
      write_points(child);
    } else if (is(child, "data")) {
      write_data(child);
    } else if (is(child, "image")) {
      out_.field("imagewidth", child.attribute("width").as_int());
      out_.field("imageheight", child.attribute("height").as_int());
    } else if (is(child, "tileoffset") || is(node, "template") || (is(node, "tile") && is(child, "objectgroup"))) {
      out_.key(child.name());
      write_element(child, depth + 1);
    }
  }

  void write_element(const Node& node, int depth) {
    if (depth > kMaxDepth) too_deep_ = node;
    out_.begin_object().field(kLineKey, line_at(node.offset_debug()));
    if (!too_deep_) {
      write_attributes(node);
      write_lists(node, depth);
      if ((is(node, "property") || is(node, "item")) && node.text()) out_.field("value", node.text().get());
      for (const Node& child : node.children()) write_child(node, child, depth);
    }
    out_.end_object();
  }

  std::vector<std::ptrdiff_t> line_ends_;
  JsonWriter out_;
  Node too_deep_;
};

}  // namespace

Result<Json, Diagnostic> parse_document(std::string_view text) {
  if (!trim(text).starts_with('<')) return Json::parse(text, JsonSyntax::relaxed);
  Converter converter(text);
  pugi::xml_document document;
  const auto parsed = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed) return converter.convert(document.document_element());
  return fail(Diagnostic{.code = "syntax",
                         .line = converter.line_at(parsed.offset),
                         .message = std::string("not valid XML: ") + parsed.description(),
                         .hint = "open it in Tiled and save it again"});
}

int line_of(const Json& element) {
  return element[kLineKey].exists() ? static_cast<int>(element[kLineKey].integer()) : element.line();
}

Diagnostic error_at(const Json& element, std::string message, std::string hint) {
  return {.code = "tiled", .line = line_of(element), .message = std::move(message), .hint = std::move(hint)};
}

}  // namespace world_npc::tiled
