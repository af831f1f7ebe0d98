#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include <fmt/format.h>

#include "dream/compiler/parser.h"
#include "dream/compiler/reader.h"

namespace world_npc::dream {
namespace {

using Words = std::initializer_list<std::string_view>;

// Reads what follows the keyword of one statement.
class PositionalParser {
 public:
  explicit PositionalParser(Reader& reader) : reader_(reader) {}

  Statement parse() {
    const Form& form = find_form();
    statement_ = {.keyword = form.keyword, .at = reader_.take().at, .name_at = reader_.peek().at};
    if (form.is_named) statement_.name = reader_.expect(Token::Kind::name, "a name").spelling;
    if (form.keyword == "object") statement_.name = reader_.peek().text;
    reader_.open(statement_);
    if (form.read != nullptr) (this->*form.read)();
    if (form.has_block) {
      reader_.block(statement_, parse_positional);
    } else {
      reader_.expect(";");
    }
    reader_.close();
    return std::move(statement_);
  }

 private:
  struct Form {
    std::string_view keyword;
    bool is_named;
    bool has_block;
    void (PositionalParser::*read)();
  };

  const Form& find_form() const {
    using P = PositionalParser;
    static constexpr auto kForms = std::to_array<Form>({
        {"let", true, false, &P::let},
        {"material", true, false, &P::material},
        {"object", false, true, &P::object},
        {"component", true, true, &P::component},
        {"route", true, true, &P::route},
        {"place", true, false, &P::place},
        {"watercourse", true, true, &P::watercourse},
        {"repeat", false, true, &P::repeat},
        {"fragment", true, true, nullptr},
        {"group", false, true, &P::transform},
        {"joint", true, true, &P::joint},
        {"body", false, false, &P::body},
        {"impact", false, false, &P::impact},
        {"part", true, false, &P::part},
        {"beam", true, false, &P::beam},
        {"use", false, false, &P::use},
        {"point", false, false, &P::point},
        {"ground", false, false, &P::ground},
        {"foundation", false, false, &P::foundation},
        {"contact", false, false, &P::contact},
        {"rideable", false, false, &P::rideable},
        {"emit", false, false, &P::emit},
    });
    if (reader_.peek().kind != Token::Kind::name) reader_.unexpected("a keyword");
    for (const Form& form : kForms) {
      if (reader_.at(form.keyword)) return form;
    }
    reader_.refuse({ErrorCode::context, fmt::format("Dream 1 has no statement {}", in_quotes(reader_.peek().spelling)),
                    "behaviors, modules, measures and zones need \"dream 2;\""});
  }

  Value name() {
    const Token& token = reader_.expect(Token::Kind::name, "a name");
    return {.at = token.at, .terms = {{Term::Op::name, token.at, 0, token.spelling}}};
  }

  Value text() {
    const Token& token = reader_.expect(Token::Kind::text, "a label in double quotes");
    return {Value::Kind::text, token.at, token.text};
  }

  Value colour() {
    const Token& token = reader_.expect(Token::Kind::colour, "a colour");
    return {Value::Kind::colour, token.at, std::string(token.spelling)};
  }

  Value list(std::string_view open = "[", std::string_view close = "]") {
    Value value{.kind = Value::Kind::list, .at = reader_.peek().at};
    reader_.expect(open);
    if (reader_.accept(close)) return value;
    do {
      value.items.push_back(reader_.expression());
    } while (reader_.accept(","));
    reader_.expect(close);
    return value;
  }

  static Value as_field(std::string_view field, Value value) {
    value.field = field;
    value.field_at = value.at;
    return value;
  }

  void add(std::string_view field, Value value) { statement_.fields.push_back(as_field(field, std::move(value))); }

  // Each is its own name, then an expression.
  std::vector<Value> read_numbers(Words words) {
    std::vector<Value> fields;
    for (const std::string_view word : words) {
      reader_.expect(word);
      fields.push_back(as_field(word, reader_.expression()));
    }
    return fields;
  }

  void numbers(Words words) {
    for (Value& value : read_numbers(words)) statement_.fields.push_back(std::move(value));
  }

  void vectors(Words words) {
    for (const std::string_view word : words) {
      reader_.expect(word);
      add(word, list());
    }
  }

  void optional_number(std::string_view word, std::string_view field) {
    if (reader_.accept(word)) add(field, reader_.expression());
  }

