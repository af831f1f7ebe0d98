#include "dream/compiler/project.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "base/text_file.h"
#include "dream/compiler/check.h"
#include "dream/compiler/expand.h"
#include "dream/compiler/parser.h"
#include "dream/compiler/schema.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxFileUnits = 65536;
constexpr std::size_t kMaxProjectUnits = 524288;
constexpr std::size_t kMaxModules = 40;
constexpr int kMaxModuleDepth = 8;

std::size_t count_utf16_units(std::string_view text) {
  const auto pairs = std::ranges::count_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0xf0; });
  return count_characters(text) + static_cast<std::size_t>(pairs);
}

// Fills in the source's text, and returns its length in UTF-16 units.
std::size_t decode(std::string_view bytes, Source& source) {
  const Problem too_long = over_budget(kMaxFileUnits, "characters in this file", "move objects into modules");
  if (bytes.size() > kMaxSourceBytes) refuse({&source}, "dream", too_long);
  auto text = decode_text(std::string(bytes), source.module);
  if (!text) {
    const Diagnostic& fault = text.error();
    refuse({&source, std::max(fault.line, 1), std::max(fault.column, 1)}, "dream",
           {ErrorCode::lex, fault.message, fault.hint});
  }
  const std::size_t units = count_utf16_units(*text);
  if (units > kMaxFileUnits) refuse({&source}, "dream", too_long);
  source.text = std::move(*text);
  return units;
}

void limit(const Node& root, std::string_view keywords, std::size_t most, std::string_view what) {
  std::size_t count = 0;
  for (const Node& node : root.children) {
    if (has_word(keywords, node.keyword()) && ++count > most)
      node.refuse({}, over_budget(most, what, "move some into a module"));
  }
}

void check_top_level(const Unit& unit) {
  limit(unit.root, "object asset", 16, "objects and assets in this file");
  limit(unit.root, "include", 16, "includes in this file");
  limit(unit.root, "place", 64, "placements in this file");
  const bool is_entry = unit.source.module.empty();
  const bool has_world = unit.root.child("world") != nullptr;
  bool is_empty = true;
  for (const Node& node : unit.root.children) {
    is_empty = is_empty && has_word("material route", node.keyword());
    node.require(is_entry || node.keyword() != "rule", ErrorCode::rule, {}, "a module cannot hold a rule",
                 "move it to the entry file");
    node.require(has_world || !has_word("daylight hill tint water", node.keyword()), ErrorCode::world, {},
                 "daylight and terrain need a world in the same file",
                 "add world(size=[w,h],spawn=[x,y],heading_deg=0);");
  }
  if (is_empty) {
    refuse(unit.file.at, "dream",
           {ErrorCode::empty, "this file has only materials, constants, components or routes",
            "add an object, a placement or a behavior"});
  }
}

}  // namespace

Project::Project(std::string_view entry, const ModuleLookup& lookup) : lookup_(lookup) { load({}, entry, 0); }

const Unit& Project::load(std::string_view module, std::string_view text, int depth) {
  Unit& unit = units_.emplace_back();
  unit.source.module = module;
  characters_ += decode(text, unit.source);
  if (characters_ > kMaxProjectUnits)
    refuse({&unit.source}, "dream", over_budget(kMaxProjectUnits, "characters in the project", "use fewer modules"));
  unit.file = parse(unit.source);
  if (!module.empty() && unit.file.version != 2) {
    refuse(unit.file.at, "dream", {ErrorCode::module, "a module cannot be Dream 1", "rewrite it in Dream 2"});
  }
  check(unit.file, carried_);
  unit.root = expand(unit.file);
  check_top_level(unit);
  for (const Node& node : unit.root.children) {
    if (node.keyword() != "include" && node.keyword() != "asset") continue;
    const Unit& needed = load_module(node, depth + 1);
    unit.modules[node.text("module")] = &needed;
    unit.levels = std::max(unit.levels, needed.levels + 1);
  }
  unit.is_loaded = true;
  loaded_.push_back(&unit);
  return unit;
}

const Unit& Project::load_module(const Node& request, int depth) {
  const std::string_view name = request.text("module");
  const auto known = std::ranges::find_if(units_, [name](const Unit& unit) { return unit.source.module == name; });
  const bool is_known = known != units_.end();
  request.require(!is_known || known->is_loaded, ErrorCode::cycle, "module",
                  fmt::format("the module {} leads back to itself", in_quotes(name)),
                  "move what the files share into a module of its own");
  if (depth + (is_known ? known->levels : 0) > kMaxModuleDepth) {
    request.refuse("module",
                   over_budget(kMaxModuleDepth, "levels of modules", "include it from nearer the entry file"));
  }
  if (is_known) return *known;
  if (units_.size() > kMaxModules) request.refuse("module", over_budget(kMaxModules, "modules", "merge some"));
  const std::optional<std::string> text = lookup_ ? lookup_(name) : std::nullopt;
  if (!text) {
    request.refuse("module", {ErrorCode::module, fmt::format("there is no module {}", in_quotes(name)),
                              "a module's name is that of a .dream file in the same folder"});
  }
  return load(name, *text, depth);
}

}  // namespace world_npc::dream
