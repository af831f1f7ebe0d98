#include "service/http/request_head.h"

#include <algorithm>

#include "base/text.h"

namespace world_npc::http {
namespace {

bool is_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) { return c > ' ' && c < 0x7F; });
}

bool is_value(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
}

bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace

void RequestHead::begin() {
  text_.clear();
  headers_.clear();
  in_first_line_ = true;
  is_parsed_ = false;
}

void RequestHead::overhear(char& byte) {
  text_ += byte;
  if (byte == '\n') in_first_line_ = false;
  if (byte == '?' && in_first_line_) byte = '_';
}

void RequestHead::parse() {
  is_parsed_ = true;
  fault_ = read_lines();
  if (!fault_) fault_ = check_length();
}

std::string_view RequestHead::target() const {
  std::string_view rest = without_blanks(text_);
  rest = without_blanks(rest.substr(std::min(rest.find(' '), rest.size())));
  return rest.substr(0, rest.find_first_of(" #"));
}

std::string_view RequestHead::header(std::string_view name) const {
  for (const auto& [sent_name, value] : headers_) {
    if (equals_ignoring_case(sent_name, name)) return value;
  }
  return {};
}

std::optional<std::string_view> RequestHead::read_lines() {
  std::string_view rest = std::string_view(text_).substr(text_.find('\n') + 1);
  while (rest != "\r\n") {
    const std::size_t end = rest.find("\r\n");
    const std::string_view line = rest.substr(0, end);
    const std::size_t colon = line.find(':');
    if (end == std::string_view::npos || colon == std::string_view::npos || !is_name(line.substr(0, colon)) ||
        !is_value(line)) {
      return "each header must be one line of the form \"Name: value\", ended by CR LF";
    }
    headers_.emplace_back(line.substr(0, colon), without_blanks(line.substr(colon + 1)));
    rest.remove_prefix(end + 2);
  }
  return std::nullopt;
}

std::optional<std::string_view> RequestHead::check_length() const {
  int lengths = 0;
  for (const auto& [name, value] : headers_) {
    if (equals_ignoring_case(name, "Content-Length")) {
      if (!is_number(value)) return "Content-Length must be a whole number";
      ++lengths;
    } else if (equals_ignoring_case(name, "Transfer-Encoding")) {
      if (!equals_ignoring_case(value, "chunked")) return "Transfer-Encoding can only be \"chunked\"";
      ++lengths;
    }
  }
  if (lengths > 1) return "send only one Content-Length or Transfer-Encoding header";
  return std::nullopt;
}

}  // namespace world_npc::http
