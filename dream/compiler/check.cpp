#include "dream/compiler/check.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dream/compiler/names.h"
#include "dream/compiler/schema.h"
#include "dream/compiler/scope.h"

namespace world_npc::dream {
namespace {

const Keyword& find_keyword(const Statement& statement, Block block) {
  for (const Keyword& keyword : keywords()) {
    if (keyword.name == statement.keyword && (keyword.in & block) != 0) return keyword;
  }
  std::vector<std::string_view> allowed;
  for (const Keyword& keyword : keywords()) {
    if ((keyword.in & block) != 0) allowed.push_back(keyword.name);
  }
  const bool is_known = std::ranges::count(keywords(), statement.keyword, &Keyword::name) > 0;
  refuse(
      statement,
      {ErrorCode::context,
       fmt::format("{} {}", in_quotes(statement.keyword), is_known ? "cannot stand here" : "is not a keyword"),
       is_known ? "" : did_you_mean(statement.keyword, allowed), fmt::format("one of {}", fmt::join(allowed, ", "))});
}

void check_block_presence(const Statement& statement) {
  const Keyword& rule = *statement.rule;
  const bool wants_block = rule.opens != kNoBlock;
  const bool may_omit = rule.use == Use::carried || rule.opens == kWork;
  if (statement.has_block == wants_block || (wants_block && may_omit)) return;
  refuse(statement,
         {ErrorCode::syntax, fmt::format("{} {} block", statement.keyword, wants_block ? "needs a" : "takes no"),
          wants_block ? "end it with {...}, even if that is empty" : "end it with \";\""});
}

void check_duplicate_fields(const Statement& statement, std::span<const Value> values) {
  std::set<std::string_view> seen;
  for (const Value& value : values) {
    if (!value.field.empty() && !seen.insert(value.field).second) {
      refuse(statement, value.field, value.field_at,
             {ErrorCode::field_duplicate, fmt::format("the field {} is given twice", in_quotes(value.field)),
              "remove one"});
    }
    check_duplicate_fields(statement, value.items);
  }
}

class Checker {
 public:
  Checker(File& file, std::vector<Carried>& carried) : file_(file), globals_(file), carried_(carried) {}

  void run() {
    block(file_.statements, kTop);
    check_recursion(file_, globals_);
  }

 private:
  void block(std::vector<Statement>& statements, Block kind) {
    for (Statement& statement : statements) statement.rule = &find_keyword(statement, kind);
    check_ids(statements, file_.version);
    for (Statement& statement : statements) visit(statement, kind);
  }

  void visit(Statement& statement, Block kind) {
    const Keyword& rule = *statement.rule;
    statement_ = &statement;
    if (kind == kTop) top_ = &statement;
    check_block_presence(statement);
    check_duplicate_fields(statement, statement.fields);
    if (rule.use != Use::run && (kind != kOutline && kind != kGesture))
      note_carried(std::string(rule.name), statement.at);
    if (rule.use != Use::carried) fields(statement.fields, rule.fields, rule.carried_fields, statement.at);
    if (rule.name == "use") check_arity(statement);
    if (rule.name == "let" && kind != kTop) scope_.bind(statement.name);

    const std::size_t bound = scope_.names().size();
    if (rule.name == "repeat") scope_.bind(statement.find("index")->bare_name());
    if (rule.name == "component") {
      check_formals(statement);
      for (const Value& formal : items_of(statement, "params")) scope_.bind(formal.bare_name());
    }
    block(statement.children, rule.name == "repeat" && kind != kObject ? kind : rule.opens);
    scope_.keep(bound);
  }

  void fields(std::span<const Value> values, std::span<const Field> rules, std::string_view carried, Position at) {
    for (const Value& given : values) {
      if (const Field* field = find_field(rules, given.field)) {
        value(given, *field);
      } else if (has_word(carried, given.field)) {
        note_carried(fmt::format("{}.{}", statement_->keyword, given.field), given.field_at);
      } else if (file_.version == 2) {
        refuse_unknown_field(given, rules, carried);
      }
    }
    for (const Field& field : rules) {
      if (!field.is_required || std::ranges::count(values, field.name, &Value::field) > 0) continue;
      refuse(*statement_, field.name, at,
             {ErrorCode::field_required, fmt::format("the field {} is missing", in_quotes(field.name)),
              fmt::format("add {}, {}", field.name, describe(field)), describe(field)});
    }
  }

  [[noreturn]] void refuse_unknown_field(const Value& given, std::span<const Field> rules,
                                         std::string_view carried) const {
    std::vector<std::string_view> known = split_words(carried);
    for (const Field& field : rules) known.push_back(field.name);
    refuse(*statement_, given.field, given.field_at,
           {ErrorCode::field_unknown, fmt::format("{} has no field {}", statement_->keyword, in_quotes(given.field)),
            did_you_mean(given.field, known),
            known.empty() ? "no fields" : fmt::format("one of {}", fmt::join(known, ", "))});
  }

