#include "dream/compiler/expand.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/text.h"
#include "dream/compiler/names.h"
#include "dream/compiler/schema.h"
#include "dream/compiler/scope.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxStatements = 2048;
constexpr std::size_t kMaxSteps = 250'000;
constexpr int kMaxConstantChain = 64;
constexpr int kMaxComponentDepth = 15;
constexpr int kMaxRepeat = 32;
constexpr double kMaxMagnitude = 1e6;

// Pops the operands of `term` and returns its result.
double operate(const Term& term, std::vector<double>& stack) {
  const auto pop = [&stack] {
    const double top = stack.back();
    stack.pop_back();
    return top;
  };
  const double right = pop();
  switch (term.op) {
    case Term::Op::sin: return std::sin(radians(right));
    case Term::Op::cos: return std::cos(radians(right));
    case Term::Op::add: return pop() + right;
    case Term::Op::subtract: return pop() - right;
    case Term::Op::multiply: return pop() * right;
    case Term::Op::divide: return pop() / right;
    default: return -right;
  }
}

// For a number that is out of range.
ErrorCode range_error(const Keyword& keyword, const Field& field) {
  if ((keyword.in & (kEconomy | kMarket | kWork)) != 0) return ErrorCode::economy;
  const bool is_of_a_motion = keyword.name == "place" && find_field(keyword.fields, field.name) == nullptr;
  return is_of_a_motion || has_word("furnish flock", keyword.name) ? ErrorCode::population : ErrorCode::schema;
}

// The field being evaluated, for errors.
struct Site {
  const Statement& statement;
  std::string_view field;
};

class Expander {
 public:
  explicit Expander(const File& file) : file_(file), globals_(file) {}

  Node run() {
    for (const Statement& statement : file_.statements) {
      if (statement.keyword == "let") constant(statement);
    }
    Node root;
    block(file_.statements, root.children);
    return root;
  }

 private:
  struct Constant {
    double value = 0;
    int chain = 0;  // 0 while it is being worked out.
  };

  void block(const std::vector<Statement>& statements, std::vector<Node>& out) {
    const std::size_t bound = scope_.names().size();
    for (const Statement& statement : statements) {
      if (++statements_ > kMaxStatements) {
        refuse(statement, over_budget(kMaxStatements, "statements once repeats and components are expanded",
                                      "lower the repeat counts, or move objects into modules"));
      }
      if (statement.keyword == "component" || (statement.keyword == "let" && &statements == &file_.statements))
        continue;
      Node node;
      node.statement = &statement;
      node.items = fields(statement, statement.fields, statement.rule->fields, statement.rule->in == kTop);
      if (statement.keyword == "let") {
        scope_.bind(statement.name, node.number("value"));
      } else if (statement.keyword == "repeat") {
        repeat(node, out);
      } else {
        statement.keyword == "use" ? use(node) : block(statement.children, node.children);
        out.push_back(std::move(node));
      }
    }
    scope_.keep(bound);
  }

  void repeat(const Node& node, std::vector<Node>& out) {
    const double count = node.number("count");
    if (count < 0 || count > kMaxRepeat || count != std::floor(count)) {
      node.refuse("count", {ErrorCode::compile,
                            fmt::format("a block cannot be repeated {} times", count),
                            {},
                            fmt::format("a whole number from 0 to {}", kMaxRepeat)});
    }
    const std::size_t bound = scope_.names().size();
    for (int i = 0; i < static_cast<int>(count); ++i) {
      scope_.bind(node.text("index"), i);
      block(node.statement->children, out);
      scope_.keep(bound);
    }
  }

  void use(Node& node) {
    if (++component_depth_ > kMaxComponentDepth) {
      node.refuse({}, over_budget(kMaxComponentDepth, "levels of components", "write some of them out in place"));
    }
    const Statement& component = *globals_.find("component", node.text("component"));
    Scope outer = std::exchange(scope_, {});
    const auto formals = items_of(component, "params");
    for (std::size_t i = 0; i < formals.size(); ++i)
      scope_.bind(formals[i].bare_name(), node.find("args")->items[i].value);
    block(component.children, node.children);
    scope_ = std::move(outer);
    --component_depth_;
  }

  std::vector<Datum> fields(const Statement& statement, const std::vector<Value>& values, std::span<const Field> rules,
                            bool keep_carried) {
    std::vector<Datum> result;
    result.reserve(values.size());
    for (const Value& value : values) {
      const Field* rule = find_field(rules, value.field);
      result.push_back(evaluate(value, rule != nullptr ? *rule : Field(), {statement, value.field}));
      // A repeat could multiply a large carried array, and nothing reads those below the top level.
      if (rule == nullptr && !keep_carried) result.back().items = std::vector<Datum>();
    }
    return result;
  }

