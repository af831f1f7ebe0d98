#include "dream/compiler/assembly.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxParts = 32;
constexpr std::size_t kMaxJoints = 12;
constexpr std::size_t kMaxJointDepth = 4;
constexpr std::size_t kMaxVoxelEdits = 64;
constexpr double kMaxScale = 16;

bool is_in_reach(Vec3 at) { return std::abs(at.x) <= 64 && std::abs(at.y) <= 128 && std::abs(at.z) <= 64; }

bool is_fair_size(Vec3 size) {
  return std::min({size.x, size.y, size.z}) >= 0.1 && std::max({size.x, size.y, size.z}) <= 128;
}

bool fits_within(Vec3 a, Vec3 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }

Frame frame_of(const Node& node) {
  return Frame::from_euler(node.vec3("at"), node.vec3("rot_deg"), node.number("scale", 1));
}

bool is_animated(const Node& node) { return node.has("motion") && node.text("motion") != "deform"; }

void keep_first(const Node*& first, const Node& node) {
  if (first == nullptr) first = &node;
}

void check_voxels(const Node& node) {
  node.require(!node.children.empty() && node.children.size() <= kMaxVoxelEdits, ErrorCode::schema, {},
               "voxels hold 1 to 64 fill and cut statements", "add a fill, or merge some");
  const Vec3 grid = node.vec3("grid");
  node.require(fits_within(node.vec3("chunks"), grid), ErrorCode::schema, "chunks", "there are more chunks than cells",
               "use no more chunks on an axis than the grid has cells");
  for (const Node& edit : node.children) {
    edit.require(fits_within(edit.vec3("from") + Vec3{1, 1, 1}, edit.vec3("to")) && fits_within(edit.vec3("to"), grid),
                 ErrorCode::schema, "to", "these cells are not a box inside the grid",
                 "on each axis, keep to above from and no higher than the grid");
  }
}

class Assembler {
 public:
  Assembly run(const Node& object) {
    children(object, {});
    std::erase_if(assembly_.pieces, [](const Piece& piece) { return piece.bounds.empty(); });
    object.require(!assembly_.parts.empty(), ErrorCode::budget, {}, "an object needs at least one part",
                   "add a part, a beam or voxels");
    return std::move(assembly_);
  }

 private:
  struct Context {
    Frame frame;     // To the object.
    Frame in_joint;  // To the nearest joint.
    std::size_t joint_depth = 0;
    std::optional<std::size_t> zone;
    std::optional<std::size_t> fragment;  // In the pieces.
  };

  void children(const Node& parent, const Context& context) {
    for (const Node& node : parent.children) {
      const std::string_view keyword = node.keyword();
      if (keyword == "part" || keyword == "voxels") part(node, context);
      if (keyword == "beam") beam(node, context);
      if (keyword == "group" || keyword == "use") children(node, moved(node, context));
      if (keyword == "joint") joint(node, context);
      if (keyword == "mount") mount(node);
      if (keyword == "fragment") fragment(node, context);
      if (keyword == "zone") zone(node, context);
    }
  }

  static Context moved(const Node& node, Context context) {
    const Frame local = frame_of(node);
    context.frame = context.frame.nest(local);
    context.in_joint = context.in_joint.nest(local);
    node.require(context.frame.scale > 0 && context.frame.scale <= kMaxScale, ErrorCode::schema, "scale",
                 "the scales of these groups multiply to an impossible size",
                 "keep their product above 0 and at most 16");
    return context;
  }

  void joint(const Node& node, const Context& outer) {
    Context context = moved(node, outer);
    context.in_joint = {.scale = context.frame.scale};
    if (++joints_ > kMaxJoints)
      node.refuse({}, over_budget(kMaxJoints, "joints in this object", "use a group for what does not move"));
    if (++context.joint_depth > kMaxJointDepth) {
      node.refuse({}, over_budget(kMaxJointDepth, "levels of joints", "use a group for what does not move"));
    }
    if (is_animated(node)) keep_first(assembly_.moving_joint, node);
    bones_.try_emplace(node.has("bone") ? node.text("bone") : node.id(), context);
    children(node, context);
  }

