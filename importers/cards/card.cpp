#include "importers/cards/card.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/text_file.h"
#include "importers/base64.h"
#include "importers/cards/png.h"

namespace world_npc::cards {
namespace {

constexpr std::size_t kMaxTextCharacters = 100'000;
constexpr std::size_t kMaxNameCharacters = 120;
constexpr std::size_t kMaxListItems = 255;
constexpr std::size_t kMaxEntries = 10'000;
constexpr std::size_t kMaxUsedBytes = std::size_t{2} << 20;  // A macro can grow a hundredfold.

// Instructions to a model, which a town never takes from a card, and what it has no place for.
constexpr std::array<std::string_view, 10> kUnusedFields{
    "system_prompt", "post_history_instructions",  "scenario", "mes_example", "extensions",
    "creator_notes", "creator_notes_multilingual", "tags",     "assets",      "group_only_greetings"};

auto refuse(std::string message, std::string hint) {
  return fail(Diagnostic{.code = "card", .message = std::move(message), .hint = std::move(hint)});
}

Result<std::string, Diagnostic> card_in_png(std::string_view bytes) {
  const auto texts = png_texts(bytes);
  if (!texts) return refuse("the PNG cannot be read: " + texts.error(), "download or export the card again");
  for (const char* keyword : {"ccv3", "chara"}) {
    const auto found = texts->find(keyword);
    if (found == texts->end()) continue;
    const auto json = importers::from_base64(found->second);
    if (!json) return refuse(fmt::format("its {} chunk is not base64", keyword), "export the card again");
    return std::string(json->begin(), json->end());
  }
  return refuse("the picture holds no card: it has no tEXt chunk named ccv3 or chara",
                "use the file as it was exported, since image editors and chat apps drop the card");
}

Result<Json, Diagnostic> parse(std::string bytes) {
  if (bytes.starts_with("PK\3\4"))
    return refuse("this is a zip file, such as a CHARX", "unzip it, and give its card.json");
  if (bytes.starts_with("RIFF") || bytes.starts_with("\xFF\xD8"))
    return refuse("this picture is not a PNG", "export the card as PNG or JSON");
  return (is_png(bytes) ? card_in_png(bytes) : std::move(bytes))
      .and_then([](std::string text) { return decode_text(std::move(text), {}); })
      .and_then([](const std::string& text) { return Json::parse(text, JsonSyntax::relaxed); });
}

class CardReader {
 public:
  explicit CardReader(JsonProblems& problems) : problems_(problems) {}

  Card read(const Json& root) {
    // A V2 or V3 card often repeats V1's fields at the top, as they were or with a warning.
    const Json data = root.member("data").is_object() ? root.member("data") : root;
    const auto has = [&](std::string_view key) { return data.member(key).exists(); };
    if (!has("name") || !(has("description") || has("personality") || has("first_mes"))) {
      problems_.error(root, "card", "this is not a Character Card", R"(a card has a "name" and a "description")");
      return {};
    }
    JsonFields fields(data, "a card", problems_);
    fields.require({"name"});
    card_.name = one_line(fields.text("name", kMaxNameCharacters).value_or(""));
    card_.nickname = one_line(fields.text("nickname", kMaxNameCharacters).value_or(""));
    card_.creator = first_characters(one_line(data.member("creator").text()), kMaxNameCharacters);
    card_.personality = fields.text("personality", kMaxTextCharacters).value_or("");
    card_.description = fields.text("description", kMaxTextCharacters).value_or("");
    card_.greetings = fields.texts("alternate_greetings", kMaxListItems, kMaxTextCharacters);
    card_.greetings.insert(card_.greetings.begin(), fields.text("first_mes", kMaxTextCharacters).value_or(""));
    if (const Json book = fields.get("character_book"); book.exists()) {
      for (const Json& entry : JsonFields(book, "a lorebook", problems_).array("entries", kMaxEntries))
        read_entry(entry);
    }
    if (used_bytes() > kMaxUsedBytes)
      problems_.error(data, "too_large", "the card's texts are over 2 MiB together", "shorten its lorebook");
    for (const std::string_view key : kUnusedFields) {
      if (data.member(key).size() > 0 || !trim(data.member(key).text()).empty()) card_.left_out.emplace(key);
    }
    return std::move(card_);
  }

 private:
  [[nodiscard]] std::size_t used_bytes() const {
    std::size_t bytes = card_.personality.size() + card_.description.size();
    for (const std::string& greeting : card_.greetings) bytes += greeting.size();
    for (const BookEntry& entry : card_.book) {
      bytes += entry.text.size();
      for (const std::string& key : entry.keys) bytes += key.size();
    }
    return bytes;
  }

  void read_entry(const Json& json) {
    JsonFields fields(json, "a lorebook entry", problems_);
    const std::string content = fields.text("content", kMaxTextCharacters).value_or("");
    bool is_enabled = fields.boolean("enabled").value_or(true);
    std::string_view text = content;
    while (text.starts_with("@@")) {
      const std::string_view decorator = text.substr(0, text.find('\n'));
      is_enabled = is_enabled && trim(decorator) != "@@dont_activate";
      text = trim(text.substr(decorator.size()));
      card_.left_out.emplace("lorebook decorators");
    }
    if (!is_enabled) card_.left_out.emplace("disabled lorebook entries");
    if (!is_enabled || text.empty()) return;

    std::vector<std::string> keys = fields.texts("keys", kMaxListItems, kMaxTextCharacters);
    // Some editors set use_regex on every entry, so a key that is only words is kept.
    const bool may_be_regex = fields.boolean("use_regex").value_or(false);
    const auto is_unusable = [&](const std::string& key) {
      return count_characters(key) > kMaxNameCharacters || (key.starts_with('/') && key.rfind('/') > 0) ||
             (may_be_regex && key.find_first_of("\\[(|*+?^$") != std::string::npos);
    };
    if (std::erase_if(keys, is_unusable) > 0) card_.left_out.emplace("lorebook keys that are patterns or very long");
    if (fields.boolean("constant").value_or(false)) card_.left_out.emplace("the lorebook's \"constant\" switches");
    if (fields.get("secondary_keys").size() > 0) card_.left_out.emplace("the lorebook's secondary keys");
    card_.book.push_back({std::string(text), std::move(keys)});
  }

  JsonProblems& problems_;
  Card card_;
};

}  // namespace

std::optional<Card> read_card(std::string bytes, const std::string& file, Diagnostics& problems) {
  JsonProblems found(file);
  auto json = parse(std::move(bytes));
  if (!json) {
    json.error().file = file;
    problems.push_back(json.error());
    return std::nullopt;
  }
  Card card = CardReader(found).read(*json);
  card.file = file;
  problems.insert(problems.end(), found.all().begin(), found.all().end());
  return found.error_count() == 0 ? std::optional(std::move(card)) : std::nullopt;
}

}  // namespace world_npc::cards