  Datum evaluate(const Value& value, const Field& rule, const Site& site) {
    spend(1 + value.terms.size(), value.at, site);
    Datum datum{.source = &value, .word = value.kind == Value::Kind::expression ? value.bare_name() : value.text};
    if (rule.shape == Shape::mode) {
      datum.items = fields(site.statement, value.items, mode_fields(value.text), false);
      return datum;
    }
    for (const Value& item : value.items) datum.items.push_back(evaluate(item, rule, site));
    const bool is_name = rule.shape == Shape::name || rule.shape == Shape::names || rule.shape == Shape::word ||
                         rule.shape == Shape::word_list || (rule.shape == Shape::point_or_name && !value.field.empty());
    if (value.kind == Value::Kind::expression && !is_name) {
      // A count that may pass the limit on arithmetic can be written out.
      const bool is_large_count =
          rule.is_whole && rule.high > kMaxMagnitude && value.terms.size() == 1 && datum.word.empty();
      const std::optional<double> number = is_large_count ? value.terms[0].number : compute(value, site);
      datum.is_number = number.has_value();
      datum.value = number.value_or(0);
    }
    check_range(datum, rule, site);
    return datum;
  }

  static void check_range(const Datum& datum, const Field& rule, const Site& site) {
    const bool is_text = rule.shape == Shape::text;
    if (!is_text && !datum.is_number) return;
    const double amount =
        is_text ? static_cast<double>(trim(datum.word).empty() ? 0 : count_characters(datum.word)) : datum.value;
    if (amount >= rule.low && amount <= rule.high && (!rule.is_whole || amount == std::floor(amount))) return;
    refuse(site.statement, site.field, datum.source->at,
           {range_error(*site.statement.rule, rule),
            fmt::format("{} cannot {} {}{}", site.field, is_text ? "have" : "be", amount, is_text ? " characters" : ""),
            {},
            describe(rule)});
  }

  // None if a name is not a constant, which check() allows only in what is carried.
  std::optional<double> compute(const Value& value, const Site& site) {
    std::vector<double> stack;
    for (const Term& term : value.terms) {
      std::optional<double> result = term.number;
      if (term.op == Term::Op::name) result = look_up(term.name);
      if (term.op != Term::Op::name && term.op != Term::Op::number) result = operate(term, stack);
      if (!result) return std::nullopt;
      if (!(std::abs(*result) <= kMaxMagnitude)) {
        refuse(site.statement, site.field, term.at,
               {ErrorCode::number,
                std::isfinite(*result) ? fmt::format("{} is too large", *result) : "this has no finite value",
                "keep each step within a million either way, and do not divide by zero"});
      }
      stack.push_back(*result);
    }
    return stack.back();
  }

  std::optional<double> look_up(std::string_view name) {
    if (const auto local = scope_.find(name)) return local;
    const Statement* global = globals_.find("let", name);
    if (global == nullptr) return std::nullopt;
    return constant(*global);
  }

  // Every top-level constant is worked out before any block is entered, so the scope is empty here.
  double constant(const Statement& let) {
    const auto [entry, is_new] = constants_.try_emplace(&let);
    Constant& known = entry->second;
    if (is_new) {
      if (++constant_depth_ > kMaxConstantChain) refuse_chain(let);
      const int outer = std::exchange(longest_chain_, 0);
      known.value = compute(*let.find("value"), {let, "value"}).value_or(0);
      known.chain = std::exchange(longest_chain_, outer) + 1;
      if (known.chain > kMaxConstantChain) refuse_chain(let);
      --constant_depth_;
    } else if (known.chain == 0) {
      refuse(let, {ErrorCode::cycle, fmt::format("the constant {} depends on itself", in_quotes(let.name)),
                   "give one constant in the circle a plain number"});
    }
    longest_chain_ = std::max(longest_chain_, known.chain);
    return known.value;
  }

  [[noreturn]] static void refuse_chain(const Statement& let) {
    refuse(let, over_budget(kMaxConstantChain, "constants in this chain", "work some of them out yourself"));
  }

  void spend(std::size_t steps, Position at, const Site& site) {
    steps_ += steps;
    if (steps_ <= kMaxSteps) return;
    refuse(site.statement, site.field, at,
           over_budget(kMaxSteps, "values and operators once repeats and components are expanded",
                       "move long expressions out of repeats with let"));
  }

  const File& file_;
  Globals globals_;
  Scope scope_;
  std::map<const Statement*, Constant> constants_;
  int constant_depth_ = 0;
  int longest_chain_ = 0;  // Among the constants that the one in hand has read.
  int component_depth_ = 0;
  std::size_t statements_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

Node expand(const File& file) { return Expander(file).run(); }

}  // namespace world_npc::dream