  // Motion is carried and never read, so its arguments need no names of their own.
  void motion(std::string_view field) {
    const Token& kind = reader_.take();
    const bool is_axis = reader_.at("x") || reader_.at("y") || reader_.at("z");
    const Token& next = reader_.peek(1);
    const bool amount_follows = next.kind == Token::Kind::number || next.spelling == "(" ||
                                (next.kind == Token::Kind::name && !is_option(next.spelling));
    const bool has_axis =
        kind.spelling == "roll" ? is_axis && amount_follows : kind.spelling != "sway" && field != "deform";
    if (has_axis && !is_axis) reader_.unexpected("x, y or z");
    if (has_axis) reader_.take();
    const bool has_one_amount = kind.spelling == "spin" || kind.spelling == "roll";
    Value call{Value::Kind::call, kind.at, std::string(kind.spelling)};
    call.items.push_back(as_field("amounts", has_one_amount ? reader_.expression() : list("(", ")")));
    const std::size_t wanted = kind.spelling == "swing" ? 3 : 2;
    if (!has_one_amount && call.items[0].items.size() != wanted) {
      refuse(statement_, field, kind.at,
             {ErrorCode::syntax,
              fmt::format("{} has the wrong number of values", kind.spelling),
              {},
              fmt::format("{} values", wanted)});
    }
    std::erase_if(statement_.fields, [field](const Value& earlier) { return earlier.field == field; });
    add(field, std::move(call));
  }

  static bool is_option(std::string_view word) {
    return word == "rotate" || word == "spin" || word == "roll" || word == "sway" || word == "deform";
  }

  void options() {
    while (is_option(reader_.peek().spelling)) {
      if (reader_.accept("rotate")) {
        add("rot_deg", list());
      } else {
        motion(reader_.at("deform") ? "deform" : "motion");
      }
    }
  }

  void transform() {
    while (reader_.at("at") || reader_.at("rotate") || reader_.at("scale")) {
      if (reader_.accept("at")) add("at", list());
      if (reader_.accept("rotate")) add("rot_deg", list());
      optional_number("scale", "scale");
    }
  }

  void let() {
    reader_.expect("=");
    add("value", reader_.expression());
  }

  void material() {
    reader_.expect("=");
    add("style", name());
    add("color", colour());
    if (!reader_.at(";")) add("shade", colour());
  }

  void object() { add("label", text()); }

  void component() { add("params", list("(", ")")); }

  void route() {
    add("kind", name());
    add("mode", name());
    numbers({"speed"});
    optional_number("altitude", "altitude");
    optional_number("wait", "wait_s");
  }

  void place() {
    add("object", text());
    if (reader_.accept("on")) {
      add("route", name());
      optional_number("offset", "offset");
    } else {
      vectors({"at"});
    }
    optional_number("scale", "scale");
    optional_number("heading", "heading_deg");
  }

  void watercourse() {
    numbers({"level", "depth", "bank"});
    reader_.expect("color");
    add("color", colour());
    vectors({"flow"});
  }

  void repeat() {
    add("index", name());
    add("count", reader_.expression());
  }

  void joint() {
    transform();
    if (reader_.at("swing") || reader_.at("open")) motion("motion");
  }

  void body() {
    add("interaction", name());
    numbers({"radius", "height"});
    optional_number("friction", "friction");
  }

  void impact() {
    if (!reader_.at("bounce") && !reader_.at("break")) reader_.unexpected("bounce or break");
    const Token& kind = reader_.take();
    Value mode{Value::Kind::call, kind.at, std::string(kind.spelling)};
    mode.items = kind.spelling == "bounce" ? read_numbers({"restitution", "lift"})
                                           : read_numbers({"speed", "scatter", "lift", "spin", "lifetime"});
    add("mode", std::move(mode));
  }

  void part() {
    add("shape", name());
    add("material", name());
    vectors({"at", "size"});
    options();
  }

  void beam() {
    add("shape", name());
    add("material", name());
    vectors({"from", "to"});
    numbers({"width", "depth"});
    options();
  }

  void use() {
    add("component", name());
    add("args", list("(", ")"));
    transform();
  }

  void point() { add("at", list()); }

  void ground() { add("mode", name()); }

  void foundation() {
    add("size", list());
    add("color", colour());
  }

  void contact() {
    vectors({"at"});
    numbers({"radius", "height"});
  }

  void rideable() {
    if (reader_.at("at")) vectors({"at"});
  }

  void emit() {
    add("kind", name());
    vectors({"at"});
    numbers({"rate"});
  }

  Reader& reader_;
  Statement statement_;
};

}  // namespace

Statement parse_positional(Reader& reader) { return PositionalParser(reader).parse(); }

}  // namespace world_npc::dream
