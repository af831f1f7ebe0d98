#include "tests/simulation/secrets.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runtime/jobs/summary_jobs.h"

namespace world_npc::simulation {
namespace {

constexpr std::string_view kMarkBegins = "zq";
constexpr std::size_t kMarkSize = 7;

}  // namespace

std::vector<std::string> Secrets::marks_in(std::string_view text) {
  std::vector<std::string> marks;
  for (std::size_t at = 0; (at = text.find(kMarkBegins, at)) != std::string_view::npos; ++at) {
    if (text.substr(at + kMarkSize - 1).starts_with('x')) marks.emplace_back(text.substr(at, kMarkSize));
  }
  return marks;
}

std::string Secrets::text_of(const model::Request& request) {
  std::string text;
  for (const model::Message& message : request.build_messages(3000)) text += message.text + "\n";
  return text + request.schema + "        ";
}

std::string Secrets::sent(const std::string& user_id, bool is_private) {
  std::string mark = fmt::format("{}{:04}x", kMarkBegins, messages_.size());
  messages_.emplace(mark, Message{user_id, is_private, messages_.size()});
  return mark;
}

void Secrets::answered(const std::string& mark, bool stored) {
  Message& message = messages_.at(mark);
  if (message.fate == Fate::unknown) message.fate = stored ? Fate::stored : Fate::refused;
}

std::size_t Secrets::erase_sent(const std::string& user_id) {
  for (auto& [mark, message] : messages_) message.may_be_erased |= message.user_id == user_id;
  return messages_.size();
}

void Secrets::erased(const std::string& user_id, std::size_t sent_before) {
  for (auto& [mark, message] : messages_) {
    if (message.user_id == user_id && message.number < sent_before) message.fate = Fate::erased;
  }
}

void Secrets::check_prompt(const model::Request& request) const {
  const std::string text = text_of(request);
  EXPECT_EQ(text.find("user_"), std::string::npos) << text;
  const std::vector<std::string> marks = marks_in(text);
  for (const std::string& mark : marks) {
    const Message& message = messages_.at(mark);
    EXPECT_EQ(request.resident, runtime::budget_key(message.user_id)) << mark << " in\n" << text;
    EXPECT_NE(message.fate, Fate::erased) << mark << " in\n" << text;
    EXPECT_TRUE(!message.is_private || messages_.at(marks.back()).is_private) << mark << " in\n" << text;
  }
}

void Secrets::check_public(std::string_view text) const {
  for (const std::string& mark : marks_in(std::string(text) + "        "))
    EXPECT_FALSE(messages_.at(mark).is_private) << text;
}

void Secrets::check_export(const std::string& user_id, std::string_view text) const {
  for (const auto& [mark, message] : messages_) {
    const std::string turn = fmt::format(R"("role":"user","text":"{})", mark);
    EXPECT_EQ(text.find(turn), text.rfind(turn)) << mark << " is there twice";
    if (message.user_id != user_id || message.fate == Fate::refused || message.fate == Fate::erased) {
      EXPECT_EQ(text.find(mark), std::string_view::npos) << mark << " is in " << text;
    } else if (message.fate == Fate::stored && !message.may_be_erased) {
      EXPECT_NE(text.find(turn), std::string_view::npos) << mark << " is not in " << text;
    }
  }
}

}  // namespace world_npc::simulation
