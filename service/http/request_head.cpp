#include "service/http/request_head.h"

#include <algorithm>

#include "base/text.h"

namespace world_npc::http {
namespace {

constexpr std::size_t kMaxLineBytes = 8192;
constexpr const char* kNotHttp = "this is not an HTTP request within the limits";

RequestHead invalid(const char* why) { return {.fault = Refusal{refused::kInvalidRequest, why}}; }

bool is_whole(std::string_view line) {
  return line.size() <= kMaxLineBytes && line.ends_with("\r\n") &&
         std::all_of(line.begin(), line.end() - 2, [](unsigned char c) { return c >= ' ' || c == '\t'; });
}

// Takes the next part of a line off its front, without the blanks around it.
std::string take(std::string_view& line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view part = line.substr(0, line.find(separator));
  line.remove_prefix(part.size());
  return std::string(part.substr(0, part.find_last_not_of(" \t") + 1));
}

}  // namespace

RequestHead RequestHead::read(const std::function<std::string()>& read_line) {
  std::string line = read_line();
  if (line.size() > kMaxLineBytes) return {.fault = Refusal{refused::kTooLarge, kNotHttp}};
  if (!is_whole(line)) return invalid(kNotHttp);
  std::string_view rest = line;
  RequestHead head{.method = take(rest, ' '), .target = take(rest, ' '), .version = take(rest, '\r')};
  head.target = head.target.substr(0, head.target.find('#'));
  head.headers.reserve(8);
  for (int lengths = 0; (line = read_line()) != "\r\n";) {
    const std::string name = line.substr(0, line.find(':'));
    if (!is_whole(line) || name.empty() ||
        std::ranges::any_of(name, [](unsigned char c) { return c <= ' ' || c > '~'; }))
      return invalid("each header must be one line of the form \"Name: value\", ended by CR LF, within the limits");
    rest = std::string_view(line).substr(name.size() + 1);
    const std::string& value = head.headers.emplace_back(name, take(rest, '\r')).second;
    const bool is_length = equals_ignoring_case(name, "Content-Length");
    if (!is_length && !equals_ignoring_case(name, "Transfer-Encoding")) continue;
    if (is_length && (value.empty() || value.find_first_not_of("0123456789") != std::string::npos))
      return invalid("Content-Length must be a whole number");
    if (!is_length && !equals_ignoring_case(value, "chunked"))
      return invalid("Transfer-Encoding can only be \"chunked\"");
    if (++lengths > 1) return invalid("send only one Content-Length or Transfer-Encoding header");
  }
  return head;
}

std::string_view RequestHead::header(std::string_view name) const {
  for (const auto& [sent_name, value] : headers) {
    if (equals_ignoring_case(sent_name, name)) return value;
  }
  return {};
}

bool RequestHead::client_closes() const {
  const std::string_view wish = header("Connection");
  return wish == "close" || (version == "HTTP/1.0" && wish != "Keep-Alive");
}

Refusal body_too_large(std::size_t max_bytes) {
  return {refused::kTooLarge, "the body is over " + std::to_string(max_bytes) + " bytes"};
}

Refusal body_is_broken() { return {refused::kInvalidRequest, "the body was cut short, or its encoding is broken"}; }

Refusal not_carried_out() { return {refused::kOverloaded, "the request could not be carried out"}; }

}  // namespace world_npc::http
