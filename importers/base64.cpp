#include "importers/base64.h"

#include <openssl/evp.h>

#include <algorithm>

namespace world_npc::importers {

Result<Bytes> from_base64(std::string_view text) {
  Bytes letters(text.begin(), text.end());
  std::erase_if(letters, [](unsigned char c) { return c <= ' '; });
  Bytes bytes(letters.size() / 4 * 3 + 3);
  const int size =
      letters.empty() ? 0 : EVP_DecodeBlock(bytes.data(), letters.data(), static_cast<int>(letters.size()));
  const auto padding = std::ranges::count(letters, '=');
  if (size < padding) return fail("its data is not base64");
  bytes.resize(static_cast<std::size_t>(size - padding));
  return bytes;
}

}  // namespace world_npc::importers
