// Prints the milliseconds that nlohmann/json takes to parse a file that is already in memory.
// Usage: bench_bare_parse FILE
#include <chrono>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

int main(int count, char** words) {
  if (count != 2) return 2;
  const std::string text = (std::ostringstream() << std::ifstream(words[1]).rdbuf()).str();
  const auto start = std::chrono::steady_clock::now();
  const auto json = nlohmann::json::parse(text);
  fmt::print("{}\n", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  return json.is_object() ? 0 : 1;
}
