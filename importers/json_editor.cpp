#include "importers/json_editor.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json_writer.h"
#include "base/text.h"

namespace world_npc::importers {

std::string json_text(std::string_view text) { return JsonWriter().value(text).take(); }

std::string json_list(const std::vector<std::string>& texts) {
  std::vector<std::string> items(texts.size());
  std::ranges::transform(texts, items.begin(), json_text);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

JsonEditor::JsonEditor(std::string text) : text_(std::move(text)) {
  for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) line_starts_.push_back(++at);
}

std::size_t JsonEditor::start_of(const Json& value) const {
  return line_starts_[static_cast<std::size_t>(value.line() - 1)] + static_cast<std::size_t>(value.column() - 1);
}

// The text has been parsed, so every string, comment and bracket is known to close.
std::size_t JsonEditor::end_of(const Json& value) const {
  std::size_t at = start_of(value);
  if (!value.is_array() && !value.is_object() && !value.is_string()) return text_.find_first_of(",]}/ \t\n", at);
  int depth = 0;
  do {
    const char c = text_[at++];
    if (c == '"') {
      while (text_[at] != '"') at += text_[at] == '\\' ? 2 : 1;
      ++at;
    } else if (c == '/') {
      at = text_[at] == '/' ? text_.find('\n', at) : text_.find("*/", at + 1) + 2;
    } else {
      depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    }
  } while (depth > 0);
  return at;
}

void JsonEditor::set(const Json& object, std::string_view key, const std::string& value) {
  if (const Json old = object.member(key); old.exists()) {
    changes_.emplace(start_of(old), Change{end_of(old), value});
    return;
  }
  const std::size_t inside = start_of(object) + 1;
  changes_.emplace(inside, Change{inside, fmt::format("\n  \"{}\": {},", key, value)});
}

void JsonEditor::append(const Json& object, std::string_view key, const std::vector<std::string>& items) {
  if (items.empty()) return;
  const std::string lines = fmt::format("\n    {}", fmt::join(items, ",\n    "));
  const Json array = object.member(key);
  if (!array.is_array()) return set(object, key, "[" + lines + "\n  ]");
  const bool is_empty = array.size() == 0;
  const std::size_t at = is_empty ? start_of(array) + 1 : end_of(array.at(array.size() - 1));
  changes_.emplace(at, Change{at, is_empty ? lines + "\n  " : "," + lines});
}

std::string JsonEditor::result() const {
  std::string edited;
  std::size_t copied = 0;
  for (const auto& [start, change] : changes_) {
    edited.append(text_, copied, start - copied).append(change.text);
    copied = change.end;
  }
  return edited.append(text_, copied);
}

}  // namespace world_npc::importers
