#include "town/conditions/vocabulary.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "base/text.h"
#include "town/ledger.h"
#include "town/npc.h"

namespace world_npc::conditions {
namespace {

using Op = Step::Op;
using Type = Expression::Type;

constexpr int kMaxDepth = 32;
constexpr std::size_t kMaxNameBytes = 64;
constexpr std::array<std::string_view, 4> kKeywords{"and", "or", "not", "raise"};

auto mistake(std::string code, std::string message, std::string hint) {
  return fail(Diagnostic{.code = std::move(code), .message = std::move(message), .hint = std::move(hint)});
}

auto bad_name(std::string_view name) {
  return mistake("bad_name", fmt::format("{} cannot be a name", in_quotes(name)),
                 "use up to 64 letters, digits and underscores, with no digit first");
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_name_character(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
std::string_view name_of(Type type) { return type == Type::number ? "a number" : "true or false"; }

struct Operator {
  std::string_view token;
  int level;  // Higher binds tighter.
  Op op;
  std::optional<Type> takes;  // Without it, two of either type.
  Type gives;
};

constexpr int kNotLevel = 2;
constexpr int kMinusLevel = 6;
constexpr std::array kOperators = std::to_array<Operator>({
    {"or", 0, Op::either, Type::truth, Type::truth},
    {"and", 1, Op::both, Type::truth, Type::truth},
    {"==", 3, Op::equal, std::nullopt, Type::truth},
    {"!=", 3, Op::unequal, std::nullopt, Type::truth},
    {"<", 3, Op::less, Type::number, Type::truth},
    {"<=", 3, Op::at_most, Type::number, Type::truth},
    {">", 3, Op::greater, Type::number, Type::truth},
    {">=", 3, Op::at_least, Type::number, Type::truth},
    {"+", 4, Op::add, Type::number, Type::number},
    {"-", 4, Op::subtract, Type::number, Type::number},
    {"*", 5, Op::multiply, Type::number, Type::number},
    {"/", 5, Op::divide, Type::number, Type::number},
    {"%", 5, Op::remainder, Type::number, Type::number},
});

// Takes a word, a number, a time or a sign off the front of `rest`. Empty at the end.
std::string_view take_token(std::string_view& rest) {
  rest = trim(rest);
  std::size_t length = 0;
  while (length < rest.size() && (is_name_character(rest[length]) || rest[length] == '.' || rest[length] == ':'))
    ++length;
  if (length == 0 && !rest.empty()) {
    const bool pair =
        rest.size() > 1 && rest[1] == '=' && std::string_view("=!<>+-").find(rest[0]) != std::string::npos;
    length = pair ? 2 : first_characters(rest, 1).size();
  }
  const std::string_view token = rest.substr(0, length);
  rest.remove_prefix(length);
  return token;
}

Effect::Kind kind_that_changes(Op op) {
  switch (op) {
    case Op::flag: return Effect::Kind::flag;
    case Op::world_flag: return Effect::Kind::world_flag;
    case Op::liking: return Effect::Kind::liking;
    case Op::goods: return Effect::Kind::goods;
    default: return Effect::Kind::credits;
  }
}

class Parser {
 public:
  Parser(const Vocabulary& words, std::string_view text)
      : words_(words), rest_(text), token_(words.as_meant(take_token(rest_))) {}

  Result<Expression, Diagnostic> parse() {
    const Typed type = binary(0, 0);
    if (!type) return fail(type.error());
    if (!token_.empty()) return unexpected("an operator").map([](Type) { return Expression(); });
    return Expression{*type, std::move(steps_)};
  }

 private:
  using Typed = Result<Type, Diagnostic>;

  std::string_view take() { return std::exchange(token_, words_.as_meant(take_token(rest_))); }

  [[nodiscard]] Typed unexpected(std::string_view wanted) const {
    return mistake("syntax",
                   fmt::format("expected {}, and found {}", wanted, token_.empty() ? "the end" : in_quotes(token_)),
                   "the operators are: or and not == != < <= > >= + - * / %");
  }

  static Typed misused(std::string_view token, std::string_view wanted) {
    return mistake("wrong_type", fmt::format("{} takes {}", in_quotes(token), wanted),
                   "test a number with a comparison, as in credits > 0");
  }

  Typed binary(int level, int depth) {
    Typed left = operand(depth);
    while (left) {
      const auto* sign = std::ranges::find(kOperators, token_, &Operator::token);
      if (sign == kOperators.end() || sign->level < level) break;
      take();
      Typed right = binary(sign->level + 1, depth);
      if (!right) return right;
      if (*left != *right || *left != sign->takes.value_or(*left))
        return misused(sign->token,
                       sign->takes ? fmt::format("{} on each side", name_of(*sign->takes)) : "two of a kind");
      steps_.push_back({sign->op});
      left = sign->gives;
    }
    return left;
  }

  Typed operand(int depth) {
    if (depth > kMaxDepth)
      return mistake("too_large", fmt::format("this nests over {} deep", kMaxDepth), "move a part into a value");
    if (token_ == "not") return prefixed(Op::invert, Type::truth, kNotLevel, depth);
    if (token_ == "-") return prefixed(Op::negate, Type::number, kMinusLevel, depth);
    if (token_ == "(") {
      take();
      Typed inner = binary(0, depth + 1);
      if (inner && token_ != ")") return unexpected("\")\"");
      take();
      return inner;
    }
    if (token_.empty() || !is_name_character(token_[0])) return unexpected("a number or a name");
    return is_digit(token_[0]) ? literal(take()) : named(take());
  }

  Typed prefixed(Op op, Type type, int level, int depth) {
    const std::string_view token = take();
    Typed inner = binary(level, depth + 1);
    if (inner && *inner != type) return misused(token, name_of(type));
    steps_.push_back({op});
    return inner;
  }

  Typed literal(std::string_view token) {
    std::int64_t number = -1;
    if (token.find(':') != std::string_view::npos) {
      number = parse_minute(token).value_or(-1);
    } else if (std::ranges::all_of(token, is_digit)) {
      std::from_chars(token.begin(), token.end(), number);
    }
    if (number < 0 || number > kMaxAmount) {
      return mistake("syntax", fmt::format("{} is not a number or a time", in_quotes(token)),
                     fmt::format("write a whole number up to {}, or a time such as 08:30", kMaxAmount));
    }
    steps_.push_back({Op::constant, number});
    return Type::number;
  }

  Typed named(std::string_view name) {
    return words_.find(name).and_then([&](const Vocabulary::Word& word) -> Typed {
      if (word.is_text) return mistake("wrong_type", fmt::format("{} is text", in_quotes(name)), "use it in a line");
      steps_.push_back(word.step);
      return word.type;
    });
  }

  const Vocabulary& words_;
  std::string_view rest_;
  std::string_view token_;
  std::vector<Step> steps_;
};

}  // namespace

bool is_name(std::string_view text) {
  return !text.empty() && text.size() <= kMaxNameBytes && !is_digit(text[0]) &&
         std::ranges::all_of(text, is_name_character);
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!trim(text).empty()) tokens.push_back(take_token(text));
  return tokens;
}

Vocabulary::Vocabulary()
    : words_{{"true", {Type::truth, {Op::constant, 1}}},
             {"false", {Type::truth, {Op::constant, 0}}},
             {"npc", {.shown_as = Piece{Piece::Kind::npc}, .is_text = true}},
             {"player", {.shown_as = Piece{Piece::Kind::player}, .is_text = true}},
             {"credits", {Type::number, {Op::credits}}},
             {"space", {Type::number, {Op::space}}},
             {"time", {Type::number, {Op::time}, Piece{Piece::Kind::time}}},
             {"hour", {Type::number, {Op::hour}}},
             {"familiar", {Type::truth, {Op::familiar}}},
             {"liking", {.step = {Op::liking}, .may_be_redeclared = true}},
             {"ok", {Type::truth, {Op::ok}}}} {
  const auto add_each = [&](std::string_view group, Op op, std::span<const std::string_view> names) {
    for (std::int64_t i = 0; const std::string_view name : names)
      words_[fmt::format("{}.{}", group, name)] = {Type::truth, {op, i++}};
  };
  add_each("day", Op::day, kWeekdayNames);
  add_each("activity", Op::activity, kActivityKindNames);
}

Result<void, Diagnostic> Vocabulary::declare(std::string_view name, Word word) {
  if (!is_name(name)) return bad_name(name);
  if (const auto old = words_.find(name);
      old != words_.end() && old->second.may_be_redeclared && !word.may_be_redeclared)
    words_.erase(old);
  if (std::ranges::count(kKeywords, name) == 0 && words_.emplace(name, std::move(word)).second) return {};
  return mistake("bad_name", fmt::format("the name {} is built in or already declared", in_quotes(name)),
                 "choose another");
}

Result<void, Diagnostic> Vocabulary::declare_world_flag(std::string_view name, DeclaredFlag flag) {
  if (!is_name(name)) return bad_name(name);
  words_[fmt::format("world.{}", name)] = {flag.type, {Op::world_flag, flag.start, std::string(name)}};
  return {};
}

Result<void, Diagnostic> Vocabulary::declare_good(std::string_view id) {
  if (!is_name(id)) return bad_name(id);
  words_[fmt::format("goods.{}", id)] = {Type::number, {Op::goods, 0, std::string(id)}};
  return {};
}

void Vocabulary::declare_season(const std::string& id) { words_["season." + id] = {Type::truth, {Op::season, 0, id}}; }

std::string_view Vocabulary::as_meant(std::string_view token) const {
  const auto* keyword = std::ranges::find(kKeywords, ascii_lower(token));
  return keyword == kKeywords.end() || words_.contains(token) ? token : *keyword;
}

Result<Vocabulary::Word, Diagnostic> Vocabulary::find(std::string_view name) const {
  if (const auto found = words_.find(name); found != words_.end()) return found->second;
  const auto is_alike = [&](const auto& entry) { return equals_ignoring_case(entry.first, name); };
  if (std::ranges::count_if(words_, is_alike) == 1) return std::ranges::find_if(words_, is_alike)->second;
  const std::string lower = ascii_lower(name);
  // The game makes these up as it runs.
  for (const auto& [group, op] : {std::pair<std::string_view, Op>{"notice.", Op::notice}, {"knows.", Op::knows}}) {
    if (lower.starts_with(group) && is_name(name.substr(group.size())))
      return Word{Type::truth, {op, 0, lower.substr(group.size())}};
  }
  std::vector<std::string_view> known;
  known.reserve(words_.size());
  for (const auto& entry : words_) known.emplace_back(entry.first);
  std::string_view advice = R"(declare it in "values", "flags" or "goods"; a value cannot be computed from itself)";
  if (lower.starts_with("world."))
    advice = R"(declare it in the world file's "worldFlags", and check the world, which checks its dialogs)";
  if (lower.starts_with("season."))
    advice = R"(add it to the world file's "calendar", and check the world, which checks its dialogs)";
  return mistake("unknown_value", fmt::format("{} is not declared", in_quotes(name)),
                 did_you_mean(name, known, std::string(advice)));
}

Result<Expression, Diagnostic> Vocabulary::expression(std::string_view text) const {
  return Parser(*this, text).parse();
}

Result<Expression, Diagnostic> Vocabulary::condition(std::string_view text) const {
  auto parsed = expression(text);
  if (!parsed || parsed->type == Type::truth) return parsed;
  return mistake("wrong_type", fmt::format("{} is a number, not a condition", in_quotes(text)),
                 "compare it, as in credits > 0");
}

Result<Effect, Diagnostic> Vocabulary::act(std::string_view text) const {
  ActCall call{ascii_lower(take_token(text))};
  const ActKind kind = act_kind_named(call.name);
  std::string_view place = trim(text);
  std::optional<int> minute = 0;
  if (kind == ActKind::meet) {
    const std::size_t last = place.rfind(' ') + 1;
    minute = parse_minute(place.substr(last));
    place = trim(place.substr(0, last));
  }
  if (kind == ActKind::authored || !minute || place.empty() == (kind == ActKind::lead || kind == ActKind::meet))
    return mistake("syntax", "this is none of the built-in acts",
                   "write act follow, act stop, act lead a_location or act meet a_location 18:00");
  if (!place.empty() && has_location && !has_location(place))
    return mistake("unknown_id", fmt::format("no location has the id {}", in_quotes(place)), "give a location's id");
  call.location_id = place;
  call.minute = *minute % kMinutesPerDay;
  return Effect{.kind = Effect::Kind::act, .act = std::move(call)};
}

Result<Effect, Diagnostic> Vocabulary::effect(std::string_view text) const {
  const std::string_view target = as_meant(take_token(text));
  if (target == "raise") {
    if (!is_name(trim(text))) return bad_name(trim(text));
    return Effect{Effect::Kind::raise, std::string(trim(text))};
  }
  // A flag may be named "act".
  if (equals_ignoring_case(target, "act") && !trim(text).empty() && is_name_character(trim(text)[0])) return act(text);
  const auto word = find(target);
  if (!word) return fail(word.error());
  const Step& step = word->step;
  const std::string_view sign = take_token(text);
  const bool is_set = step.op == Op::flag || step.op == Op::world_flag || step.op == Op::liking;
  const bool adds = (sign == "+=" || sign == "-=") && word->type == Type::number;
  if (is_set ? !adds && sign != "=" : !adds || (step.op != Op::credits && step.op != Op::goods)) {
    return mistake("syntax", fmt::format("{} cannot be changed with {}", in_quotes(target), in_quotes(sign)),
                   "write credits -= 5, goods.rope += 1, a_flag = true, a_count += 1 or raise an_event");
  }
  auto amount = expression(text);
  if (!amount) return fail(amount.error());
  if (amount->type != word->type)
    return mistake("wrong_type", fmt::format("{} takes {}", in_quotes(target), name_of(word->type)), "change one side");
  if (sign == "-=") amount->steps.push_back({Op::negate});
  if (is_set && adds) amount->steps.insert(amount->steps.end(), {step, {Op::add}});
  return Effect{kind_that_changes(step.op), step.name, std::move(*amount)};
}

Result<std::vector<Piece>, Diagnostic> Vocabulary::line(std::string_view text) const {
  std::vector<Piece> pieces(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool doubled = text.substr(at, 2) == "{{" || text.substr(at, 2) == "}}";
    if (doubled || text[at] != '{') {
      pieces.back().text += text[doubled ? at++ : at];
      continue;
    }
    const std::size_t close = text.find('}', at);
    if (close == std::string_view::npos)
      return mistake("syntax", "a line has a { with no }", "close it, or write {{ for a brace");
    const auto word = find(trim(text.substr(at + 1, close - at - 1)));
    if (!word) return fail(word.error());
    pieces.push_back(word->shown_as.value_or(Piece{Piece::Kind::expression, {}, {word->type, {word->step}}}));
    pieces.emplace_back();
    at = close;
  }
  return pieces;
}

}  // namespace world_npc::conditions
