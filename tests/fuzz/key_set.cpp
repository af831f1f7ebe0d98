// What a provider publishes: a JSON Web Key Set, an object of certificates, or PEM blocks.
#include "service/auth/public_keys.h"
#include "tests/fuzz/fuzz.h"

void world_npc::fuzz::try_input(std::string_view bytes) {
  for (const auto& keys : {auth::read_key_set(bytes), auth::read_pem_keys(bytes)}) {
    require(keys || !keys.error().empty(), "a refusal says why");
    for (const auth::PublicKey& key : keys.value_or(std::vector<auth::PublicKey>())) {
      const auto again = auth::read_pem_keys(key.pem);
      require(again && again->front().algorithm == key.algorithm, "a key that is taken can be read from its PEM");
    }
  }
}
