#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/json_document.h"
#include "base/text.h"

namespace world_npc {
namespace {

using Kind = JsonDocument::Kind;

// Overwrites comments and trailing commas with spaces, so that every position still matches the file.
void blank_relaxed_syntax(std::string& text) {
  const auto blank = [&](std::size_t from, std::size_t to) {
    std::replace_if(text.data() + from, text.data() + to, [](char c) { return c != '\n'; }, ' ');
    return to - 1;
  };
  std::size_t comma = std::string::npos;
  char previous = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') continue;
    if (c == '/' && text[at + 1] == '/') {
      at = blank(at, std::min(text.find('\n', at), text.size()));
    } else if (c == '/' && text[at + 1] == '*') {
      const std::size_t close = text.find("*/", at + 2);
      if (close == std::string::npos) return;
      at = blank(at, close + 2);
    } else if (c == '\xC2' && text[at + 1] == '\xA0') {  // A no-break space, as pasted from a web page.
      at = blank(at, at + 2);
    } else {
      if ((c == ']' || c == '}') && comma != std::string::npos) text[comma] = ' ';
      comma = c == ',' && previous != '[' && previous != '{' ? at : std::string::npos;
      previous = c;
      if (c != '"') continue;
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    }
  }
}

// The parser does not tell its listener where it is, but its input iterator can.
struct TrackingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *at; }
  TrackingIterator& operator++() {
    *reached = ++at;
    return *this;
  }
  bool operator==(const TrackingIterator& other) const { return at == other.at; }

  const char* at;
  const char** reached;
};

// A listener for nlohmann::json::sax_parse.
class DocumentBuilder {
 public:
  DocumentBuilder(std::string_view source, JsonDocument& document) : source_(source), document_(document) {}

  bool parse() {
    return nlohmann::json::sax_parse(TrackingIterator{reached_, &reached_},
                                     TrackingIterator{reached_ + source_.size(), &reached_}, this);
  }
  [[nodiscard]] const Diagnostic& error() const { return error_; }

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Kind::integer, value); }
  bool number_unsigned(std::uint64_t value) {
    if (value <= INT64_MAX) return number_integer(static_cast<std::int64_t>(value));
    return number_float(0, std::to_string(value));
  }
  bool number_float(double value, const std::string& source) {
    if (source.find_first_of(".eE") == std::string::npos) {
      add(Kind::long_integer);
      document_.nodes.back().text = keep(source);
      return true;
    }
    add(Kind::real);
    document_.nodes.back().real = value;
    return true;
  }
  bool string(const std::string& value) {
    add(Kind::string);
    document_.nodes.back().text = keep(value);
    return true;
  }
  bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(const std::string& value) {
    // Most keys have been seen before, and are kept once.
    std::uint32_t& recent = recent_keys_[std::hash<std::string>()(value) % recent_keys_.size()];
    if (document_.view(document_.keys[recent]) != value) {
      recent = static_cast<std::uint32_t>(document_.keys.size());
      document_.keys.push_back(keep(value));
    }
    last_key_ = key_ = recent;
    token_end_ = offset();
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(std::size_t position, const std::string& /*token*/, const nlohmann::json::exception& error) {
    // The library's text ends by quoting the input, which may be private or huge.
    std::string_view cause = error.what();
    if (const auto dash = cause.find(" - "); dash != std::string_view::npos) {
      cause = cause.substr(dash + 3, cause.find("; last read") - dash - 3);
    } else {
      cause = "a number is too large";
    }
    if (trim(source_).empty()) return refuse(0, "not valid JSON: there is nothing in it", "begin it with {");
    if (trim(source_).starts_with("```"))
      return refuse(0, "not valid JSON: it is inside a Markdown fence", "remove the lines with ```");
    return refuse(
        position == 0 ? 0 : position - 1, fmt::format("not valid JSON: {}", cause),
        "look just before this place for a missing comma, bracket or straight double quote, or for NaN or Infinity");
  }

 private:
  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(reached_ - source_.data()); }

  JsonDocument::Slice keep(const std::string& text) {
    const auto start = static_cast<std::uint32_t>(document_.strings.size());
    document_.strings += text;
    return {start, static_cast<std::uint32_t>(text.size())};
  }

  bool add(Kind kind, std::int64_t integer = 0) {
    auto& nodes = document_.nodes;
    if (!open_.empty()) ++nodes[open_.back()].items.count;
    const std::string_view skipped = " \t\r\n,:]}";
    while (token_end_ < source_.size() && skipped.find(source_[token_end_]) != std::string_view::npos) ++token_end_;
    JsonDocument::Node& node = nodes.emplace_back();
    node.kind = kind;
    node.source_offset = static_cast<std::uint32_t>(token_end_);
    node.key = std::exchange(key_, {});
    node.integer = integer;
    token_end_ = offset();
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() == Json::kMaxDepth) {
      return refuse(offset() - 1, fmt::format("JSON is nested over {} levels deep", Json::kMaxDepth), "flatten it");
    }
    add(kind);
    document_.nodes.back().items = {};
    open_.push_back(document_.nodes.size() - 1);
    return true;
  }

  bool close() {
    document_.nodes[open_.back()].items.after = static_cast<std::uint32_t>(document_.nodes.size());
    open_.pop_back();
    return true;
  }

  bool refuse(std::size_t at, std::string message, std::string hint) {
    const std::string_view before = source_.substr(0, at);
    error_ = {.code = "syntax",
              .line = 1 + static_cast<int>(std::ranges::count(before, '\n')),
              .column = 1 + static_cast<int>(before.size() - (before.rfind('\n') + 1)),
              .message = std::move(message),
              .hint = std::move(hint),
              .last_key = std::string(document_.view(document_.keys[last_key_]))};
    return false;
  }

  std::string_view source_;
  JsonDocument& document_;
  const char* reached_ = source_.data();
  std::size_t token_end_ = 0;
  std::vector<std::size_t> open_;
  std::array<std::uint32_t, 128> recent_keys_{};
  std::uint32_t key_ = 0;
  std::uint32_t last_key_ = 0;
  Diagnostic error_;
};

}  // namespace

Result<Json, Diagnostic> Json::parse_relaxed(std::string text) {
  blank_relaxed_syntax(text);
  return parse(text);
}

Result<Json, Diagnostic> Json::parse(std::string_view text, JsonSyntax syntax) {
  if (syntax == JsonSyntax::relaxed) return parse_relaxed(std::string(text));
  if (text.size() > INT32_MAX) return fail(Diagnostic{.code = "too_large", .message = "JSON is over 2 GiB"});
  auto document = std::make_shared<JsonDocument>();
  document->nodes.reserve(text.size() / 6 + 1);
  document->strings.reserve(text.size() / 2);
  DocumentBuilder builder(text, *document);
  if (!builder.parse()) return fail(builder.error());
  document->line_starts.push_back(0);
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    document->line_starts.push_back(static_cast<std::uint32_t>(at + 1));
  }
  return Json(std::move(document), 0);
}

}  // namespace world_npc
