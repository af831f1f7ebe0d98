#include "dream/compiler/parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "dream/compiler/reader.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxItems = 256;
constexpr auto kConstructors = std::to_array<std::string_view>(
    {"bounce", "break", "topple", "spin", "roll", "sway", "swing", "stride", "open", "deform", "walk", "roam", "need"});

Value parse_value(Reader& reader);

std::vector<Value> parse_fields(Reader& reader) {
  std::vector<Value> fields;
  reader.expect("(");
  while (!reader.accept(")")) {
    const Token& name = reader.expect(Token::Kind::name, "a field's name or \")\"");
    reader.expect("=");
    Value& value = fields.emplace_back(parse_value(reader));
    value.field = name.spelling;
    value.field_at = name.at;
    if (!reader.accept(",") && !reader.at(")")) reader.unexpected("\",\" or \")\"");
  }
  return fields;
}

Value parse_list(Reader& reader) {
  reader.descend();
  Value list{.kind = Value::Kind::list, .at = reader.take().at};
  while (!reader.accept("]")) {
    if (list.items.size() == kMaxItems) reader.refuse(over_budget(kMaxItems, "items in this array", "shorten it"));
    list.items.push_back(parse_value(reader));
    if (!reader.accept(",") && !reader.at("]")) reader.unexpected("\",\" or \"]\"");
  }
  reader.ascend();
  return list;
}

Value parse_value(Reader& reader) {
  const Token& token = reader.peek();
  if (reader.at("[")) return parse_list(reader);
  if (token.kind == Token::Kind::text) return {Value::Kind::text, token.at, reader.take().text};
  if (token.kind == Token::Kind::colour) return {Value::Kind::colour, token.at, std::string(reader.take().spelling)};
  if (reader.accept("true") || reader.accept("false"))
    return {Value::Kind::flag, token.at, std::string(token.spelling)};
  if (reader.peek(1).spelling != "(" || std::ranges::count(kConstructors, token.spelling) == 0)
    return reader.expression();
  reader.descend();
  Value call{Value::Kind::call, token.at, std::string(reader.take().spelling)};
  call.items = parse_fields(reader);
  reader.ascend();
  return call;
}

Statement parse_statement(Reader& reader) {
  const Token& keyword = reader.expect(Token::Kind::name, "a keyword");
  Statement statement{.keyword = keyword.spelling, .at = keyword.at, .name_at = reader.peek().at};
  if (reader.peek().kind == Token::Kind::name) statement.name = reader.take().spelling;
  reader.open(statement);
  statement.fields = parse_fields(reader);
  if (reader.at("{")) {
    reader.block(statement, parse_statement);
  } else if (!reader.accept(";")) {
    reader.unexpected("\";\" or \"{\"");
  }
  reader.close();
  return statement;
}

}  // namespace

File parse(const Source& source) {
  Reader reader(source);
  File file{.at = reader.peek().at};
  if (!reader.accept("dream")) reader.unexpected("\"dream 2;\" at the start");
  if (!reader.at("1") && !reader.at("2")) {
    reader.refuse({ErrorCode::version, fmt::format("there is no Dream version {}", in_quotes(reader.peek().spelling)),
                   "start the file with \"dream 2;\"", "1 or 2"});
  }
  file.version = static_cast<int>(reader.take().number);
  reader.expect(";");
  while (!reader.at_end())
    file.statements.push_back(file.version == 1 ? parse_positional(reader) : parse_statement(reader));
  return file;
}

}  // namespace world_npc::dream
