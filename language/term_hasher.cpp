#include "language/term_hasher.h"

#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "language/search_terms.h"
#include "language/words.h"

namespace world_npc::language {

TermHash hash_of_term(std::string_view term) { return static_cast<TermHash>(mix(stable_hash(term), 0)); }

const TermHasher::Token& TermHasher::read(std::string_view token) {
  if (const auto found = tokens_.find(token); found != tokens_.end()) return found->second;
  Token read{.begin = static_cast<std::uint32_t>(known_.size())};
  for (const Word& word : words(token, language_)) {
    read.has_han |= word.writing == Writing::han;
    if (read.has_han) break;
    for (const std::string& term : terms_of(word, language_)) known_.push_back(hash_of_term(term));
  }
  read.end = static_cast<std::uint32_t>(known_.size());
  return tokens_.emplace(token, read).first->second;
}

const std::vector<TermHash>& TermHasher::hashes_of(std::string_view text) {
  found_.clear();
  const auto add = [&](const std::vector<std::string>& terms) {
    for (const std::string& term : terms) found_.push_back(hash_of_term(term));
  };
  const auto is_han = [](char byte) { return static_cast<unsigned char>(byte) - 0xE4U <= 0xE9U - 0xE4U; };
  // Han is indexed by pairs of characters, which reach across spaces. Most of it shows by its first byte.
  bool has_han = std::ranges::any_of(text, is_han);
  for (std::size_t at = 0, end = 0; at < text.size() && !has_han; at = end + 1) {
    end = std::min(text.find(' ', at), text.size());
    const Token& token = read(text.substr(at, end - at));
    has_han = token.has_han;
    found_.insert(found_.end(), known_.begin() + token.begin, known_.begin() + token.end);
  }
  if (has_han) found_.clear();
  add(has_han ? index_terms(text, language_) : name_terms(text));
  return found_;
}

}  // namespace world_npc::language
