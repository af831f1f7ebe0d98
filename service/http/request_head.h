#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace world_npc::http {

// A request's first line and headers, as they were sent. cpp-httplib percent-decodes values, drops lines that it cannot
// read and takes the first of two lengths, so it can disagree with a proxy about where a request ends.
class RequestHead {
 public:
  // Forgets the last request.
  void begin();
  // Takes each byte on its way to the library, which would refuse a target with a second '?' and is shown none.
  void overhear(char& byte);
  // Once all of it has been heard.
  void parse();

  // Why the request must be refused and its connection closed.
  [[nodiscard]] std::optional<std::string_view> fault() const { return fault_; }
  [[nodiscard]] std::string_view target() const;
  // Empty if there is no such header.
  [[nodiscard]] std::string_view header(std::string_view name) const;
  [[nodiscard]] bool is_parsed() const { return is_parsed_; }

 private:
  [[nodiscard]] std::optional<std::string_view> read_lines();
  [[nodiscard]] std::optional<std::string_view> check_length() const;

  std::string text_;
  std::vector<std::pair<std::string_view, std::string_view>> headers_;
  std::optional<std::string_view> fault_;
  bool in_first_line_ = true;
  bool is_parsed_ = false;
};

}  // namespace world_npc::http
