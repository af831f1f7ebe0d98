#include "dream/compiler/lexer.h"

#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxTokens = 12000;
constexpr std::string_view kSymbols = "(){}[],;=+-*/";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
bool is_word(char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Lexer {
 public:
  explicit Lexer(const Source& source) : rest_(source.text), at_{&source} {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      if (tokens.size() == kMaxTokens)
        stop(over_budget(kMaxTokens, "tokens in this file", "move objects into modules"));
      tokens.push_back(token());
    }
    tokens.push_back({Token::Kind::end, at_});
    return tokens;
  }

 private:
  char peek(std::size_t ahead) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  std::size_t end_of_run(std::size_t from, bool (*belongs)(char)) const {
    while (belongs(peek(from))) ++from;
    return from;
  }

  Token take(Token::Kind kind, std::size_t bytes) {
    Token token{kind, at_, rest_.substr(0, bytes)};
    at_.column += static_cast<int>(count_characters(token.spelling));
    rest_.remove_prefix(token.spelling.size());
    return token;
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      std::size_t bytes = 0;
      const char32_t character = next_character(rest_, bytes);
      if (rest_.starts_with("//")) {
        bytes = rest_.find('\n');
      } else if (!is_space(character)) {
        return;
      }
      take(Token::Kind::end, bytes);
      if (character == '\n') at_ = {at_.source, at_.line + 1, 1};
    }
  }

  Token token() {
    const char first = rest_[0];
    if (is_digit(first) || (first == '.' && is_digit(peek(1)))) return number();
    if (is_word(first)) return take(Token::Kind::name, end_of_run(0, is_word));
    if (first == '"') return text();
    if (first == '#') {
      if (end_of_run(1, is_hex) == 7 && !is_word(peek(7))) return take(Token::Kind::colour, 7);
      stop({ErrorCode::lex, "this is not a colour", "write six hex digits, as in #88aa99; a comment starts with //"});
    }
    if (kSymbols.find(first) != std::string_view::npos) return take(Token::Kind::symbol, 1);
    stop({ErrorCode::lex, fmt::format("the character {} has no meaning here", in_quotes(first_characters(rest_, 1))),
          "remove it; text goes in straight double quotes"});
  }

  Token number() {
    std::size_t end = end_of_run(0, is_digit);
    if (peek(end) == '.') end = end_of_run(end + 1, is_digit);
    const std::size_t exponent = end + (peek(end + 1) == '+' || peek(end + 1) == '-' ? 2 : 1);
    if ((peek(end) == 'e' || peek(end) == 'E') && is_digit(peek(exponent))) end = end_of_run(exponent, is_digit);
    double value = 0;
    const std::string_view digits = rest_.substr(0, end);
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
      stop({ErrorCode::number, "this number cannot be represented", "keep numbers within a million either way"});
    }
    Token token = take(Token::Kind::number, end);
    token.number = value;
    return token;
  }

  Token text() {
    std::size_t end = 1;
    while (end < rest_.size() && peek(end) != '"' && peek(end) != '\n') end += peek(end) == '\\' ? 2 : 1;
    const auto parsed = Json::parse(rest_.substr(0, end + 1));
    if (!parsed) {
      stop({ErrorCode::lex, "this string is not closed, or has a bad escape",
            R"(keep it on one line, and write \" \\ \n or \t)"});
    }
    Token token = take(Token::Kind::text, end + 1);
    token.text = parsed->text();
    return token;
  }

  [[noreturn]] void stop(Problem problem) const { refuse(at_, "dream", std::move(problem)); }

  std::string_view rest_;
  Position at_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source) { return Lexer(source).run(); }

}  // namespace world_npc::dream