  void value(const Value& given, const Field& field) {
    switch (field.shape) {
      case Shape::number: return expression(given, field);
      case Shape::numbers: return numbers(given, field, field.count);
      case Shape::text: return require(given.kind == Value::Kind::text, given, field);
      case Shape::flag: return require(given.kind == Value::Kind::flag, given, field);
      case Shape::colour: return require(given.kind == Value::Kind::colour, given, field);
      case Shape::word:
      case Shape::name: return name(given, field);
      case Shape::point_or_name: return given.bare_name().empty() ? numbers(given, field, 2) : void();
      case Shape::mode:
        require(given.kind == Value::Kind::call && has_word(field.words, given.text), given, field);
        return fields(given.items, mode_fields(given.text), {}, given.at);
      case Shape::points:
      case Shape::word_list:
      case Shape::names:
        require(given.kind == Value::Kind::list, given, field);
        for (const Value& item : given.items)
          field.shape == Shape::points ? numbers(item, field, 2) : name(item, field);
        return;
      case Shape::carried: return;
    }
  }

  void require(bool fits, const Value& given, const Field& field) const {
    if (fits) return;
    const std::string_view word = given.bare_name();
    refuse(*statement_, field.name, given.at,
           {ErrorCode::type,
            fmt::format("{} cannot be {}", field.name, word.empty() ? "written this way" : in_quotes(word)),
            field.shape == Shape::word ? did_you_mean(word, split_words(field.words)) : "", describe(field)});
  }

  void numbers(const Value& given, const Field& field, std::size_t count) const {
    require(given.kind == Value::Kind::list && (count == 0 || given.items.size() == count), given, field);
    for (const Value& item : given.items) expression(item, field);
  }

  void expression(const Value& given, const Field& field) const {
    require(given.kind == Value::Kind::expression, given, field);
    for (const Term& term : given.terms) {
      if (term.op != Term::Op::name || scope_.find(term.name)) continue;
      const Statement* constant = globals_.find("let", term.name);
      const bool needs_order = file_.version == 1 && top_->keyword != "component";
      if (constant != nullptr && (!needs_order || constant < top_)) continue;
      std::vector<std::string_view> known = scope_.names();
      for (const std::string_view global : globals_.names("let")) known.push_back(global);
      const std::string advice = "declare it first with let";
      refuse(*statement_, field.name, term.at,
             {ErrorCode::reference, fmt::format("no constant here is named {}", in_quotes(term.name)),
              constant != nullptr ? advice : did_you_mean(term.name, known, advice)});
    }
  }

  void name(const Value& given, const Field& field) const {
    const bool is_label = file_.version == 1 && given.kind == Value::Kind::text;
    const std::string_view word = is_label ? std::string_view(given.text) : given.bare_name();
    require(!word.empty(), given, field);
    if (field.shape == Shape::word || field.shape == Shape::word_list)
      return require(has_word(field.words, word), given, field);
    const std::string_view kind = field.words;
    if (kind.empty() || globals_.find(kind, word) != nullptr) return;
    if (kind == "material" && top_->keyword == "component" &&
        std::ranges::count(items_of(*top_, "materials"), word, &Value::bare_name) > 0) {
      return;
    }
    refuse(
        *statement_, field.name, given.at,
        {ErrorCode::reference, fmt::format("no {} in this file is named {}", kind, in_quotes(word)),
         did_you_mean(word, globals_.names(kind), fmt::format("declare the {}; a module's names are its own", kind))});
  }

  void check_arity(const Statement& use) const {
    const Statement& component = *globals_.find("component", use.find("component")->bare_name());
    for (const auto& [given, formal] : {std::pair{"args", "params"}, std::pair{"materials", "materials"}}) {
      const std::size_t wanted = items_of(component, formal).size();
      const std::size_t count = items_of(use, given).size();
      if (count == wanted) continue;
      refuse(use, given, use.at,
             {ErrorCode::arity,
              fmt::format("{} is given {} {}", in_quotes(component.name), count, given),
              {},
              fmt::format("{} {}", wanted, given)});
    }
  }

  void note_carried(std::string feature, Position at) {
    const auto found = std::ranges::find(carried_, feature, &Carried::feature);
    if (found != carried_.end()) {
      ++found->count;
    } else {
      carried_.push_back({std::move(feature), 1, at.line, at.source->module});
    }
  }

  File& file_;
  Globals globals_;
  std::vector<Carried>& carried_;
  Scope scope_;
  const Statement* statement_ = nullptr;
  const Statement* top_ = nullptr;  // The top-level statement that holds `statement_`.
};

}  // namespace

void check(File& file, std::vector<Carried>& carried) { Checker(file, carried).run(); }

}  // namespace world_npc::dream
