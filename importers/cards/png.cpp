#include "importers/cards/png.h"

#include <png.h>

#include <span>

#include "base/text.h"

namespace world_npc::cards {
namespace {

constexpr png_uint_32 kMaxTexts = 10'000;

struct Reading {
  std::string_view unread;
  std::string error;
};

void give_bytes(png_structp png, png_bytep into, std::size_t count) {
  std::string_view& unread = static_cast<Reading*>(png_get_io_ptr(png))->unread;
  if (count > unread.size()) png_error(png, "it is cut short");
  unread.remove_prefix(unread.copy(reinterpret_cast<char*>(into), count));
}

void note_error(png_structp png, png_const_charp message) {
  static_cast<Reading*>(png_get_error_ptr(png))->error = message;
  png_longjmp(png, 1);
}

// libpng leaves it by longjmp, so it holds nothing that has a destructor.
bool read_chunks(png_structp png, png_infop info) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("tEXt"), 1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, reinterpret_cast<png_const_bytep>("IDAT"), 1);
  png_set_read_user_chunk_fn(png, nullptr, [](png_structp, png_unknown_chunkp) { return 1; });  // 1: skip it.
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_read_info(png, info);
  png_read_end(png, info);
  return true;
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Result<std::map<std::string, std::string>> png_texts(std::string_view bytes) {
  Reading reading{bytes};
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, note_error, [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  if (info == nullptr) return fail("there is no memory to read it");
  png_set_read_fn(png, &reading, give_bytes);
  png_set_chunk_malloc_max(png, bytes.size());
  png_set_chunk_cache_max(png, kMaxTexts);
  const bool is_read = read_chunks(png, info);
  png_textp first = nullptr;
  const auto count = static_cast<std::size_t>(png_get_text(png, info, &first, nullptr));
  std::map<std::string, std::string> texts;
  for (const png_text& text : std::span(first, count)) texts.try_emplace(ascii_lower(text.key), text.text);
  png_destroy_read_struct(&png, &info, nullptr);
  if (!is_read) return fail(one_line(reading.error));
  return texts;
}

}  // namespace world_npc::cards
