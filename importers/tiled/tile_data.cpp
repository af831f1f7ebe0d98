#include "importers/tiled/tile_data.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include <fmt/format.h>

#include "importers/base64.h"

namespace world_npc::tiled {
namespace {

using importers::Bytes;

constexpr std::string_view kDamaged = "its compressed data is damaged, or too long";

// Both unpack no more than the layer can hold, whatever the data claims.
Result<Bytes> from_zstd(const Bytes& packed, std::size_t size) {
  Bytes bytes(size);
  const std::size_t unpacked = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  if (ZSTD_isError(unpacked) != 0) return fail(std::string(kDamaged));
  bytes.resize(unpacked);
  return bytes;
}

Result<Bytes> from_zlib(Bytes packed, std::size_t size) {
  Bytes bytes(size + 1);
  z_stream stream{};
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = bytes.data();
  stream.avail_out = static_cast<uInt>(bytes.size());
  constexpr int kZlibOrGzip = 15 + 32;
  const bool whole = inflateInit2(&stream, kZlibOrGzip) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  if (!whole) return fail(std::string(kDamaged));
  return bytes;
}

Result<std::vector<std::uint32_t>> from_binary(std::string_view text, std::string_view compression, std::size_t count) {
  auto bytes = importers::from_base64(text);
  if (bytes && compression == "zstd") {
    bytes = from_zstd(*bytes, 4 * count);
  } else if (bytes && (compression == "zlib" || compression == "gzip")) {
    bytes = from_zlib(std::move(*bytes), 4 * count);
  } else if (bytes && !compression.empty()) {
    return fail(fmt::format("its compression is {}, not zlib, gzip or zstd", in_quotes(compression)));
  }
  if (!bytes) return fail(bytes.error());
  std::vector<std::uint32_t> tiles(bytes->size() / 4);
  for (std::size_t at = 0; at < 4 * tiles.size(); ++at) tiles[at / 4] |= std::uint32_t{(*bytes)[at]} << (at % 4 * 8);
  return tiles;
}

Result<std::vector<std::uint32_t>> from_numbers(const Json& data) {
  const Json numbers =
      data.is_array() ? data : Json::parse("[" + data.string() + "]", JsonSyntax::relaxed).value_or(Json());
  if (!numbers.exists()) return fail("its data is not a list of numbers");
  std::vector<std::uint32_t> tiles;
  for (const Json& number : numbers) tiles.push_back(static_cast<std::uint32_t>(number.integer()));
  return tiles;
}

}  // namespace

Result<std::vector<std::uint32_t>> decode_tiles(const Json& data, const Json& layer, std::size_t count) {
  auto tiles = layer["encoding"].text() == "base64" ? from_binary(data.text(), layer["compression"].text(), count)
                                                    : from_numbers(data);
  if (!tiles) return tiles;
  if (tiles->size() != count) return fail(fmt::format("it has {} tiles where its size needs {}", tiles->size(), count));
  return tiles;
}

}  // namespace world_npc::tiled
