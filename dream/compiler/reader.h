#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "dream/compiler/lexer.h"
#include "dream/compiler/syntax.h"

namespace world_npc::dream {

// A cursor over tokens, with the grammar that both versions share: expressions, blocks and the nesting budgets.
class Reader {
 public:
  explicit Reader(const Source& source) : tokens_(tokenize(source)) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::end; }
  [[nodiscard]] bool at(std::string_view spelling) const { return peek().spelling == spelling; }
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  const Token& expect(Token::Kind kind, std::string_view what);

  Value expression();

  // Around a block, an array or a constructor.
  void descend();
  void ascend() { --nesting_; }

  // Gives `statement` its path, under which errors are reported until it is closed.
  void open(Statement& statement);
  void close() { paths_.pop_back(); }
  // Reads `{ ... }`, with `child` reading each statement.
  void block(Statement& parent, Statement (*child)(Reader&));

  // Both point at the next token.
  [[noreturn]] void refuse(Problem problem) const;
  [[noreturn]] void unexpected(std::string_view expected, ErrorCode code = ErrorCode::syntax) const;

 private:
  void sum(std::vector<Term>& terms, int depth);
  void product(std::vector<Term>& terms, int depth);
  void operand(std::vector<Term>& terms, int depth);

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
  std::vector<std::string> paths_{"dream"};
};

}  // namespace world_npc::dream
