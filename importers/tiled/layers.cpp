#include "importers/tiled/layers.h"

#include <algorithm>

#include "base/text.h"
#include "importers/tiled/shapes.h"
#include "importers/tiled/tmx.h"
#include "language/words.h"

namespace world_npc::tiled {
namespace {

constexpr std::size_t kMaxLayers = 4096;
constexpr std::size_t kMaxObjects = 1'000'000;
constexpr double kMaxTilesInAll = 256 * kMaxTiles;
constexpr std::size_t kMaxNameCharacters = 256;

class LayerReader {
 public:
  LayerReader(const Json& map, Assets& assets) : is_endless_(is_endless(map)), assets_(assets) {}

  Result<void, Diagnostic> add_group(const Json& group, const Layer& outer) {
    for (const Json& json : group["layers"]) {
      auto added = json["layers"].exists() ? add_group(json, within(outer, json)) : add_layer(within(outer, json));
      if (!added) return added;
    }
    return {};
  }

  std::vector<Layer> layers;

 private:
  [[nodiscard]] Layer within(const Layer& outer, const Json& json) const {
    const Project& project = assets_.project();
    const Properties own = project.read(json["properties"]).over(project.defaults_of(json["class"].text()));
    Layer layer{.json = json,
                .offset = outer.offset + point_of(json, "offsetx", "offsety"),
                .names = outer.names,
                .properties = own.over(outer.properties)};
    layer.names.push_back(layer_key(json["name"].text()));
    return layer;
  }

  Result<void, Diagnostic> add_layer(Layer layer) {
    const Json& json = layer.json;
    for (const Json& chunk : json["chunks"]) layer.pieces.push_back(chunk);
    // On an endless map, a layer with nothing on it has no chunks.
    const bool is_empty = is_endless_ && json["data"].size() == 0 && trim(json["data"].text()).empty();
    if (!json["chunks"].exists() && json["data"].exists() && !is_empty) layer.pieces.push_back(json);

    for (const Json& piece : layer.pieces) {
      const Point size = point_of(piece, "width", "height");
      if (size.x < 0 || size.y < 0 || std::max({size.x, size.y, size.x * size.y}) > kMaxTiles)
        return too_large(json, "a layer is over 1,048,576 tiles");
      tiles_ += size.x * size.y;
    }
    objects_ += json["objects"].size();
    if (layers.size() == kMaxLayers) return too_large(json, "the map has over 4,096 layers");
    if (tiles_ > kMaxTilesInAll) return too_large(json, "the layers are over 268,435,456 tiles together");
    if (objects_ > kMaxObjects) return too_large(json, "the map has over 1,000,000 objects");

    for (const Json& entry : json["objects"]) {
      auto object = read_object(entry, layer.offset, assets_);
      if (!object) return fail(object.error());
      layer.objects.push_back(std::move(*object));
    }
    layers.push_back(std::move(layer));
    return {};
  }

  static Result<void, Diagnostic> too_large(const Json& layer, std::string message) {
    return fail(error_at(layer, std::move(message), "split it into several maps"));
  }

  bool is_endless_;
  Assets& assets_;
  double tiles_ = 0;
  std::size_t objects_ = 0;
};

}  // namespace

bool is_endless(const Json& map) { return map["infinite"].boolean() || map["infinite"].number() != 0; }

std::string layer_key(std::string_view name) {
  return language::fold(first_characters(trim(name), kMaxNameCharacters));
}

Result<std::vector<Layer>, Diagnostic> read_layers(const Json& map, Assets& assets) {
  LayerReader reader(map, assets);
  return reader.add_group(map, {}).map([&] { return std::move(reader.layers); });
}

}  // namespace world_npc::tiled
