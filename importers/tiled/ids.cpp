#include "importers/tiled/ids.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/random.h"
#include "base/text.h"
#include "language/words.h"

namespace world_npc::tiled {
namespace {

// How well a claim suits the plain id, the best first.
enum class Fit { same_name, respelt, named_in_it, open, none };

std::string without(std::string text, char separator) {
  std::erase(text, separator);
  return text;
}

std::string plain_id(const Claim& claim) { return claim.prefix + slug(claim.name); }

std::string suffixed_id(const Claim& claim, int attempt) {
  const std::uint64_t hash = mix(stable_hash(language::fold(claim.name)), static_cast<std::uint64_t>(attempt));
  return fmt::format("{}_{:06x}", plain_id(claim), hash >> 40);
}

Fit fit_of(const Claim& claim, const Entries& old) {
  if (old.contains(suffixed_id(claim, 0))) return Fit::none;
  const auto entry = old.find(plain_id(claim));
  const std::string name = entry == old.end() ? "" : one_line(entry->second.member("name").text());
  if (name.empty()) return Fit::open;
  if (is_same_name(name, claim.name)) return Fit::same_name;
  if (slug(name) == slug(claim.name))
    return is_respelling(name, claim.name) && claim.is_same(entry->second) ? Fit::respelt : Fit::none;
  // The author has renamed it in the world file.
  return language::has_words(language::name_key(name), language::name_key(claim.name)) ? Fit::named_in_it : Fit::open;
}

}  // namespace

std::string slug(std::string_view name) {
  const std::string id = language::slug(name);
  return id.empty() ? "unnamed" : id;
}

bool is_same_name(std::string_view a, std::string_view b) { return language::fold(a) == language::fold(b); }

bool is_respelling(std::string_view a, std::string_view b) {
  if (slug(a) != slug(b) || language::slug(a).empty()) return false;
  const auto letters = [](std::string_view name) { return without(language::name_key(name), ' '); };
  const std::string bare = without(slug(a), '_');
  return letters(a) == letters(b) || letters(a) == bare || letters(b) == bare;
}

void Ids::assign(std::span<const Claim> claims) {
  std::vector<std::pair<Fit, const Claim*>> order;
  for (const Claim& claim : claims) order.emplace_back(fit_of(claim, old_), &claim);
  std::ranges::stable_sort(order, {}, [](const auto& entry) { return std::pair(entry.first, entry.second->rank); });
  for (const auto& [fit, claim] : order) {
    *claim->id = plain_id(*claim);
    if (fit != Fit::none && reserve(*claim->id)) continue;
    int attempt = 0;
    while (!reserve(*claim->id = suffixed_id(*claim, attempt))) ++attempt;
  }
}

}  // namespace world_npc::tiled
