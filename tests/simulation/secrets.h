#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/request.h"

namespace world_npc::simulation {

// Follows every message by a mark in it: where that may be seen, and whether it must still be stored.
class Secrets {
 public:
  // Gives the message's mark.
  std::string sent(const std::string& user_id, bool is_private);
  void answered(const std::string& mark, bool stored);

  // Gives what to pass to erased().
  std::size_t erase_sent(const std::string& user_id);
  void erased(const std::string& user_id, std::size_t sent_before);

  void check_prompt(const model::Request& request) const;
  void check_public(std::string_view text) const;
  void check_export(const std::string& user_id, std::string_view text) const;

  // In the order in which they stand.
  [[nodiscard]] static std::vector<std::string> marks_in(std::string_view text);
  [[nodiscard]] static std::string text_of(const model::Request& request);

 private:
  enum class Fate { unknown, stored, refused, erased };

  struct Message {
    std::string user_id;
    bool is_private = false;
    std::size_t number = 0;
    Fate fate = Fate::unknown;
    bool may_be_erased = false;
  };

  std::map<std::string, Message> messages_;
};

}  // namespace world_npc::simulation
