#pragma once

#include <set>
#include <string>

#include "base/random.h"
#include "executor/world.h"
#include "model/request.h"

namespace world_npc::simulation {

// Plays a model that picks any act with any arguments, and checks what comes of them.
class Deeds {
 public:
  static constexpr std::string_view kTrusted = "user_b";  // The only one whose `trusted` is ever set.

  // Gives Ada acts and secrets.
  [[nodiscard]] static std::string added_to(std::string hamlet);

  // The members that begin a reply, and a word for its `say` by which the reply is known.
  std::pair<std::string, std::string> pick(const model::Request& request, const Town& town, Random& random);

  static void check_prompt(const model::Request& request, const executor::World& world);
  void check_event(const executor::Event& event);
  // Of a resident whose account only acts change.
  static void check_export(const Json& held);

 private:
  std::vector<std::string> schemas_;  // Of each reply's act.
  std::set<std::size_t> acted_;
};

}  // namespace world_npc::simulation
