#include "model/repair.h"

#include <regex>

#include "base/text.h"

namespace world_npc::model {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr int kMaxJsonCandidates = 32;

// From the bracket that starts `text` to its partner, with raw line breaks in strings escaped; empty if it has none.
std::string balanced_value(std::string_view text, std::size_t& length) {
  std::string value;
  int depth = 0;
  bool quoted = false;
  for (length = 0; length < text.size();) {
    const char c = text[length++];
    if (quoted && static_cast<unsigned char>(c) < ' ') {
      value += c == '\n' ? "\\n" : " ";
      continue;
    }
    value += c;
    if (quoted && c == '\\' && length < text.size()) value += text[length++];
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return value;
  }
  return {};
}

}  // namespace

std::string repair_characters(std::string_view json) {
  // A surrogate pair, a lone half of one, or an escaped backslash, after which "ud83d" is only text.
  static const std::regex escapes(R"(\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\\\)", std::regex::icase);
  const std::string source = repair_utf8(json);
  std::string repaired = source;
  for (std::sregex_iterator escape(source.begin(), source.end(), escapes), end; escape != end; ++escape) {
    if ((*escape)[1].matched) repaired.replace(static_cast<std::size_t>(escape->position()), 6, R"(\uFFFD)");
  }
  return repaired;
}

std::string join_split_character(std::string json, std::string& first_part) {
  static const std::regex begins_with_rest(R"("(?=\\ud[c-f]|[\x80-\xBF]))", std::regex::icase);
  static const std::regex ends_in_first_part(
      R"re([^\\](\\ud[89ab]..|[\xC2-\xDF]|[\xE0-\xEF][\x80-\xBF]?|[\xF0-\xF4][\x80-\xBF]{0,2})")re", std::regex::icase);
  std::smatch found;
  if (std::regex_search(json, found, begins_with_rest))
    json.insert(static_cast<std::size_t>(found.position()) + 1, std::exchange(first_part, {}));
  if (std::regex_search(json, found, ends_in_first_part)) {
    first_part = found.str(1);
    json.erase(found[1].first, found[1].second);
  }
  return json;
}

Result<Json, JsonFault> find_json(std::string_view text) {
  Json best;
  std::size_t best_length = 0;
  for (int candidates = 0; candidates < kMaxJsonCandidates;) {
    const std::size_t start = text.find_first_of("{[");
    if (start == kNowhere) break;
    text.remove_prefix(start);
    const std::size_t inside = text.find_first_not_of(" \t\r\n", 1);
    const bool looks_like_json = inside == kNowhere || text[inside] == (text.front() == '{' ? '"' : '{');
    if (text.front() == '[' && !looks_like_json) {
      text.remove_prefix(1);
      continue;
    }
    ++candidates;
    std::size_t length = 0;
    const std::string value = balanced_value(text, length);
    if (value.empty() && looks_like_json) {
      if (length > best_length) return fail(JsonFault::cut);
      break;
    }
    if (!value.empty() && length > best_length) {
      if (const auto json = Json::parse(repair_characters(value), JsonSyntax::relaxed)) {
        best = *json;
        best_length = length;
      }
    }
    // A broken value is passed over whole, so that a part of it is never taken for the answer.
    text.remove_prefix(value.empty() ? 1 : length);
  }
  if (!best.exists()) return fail(JsonFault::absent);
  return best;
}

}  // namespace world_npc::model