  void mount(const Node& node) {
    const auto bone = bones_.find(node.text("bone"));
    node.require(bone != bones_.end(), ErrorCode::reference, "bone", "no earlier joint has this bone",
                 "put the mount after the joint that declares the bone");
    Context context = moved(node, bone->second);
    context.zone = context.fragment = std::nullopt;
    children(node, context);
  }

  void fragment(const Node& node, Context context) {
    node.require(!context.fragment, ErrorCode::context, {}, "a fragment cannot hold another",
                 "make the inner one a group");
    keep_first(assembly_.fragment, node);
    context.fragment = assembly_.pieces.size();
    assembly_.pieces.push_back({.zone = context.zone});
    children(node, context);
  }

  void zone(const Node& node, const Context& outer) {
    Context context = moved(node, outer);
    context.zone = zones_++;
    const std::size_t before = assembly_.parts.size();
    children(node, context);
    node.require(assembly_.parts.size() > before, ErrorCode::schema, {}, "this zone has no parts",
                 "put what breaks off inside it");
  }

  void beam(const Node& node, const Context& context) {
    const double span = length(node.vec3("to") - node.vec3("from"));
    node.require(span >= 0.5, ErrorCode::schema, "to", "this beam is too short", "keep from and to at least 0.5 apart");
    add(node, context, Frame::between(node.vec3("from"), node.vec3("to")),
        {node.number("width"), span, node.number("depth")});
  }

  void part(const Node& node, const Context& context) {
    if (node.keyword() == "voxels") check_voxels(node);
    add(node, context, frame_of(node), node.vec3("size"));
  }

  void add(const Node& node, const Context& context, const Frame& local, Vec3 size) {
    if (assembly_.parts.size() == kMaxParts)
      node.refuse({}, over_budget(kMaxParts, "parts in this object", "split it, or use voxels"));
    // A component may be drawn at any size and place if its groups bring it back within bounds.
    node.require(is_in_reach(local.origin) || is_in_reach(context.in_joint.apply(local.origin)), ErrorCode::schema,
                 "at", "this part is too far from the object's origin", "keep x and z within 64, and y within 128");
    node.require(is_fair_size(size) || is_fair_size(size * context.frame.scale), ErrorCode::schema, "size",
                 "this part is too small or too large", "keep each side from 0.1 to 128");
    if (is_animated(node))
      keep_first(node.text("motion") == "sway" ? assembly_.swaying_part : assembly_.moving_part, node);
    const Frame frame = context.frame.nest(local);
    for (const Vec3 corner : assembly_.parts.emplace_back(frame.corners({}, size))) {
      assembly_.bounds.enclose(corner);
      if (context.fragment) assembly_.pieces[*context.fragment].bounds.enclose(corner);
    }
    if (!context.fragment) add_chunks(frame, size, node.vec3("chunks", {1, 1, 1}), context.zone);
  }

  void add_chunks(const Frame& frame, Vec3 size, Vec3 chunks, std::optional<std::size_t> zone) {
    const Vec3 cell{size.x / chunks.x, size.y / chunks.y, size.z / chunks.z};
    const auto across = static_cast<std::size_t>(chunks.x);
    const auto up = static_cast<std::size_t>(chunks.y);
    // One past the budget is enough to refuse an object that breaks, and no other reads its pieces.
    const std::size_t count = std::min(across * up * static_cast<std::size_t>(chunks.z), kMaxPieces + 1);
    for (std::size_t i = 0; i < count; ++i) {
      const auto middle = [](std::size_t step, double side) { return (static_cast<double>(step) + 0.5) * side; };
      const Vec3 center{middle(i % across, cell.x), middle(i / across % up, cell.y), middle(i / across / up, cell.z)};
      Piece& piece = assembly_.pieces.emplace_back(Piece{.zone = zone});
      for (const Vec3 corner : frame.corners(center - size * 0.5, cell)) piece.bounds.enclose(corner);
    }
  }

  Assembly assembly_;
  std::map<std::string_view, Context> bones_;
  std::size_t joints_ = 0;
  std::size_t zones_ = 0;
};

}  // namespace

Assembly assemble(const Node& object) { return Assembler().run(object); }

}  // namespace world_npc::dream
