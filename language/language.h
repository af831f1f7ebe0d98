#pragma once

#include <string>
#include <string_view>

namespace world_npc {

// A language as a tag such as "pt-BR" or "zh_TW" names it. English by default.
class Language {
 public:
  static constexpr std::size_t kMaxTagCharacters = 35;

  Language() = default;
  // Takes any text: see is_known().
  explicit Language(std::string_view tag);

  // The commonest language in a script such as "Cyrl".
  [[nodiscard]] static Language usual_for(const std::string& script);

  // Whether the tag is well formed, and names a language that exists.
  [[nodiscard]] bool is_known() const { return !code_.empty(); }
  [[nodiscard]] const std::string& tag() const { return tag_; }        // As written, in lower case.
  [[nodiscard]] const std::string& code() const { return code_; }      // "pt"; empty unless known.
  [[nodiscard]] const std::string& script() const { return script_; }  // "Latn" or "Hant", stated or usual.
  // "Portuguese (Brazil)". Of a known language, it repeats nothing of the tag as it was written.
  [[nodiscard]] std::string english_name() const;
  // From 1 to 12.
  [[nodiscard]] std::string month_name(int month) const;

  // Regions do not count: whoever reads the one reads the other.
  [[nodiscard]] bool reads_like(const Language& other) const {
    return code_ == other.code_ && script_ == other.script_;
  }

 private:
  std::string tag_ = "en";
  std::string code_ = "en";
  std::string script_ = "Latn";
};

}  // namespace world_npc
