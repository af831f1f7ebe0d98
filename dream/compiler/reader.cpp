#include "dream/compiler/reader.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc::dream {
namespace {

constexpr int kMaxNesting = 15;
constexpr int kMaxExpressionDepth = 32;
constexpr std::size_t kMaxNameInPath = 40;

}  // namespace

const Token& Reader::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

const Token& Reader::take() {
  const Token& token = peek();
  ++next_;
  return token;
}

bool Reader::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  ++next_;
  return true;
}

void Reader::expect(std::string_view spelling) {
  if (!accept(spelling)) unexpected(in_quotes(spelling));
}

const Token& Reader::expect(Token::Kind kind, std::string_view what) {
  if (peek().kind != kind) unexpected(what);
  return take();
}

Value Reader::expression() {
  const bool starts =
      peek().kind == Token::Kind::number || peek().kind == Token::Kind::name || at("(") || at("-") || at("+");
  if (!starts) unexpected("a value");
  Value value{.at = peek().at};
  sum(value.terms, 0);
  return value;
}

void Reader::sum(std::vector<Term>& terms, int depth) {
  product(terms, depth);
  while (at("+") || at("-")) {
    const Token& sign = take();
    product(terms, depth);
    terms.push_back({sign.spelling == "+" ? Term::Op::add : Term::Op::subtract, sign.at});
  }
}

void Reader::product(std::vector<Term>& terms, int depth) {
  operand(terms, depth);
  while (at("*") || at("/")) {
    const Token& sign = take();
    operand(terms, depth);
    terms.push_back({sign.spelling == "*" ? Term::Op::multiply : Term::Op::divide, sign.at});
  }
}

void Reader::operand(std::vector<Term>& terms, int depth) {
  if (depth > kMaxExpressionDepth) {
    refuse(over_budget(kMaxExpressionDepth, "levels in this expression", "name a part of it with let"));
  }
  const Token& token = peek();
  if (accept("+") || accept("-")) {
    operand(terms, depth + 1);
    if (token.spelling == "-") terms.push_back({Term::Op::negate, token.at});
  } else if (accept("(")) {
    sum(terms, depth + 1);
    if (!accept(")")) unexpected("\")\"", ErrorCode::compile);
  } else if (token.kind == Token::Kind::number) {
    terms.push_back({Term::Op::number, token.at, take().number});
  } else if (token.kind != Token::Kind::name) {
    unexpected("a number, a name or \"(\"", ErrorCode::compile);
  } else if (accept("sin") || accept("cos")) {
    if (!at("(")) unexpected("\"(\"", ErrorCode::compile);
    operand(terms, depth);
    terms.push_back({token.spelling == "sin" ? Term::Op::sin : Term::Op::cos, token.at});
  } else if (peek(1).spelling == "(") {
    refuse({ErrorCode::constructor, fmt::format("{} cannot be called here", in_quotes(token.spelling)),
            "expressions have only sin and cos; an impact's mode is bounce, break or topple"});
  } else {
    terms.push_back({Term::Op::name, token.at, 0, take().spelling});
  }
}

void Reader::descend() {
  if (++nesting_ > kMaxNesting) {
    refuse(over_budget(kMaxNesting, "levels of blocks, arrays and constructors", "flatten the nesting"));
  }
}

void Reader::open(Statement& statement) {
  statement.path = fmt::format("{}/{}{}{}", paths_.back(), first_characters(statement.keyword, kMaxNameInPath),
                               statement.name.empty() ? "" : ":", first_characters(statement.name, kMaxNameInPath));
  paths_.push_back(statement.path);
}

void Reader::block(Statement& parent, Statement (*child)(Reader&)) {
  descend();
  expect("{");
  // What a repeat holds belongs to the block around it.
  if (parent.keyword == "repeat") paths_.back() = paths_[paths_.size() - 2];
  parent.has_block = true;
  while (!accept("}")) {
    if (at_end()) unexpected("\"}\"");
    parent.children.push_back(child(*this));
  }
  ascend();
}

void Reader::refuse(Problem problem) const { dream::refuse(peek().at, paths_.back(), std::move(problem)); }

void Reader::unexpected(std::string_view expected, ErrorCode code) const {
  const bool after_block = next_ > 0 && at(";") && tokens_[next_ - 1].spelling == "}";
  refuse({code,
          at_end() ? "the file ends too soon" : fmt::format("{} does not belong here", in_quotes(peek().spelling)),
          after_block ? "no \";\" follows a block" : "", std::string(expected)});
}

}  // namespace world_npc::dream
