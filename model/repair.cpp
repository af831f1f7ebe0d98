#include "model/repair.h"

#include <charconv>

#include "base/text.h"

namespace world_npc::model {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
constexpr char32_t kShelteredHigh = 0x10F000;
constexpr char32_t kShelteredLow = kShelteredHigh + 0x400;
constexpr char32_t kShelteredByte = kShelteredLow + 0x400;
constexpr int kMaxJsonCandidates = 32;

// The surrogate that an escape at the start of `text` stands for, or 0.
char32_t escaped_surrogate(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit >= 0xD800 && unit <= 0xDFFF ? unit : 0;
}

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

std::string shelter(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  for (std::size_t at = 0; at < json.size();) {
    const std::size_t start = at;
    if (const char32_t surrogate = escaped_surrogate(json.substr(at))) {
      append_character(out, kShelteredHigh + (surrogate - 0xD800));
      at += 6;
    } else if (json.substr(at).starts_with("\\\\")) {
      out += "\\\\";
      at += 2;
    } else if (next_character(json, at) == 0xFFFD && json.substr(start, at - start) != kReplacement) {
      append_character(out, kShelteredByte + static_cast<unsigned char>(json[start]));
      at = start + 1;
    } else {
      out.append(json, start, at - start);
    }
  }
  return out;
}

std::string unshelter(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c < kShelteredHigh || c > kShelteredByte + 0xFF) {
      append_character(out, c);
    } else if (c >= kShelteredByte) {
      out += static_cast<char>(c - kShelteredByte);
    } else {
      std::size_t after = at;
      const char32_t low = at < text.size() ? next_character(text, after) : 0;
      const bool paired = c < kShelteredLow && low >= kShelteredLow && low < kShelteredByte;
      append_character(out, paired ? 0x10000 + ((c - kShelteredHigh) << 10) + (low - kShelteredLow) : 0xFFFD);
      if (paired) at = after;
    }
  }
  return repair_utf8(out);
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
      if (const auto json = Json::parse(unshelter(shelter(value)), JsonSyntax::relaxed)) {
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
