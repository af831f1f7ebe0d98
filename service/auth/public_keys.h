#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

// Reads public keys in the forms that providers publish them in.
namespace world_npc::auth {

struct PublicKey {
  std::string id;         // Its `kid`, if it has one.
  std::string algorithm;  // RS256 or ES256.
  std::string pem;        // A "PUBLIC KEY" block, which is all that cpp-jwt reads.

  bool operator==(const PublicKey&) const = default;
};

// One or more public keys and certificates, each of which must be usable. Of a certificate, only the key is read.
[[nodiscard]] Result<std::vector<PublicKey>> read_pem_keys(std::string_view text);

// A JSON Web Key Set, or an object of PEM certificates by `kid`. Keys of other kinds or for other uses are left out.
[[nodiscard]] Result<std::vector<PublicKey>> read_key_set(std::string_view text);

}  // namespace world_npc::auth
