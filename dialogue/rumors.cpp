#include "dialogue/rumors.h"

#include <algorithm>

#include <fmt/format.h>

#include "language/search_terms.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

constexpr std::size_t kMostDeeds = 3;
constexpr std::size_t kMostUnasked = 1;
constexpr std::size_t kMostTouched = 2;

bool shares_a_term(const std::vector<language::QueryTerm>& asked, std::string_view text, const Language& language) {
  const std::vector<std::string> terms = language::index_terms(text, language);
  return std::ranges::any_of(asked, [&](const language::QueryTerm& term) {
    return !term.is_common && std::ranges::find_first_of(term.forms, terms) != term.forms.end();
  });
}

std::string rumor_line(const Town& town, const Rumor& rumor) {
  const Wording say{town.language};
  std::string source(rumor.was_seen ? say("You saw this yourself", "你亲眼看到") : say("You were told", "你听说"));
  if (rumor.teller != kNo<NpcId>)
    source = fmt::format(fmt::runtime(say("You heard from {}", "你听{}说")), town.npc(rumor.teller).name);
  if (rumor.about == Rumor::About::another)
    source += say(", of someone other than this person", "（说的不是眼前这个人）");
  return fmt::format("{}: {}", source,
                     news_text(rumor.text.view(), town.strings,
                               rumor.about == Rumor::About::them ? say("this person", "这个人") : ""));
}

}  // namespace

void choose_rumors(const ChatBrief& brief, std::string_view message, Knowledge& knowledge) {
  const Town& town = *brief.town;
  const Wording say{town.language};
  const auto asked = language::query_terms(message, town.language);
  std::vector<std::string> touched;
  for (const Occasion& occasion : brief.outlook.occasions) {
    std::string line = describe(town, occasion);
    const bool is_today = occasion.start.date() <= brief.time.date();
    // "Any plans for tomorrow?" names no gathering.
    if (!is_today &&
        !shares_a_term(asked, line + std::string(say(" plans tomorrow week", " 明天 安排")), town.language))
      continue;
    line += occasion.attends ? say(" You are going.", "你会去。") : say(" You are not going.", "你不去。");
    (is_today ? knowledge.news : touched).push_back(std::move(line));
  }

  std::size_t unasked = 0;
  int worst = 0;
  for (const Rumor& rumor : brief.outlook.rumors) {
    if (rumor.about == Rumor::About::them) {
      if (knowledge.deeds.size() < kMostDeeds) knowledge.deeds.push_back(rumor_line(town, rumor));
      if (rumor.liking < worst) knowledge.grudge = rumor_line(town, rumor);
      worst = std::min(worst, rumor.liking);
    } else if (unasked < kMostUnasked && rumor.spreads && rumor.about == Rumor::About::no_resident) {
      knowledge.news.push_back(rumor_line(town, rumor));
      ++unasked;
    } else if (touched.size() < kMostTouched && shares_a_term(asked, rumor.text.view(), town.language)) {
      touched.push_back(rumor_line(town, rumor));
    }
  }
  knowledge.touched.insert(knowledge.touched.begin(), touched.begin(), touched.end());
}

}  // namespace world_npc::dialogue
