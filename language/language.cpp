#include "language/language.h"

#include <unicode/dtfmtsym.h>
#include <unicode/errorcode.h>
#include <unicode/locid.h>

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "base/text.h"
#include "language/icu.h"

namespace world_npc {
namespace {

icu::Locale locale_of(std::string tag) {
  std::ranges::replace(tag, '_', '-');
  icu::ErrorCode status;
  icu::Locale locale = icu::Locale::forLanguageTag(tag, status);
  locale.canonicalize(status);
  return status.isSuccess() != 0 ? locale : icu::Locale::getRoot();
}

}  // namespace

Language::Language(std::string_view tag) : tag_(ascii_lower(trim(tag))) {
  icu::Locale locale = locale_of(tag_);
  icu::UnicodeString name;
  // ICU gives back a code that it has no name for.
  const bool is_named =
      language::from_icu(locale.getDisplayLanguage(icu::Locale::getEnglish(), name)) != locale.getLanguage();
  code_ = is_named ? locale.getLanguage() : "";
  icu::ErrorCode status;
  locale.addLikelySubtags(status);
  script_ = locale.getScript();
}

Language Language::usual_for(const std::string& script) {
  icu::Locale locale = locale_of("und-" + script);
  icu::ErrorCode status;
  locale.addLikelySubtags(status);
  return Language(locale.getLanguage());
}

std::string Language::english_name() const {
  if (!is_known()) return tag_;
  // Variants and extensions are free text, so they are left out.
  const icu::Locale plain(code_.c_str(), locale_of(tag_).getCountry());
  const icu::Locale shown = code_ == "zh" || code_ == "sr" ? icu::Locale((code_ + "_" + script_).c_str()) : plain;
  icu::UnicodeString name;
  return language::from_icu(shown.getDisplayName(icu::Locale::getEnglish(), name));
}

std::string Language::month_name(int month) const {
  // ICU takes a quarter of a millisecond to load them.
  thread_local std::map<std::string, std::vector<std::string>> by_code;
  const auto [entry, is_new] = by_code.try_emplace(code_);
  std::vector<std::string>& months = entry->second;
  if (is_new) {
    icu::ErrorCode status;
    const icu::DateFormatSymbols symbols(icu::Locale((code_ + "@calendar=gregorian").c_str()), status);
    std::int32_t count = 0;
    const auto* names = symbols.getMonths(count, icu::DateFormatSymbols::STANDALONE, icu::DateFormatSymbols::WIDE);
    for (const icu::UnicodeString& name : std::span(names, count)) months.push_back(language::from_icu(name));
  }
  return month <= std::ssize(months) ? months[month - 1] : "";
}

}  // namespace world_npc
