#include "tests/support/towns.h"

#include <stdexcept>

#include <fmt/format.h>

#include "config/world_file.h"
#include "tests/support/scratch_folder.h"

namespace world_npc {

std::string hamlet_text(const Edits& edits) {
  std::string text = read_bytes("tests/fixtures/world-format-1/world.json");
  for (const auto& [from, to] : edits) {
    const std::size_t at = text.find(from);
    if (at == std::string::npos) throw std::invalid_argument("the hamlet has no " + from);
    text.replace(at, from.size(), to);
  }
  return text;
}

std::shared_ptr<const Town> town_from(std::string_view text) {
  const config::LoadedWorld loaded = config::parse_world(text);
  if (!loaded.town) throw std::invalid_argument(to_string(loaded.problems));
  return loaded.town;
}

std::shared_ptr<const Town> harbor() { return config::load_world("harbor").town; }

std::shared_ptr<const Town> hamlet_with(const std::map<std::string, std::string>& files, const Edits& edits) {
  const ScratchFolder folder;
  for (const auto& [name, text] : files) folder.write(name, text);
  const config::LoadedWorld loaded = config::load_world(folder.write("world.json", hamlet_text(edits)).string());
  if (!loaded.town) throw std::invalid_argument(to_string(loaded.problems));
  return loaded.town;
}

std::string outline(const Town& town, const Day& day) {
  std::string text;
  for (const Activity& a : day) {
    text += fmt::format("{}{} {} {}", text.empty() ? "" : ", ", format_minute(a.time.start),
                        town.location(a.location).id, name_of(a.kind));
  }
  return text;
}

}  // namespace world_npc
