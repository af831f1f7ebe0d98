#include "base/diagnostic.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc {
namespace {

constexpr std::size_t kMaxQuotedCharacters = 80;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t above = row[j];
      row[j] = std::min({above + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = above;
    }
  }
  return row.back();
}

std::string excerpt_with_caret(std::string_view line, int column) {
  constexpr std::size_t kCharactersEachSide = 60;
  const auto before = static_cast<std::size_t>(std::max(column - 1, 0));
  const std::size_t skipped = before > kCharactersEachSide ? before - kCharactersEachSide : 0;
  line.remove_prefix(first_characters(line, skipped).size());
  std::string shown = repair_utf8(first_characters(line, 2 * kCharactersEachSide));
  std::ranges::replace_if(shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return fmt::format("\n  {}\n  {}^", shown, std::string(before - skipped, ' '));
}

}  // namespace

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

std::string to_string(const Diagnostic& diagnostic) {
  std::string text = diagnostic.file;
  if (diagnostic.line > 0) text += fmt::format(":{}", diagnostic.line);
  if (diagnostic.column > 0) text += fmt::format(":{}", diagnostic.column);
  if (!text.empty()) text += ": ";
  text += diagnostic.severity == Severity::error ? "error: " : "warning: ";
  text += diagnostic.message;
  if (!diagnostic.excerpt.empty()) text += excerpt_with_caret(diagnostic.excerpt, diagnostic.column);
  if (!diagnostic.hint.empty()) text += "\n  hint: " + diagnostic.hint;
  return text;
}

std::string to_string(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + to_string(diagnostic);
  return text;
}

std::string in_quotes(std::string_view text) {
  const std::string_view shown = first_characters(text, kMaxQuotedCharacters);
  return fmt::format("\"{}{}\"", one_line(shown), shown.size() < text.size() ? "..." : "");
}

std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates,
                         std::string_view otherwise) {
  const std::string wanted = ascii_lower(first_characters(name, kMaxQuotedCharacters));
  std::size_t limit = std::max<std::size_t>(2, wanted.size() / 3) + 1;
  std::string hint(otherwise);
  for (const std::string_view candidate : candidates) {
    if (std::max(candidate.size(), wanted.size()) - std::min(candidate.size(), wanted.size()) >= limit) continue;
    const std::size_t edits = edit_distance(wanted, ascii_lower(candidate));
    if (edits < limit && edits < std::max(wanted.size(), candidate.size())) {
      limit = edits;
      hint = fmt::format("did you mean {}?", in_quotes(candidate));
    }
  }
  return hint;
}

}  // namespace world_npc
