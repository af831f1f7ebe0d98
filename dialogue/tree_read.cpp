#include <algorithm>

#include <fmt/format.h>

#include "base/id_index.h"
#include "base/json_fields.h"
#include "base/text.h"
#include "dialogue/tree.h"
#include "town/conditions/json_reader.h"

namespace world_npc::dialogue {
namespace {

using conditions::Piece;
using conditions::Step;
using conditions::Vocabulary;
using Type = Expression::Type;

constexpr std::size_t kMaxNodes = 2000;
constexpr std::size_t kMaxDeclared = 128;  // Each of values, flags and goods.
constexpr std::size_t kMaxLineCharacters = 1000;
constexpr std::size_t kMaxShortCharacters = 300;  // A choice or a value.
constexpr std::size_t kMaxSuggestions = 50;

class TreeReader {
 public:
  TreeReader(Tree& tree, JsonProblems& problems, Vocabulary words)
      : tree_(tree), problems_(problems), words_(std::move(words)) {}

  void read(const Json& root) {
    JsonFields fields(root, "a dialog", problems_);
    if (!root.is_object() || !has_known_format(fields)) return;
    fields.require({"start", "nodes"});
    (void)fields.get("$schema");  // For editors.
    tree_.source = root.dump();
    tree_.speaker = one_line(fields.text("speaker", kMaxTitleCharacters).value_or(""));
    tree_.title = one_line(fields.text("title", kMaxTitleCharacters).value_or(""));
    for (const Json& good : fields.array("goods", kMaxDeclared))
      in_.report(good, words_.declare_good(trim(good.text())));
    for (const Json& flag : in_.members(fields, "flags", kMaxDeclared)) read_flag(flag);
    for (const Json& value : in_.members(fields, "values", kMaxDeclared)) unread_values_.push_back(value);
    while (!unread_values_.empty()) read_value(0);
    const Json nodes = in_.members(fields, "nodes", kMaxNodes);
    for (std::size_t position = 0; const Json& node : nodes) {
      const auto [alike, is_first] = nodes_in_lower_case_.emplace(ascii_lower(trim(node.key())), position);
      if (!is_first) alike->second.reset();
      if (!node_ids_.add(trim(node.key()), position++))
        problems_.error(node, "repeated_id", fmt::format("another node is already named {}", in_quotes(node.key())),
                        "rename one");
    }
    for (const Json& node : nodes) tree_.nodes.push_back(read_node(node));
    if (const auto start = target(fields.get("start"))) {
      tree_.start = *start;
      report_unreachable(nodes);
    }
    fields.check_keys();
  }

 private:
  bool has_known_format(JsonFields& fields) {
    fields.require({"format"});
    const auto format = fields.integer("format", 1, INT32_MAX);
    if (format <= kDialogFormat) return true;
    problems_.error(fields.get("format"), "newer_format",
                    fmt::format("this is a format {} dialog, and this program reads format {}", *format, kDialogFormat),
                    "use a newer world-npc");
    return false;
  }

  void read_flag(const Json& json) {
    const std::string name(trim(json.key()));
    const conditions::DeclaredFlag flag = tree_.flags[name] = in_.constant(json);
    in_.report(json, words_.declare(name, {flag.type, {Step::Op::flag, flag.start, name}}));
  }

  // An editor may sort an object's keys, so what a value needs is read first, wherever it stands.
  void read_values_named_in(std::string_view text) {
    for (const std::string_view token : conditions::tokens_of(text)) {
      const auto is_named = [&](const Json& value) { return equals_ignoring_case(trim(value.key()), token); };
      const auto needed = std::ranges::find_if(unread_values_, is_named);
      if (needed != unread_values_.end()) read_value(needed - unread_values_.begin());
    }
  }

  void read_value(std::ptrdiff_t position) {
    const Json json = unread_values_[position];
    unread_values_.erase(unread_values_.begin() + position);
    Vocabulary::Word word;
    if (json.is_string()) {
      word = {.shown_as = Piece{.text = problems_.text(json, json.key(), kMaxShortCharacters).value_or("")},
              .is_text = true};
      // "6" is shown as written, and can still be counted with.
      if (const auto number = JsonProblems().integer(json, json.key(), -kMaxAmount, kMaxAmount))
        word = {Type::number, {Step::Op::constant, *number}, word.shown_as};
    } else if (json.is_object()) {
      JsonFields fields(json, "a computed value", problems_);
      fields.require({"compute"});
      read_values_named_in(first_characters(fields.get("compute").text(), kMaxShortCharacters));
      auto expression = in_.compile(fields.get("compute"), "compute", kMaxShortCharacters, &Vocabulary::expression);
      fields.check_keys();
      word = {expression ? expression->type : Type::number, {Step::Op::value, std::ssize(tree_.values)}};
      tree_.values.push_back(std::move(expression).value_or(Expression()));
    } else {
      const auto [type, number] = in_.constant(json);
      word = {type, {Step::Op::constant, number}};
    }
    in_.report(json, words_.declare(trim(json.key()), std::move(word)));
  }

  std::optional<std::size_t> target(const Json& id) {
    const std::string name = problems_.text(id, id.key(), kMaxShortCharacters).value_or("");
    const auto found = node_ids_.find(name);
    if (found || name.empty()) return found;
    if (const auto alike = nodes_in_lower_case_.find(ascii_lower(name));
        alike != nodes_in_lower_case_.end() && alike->second)
      return alike->second;
    const auto known = problems_.error_count() < kMaxSuggestions ? node_ids_.texts() : std::vector<std::string_view>();
    problems_.error(id, "unknown_node", fmt::format("no node is named {}", in_quotes(name)),
                    did_you_mean(name, known, "add this node, or name another"));
    return std::nullopt;
  }

  void read_choice(const Json& json, TreeNode& node) {
    JsonFields fields(json, "a choice", problems_);
    fields.require({"text", "to"});
    std::string text = fields.text("text", kMaxShortCharacters).value_or("");
    auto when = in_.when(fields);
    if (const auto to = target(fields.get("to"))) node.choices.push_back({std::move(text), *to, std::move(when)});
    fields.check_keys();
  }

  TreeNode read_node(const Json& json) {
    TreeNode node{std::string(trim(json.key()))};
    JsonFields fields(json, "a node", problems_);
    fields.require({"line"});
    node.line =
        in_.compile(fields.get("line"), "line", kMaxLineCharacters, &Vocabulary::line).value_or(std::vector<Piece>());
    node.effects = in_.effects(fields);
    const Json choices = fields.array("choices", kMaxNodes);
    for (const Json& choice : choices) read_choice(choice, node);
    if (choices.size() > kMaxChoices) {
      problems_.error(
          choices, "too_many_choices",
          fmt::format("the node {} has {} choices, and nine is the most", in_quotes(node.id), choices.size()),
          "move some to a second node");
    }
    if (fields.boolean("end").value_or(false) == (choices.size() > 0) && json.is_object()) {
      problems_.error(json, "bad_node", fmt::format("the node {} needs either choices or an end", in_quotes(node.id)),
                      R"(give it "choices" or "end": true, and not both)");
    }
    fields.check_keys();
    return node;
  }

  void report_unreachable(const Json& nodes) {
    std::vector<bool> reached(tree_.nodes.size());
    reached[tree_.start] = true;
    for (std::vector<std::size_t> open{tree_.start}; !open.empty();) {
      const TreeNode& node = tree_.nodes[open.back()];
      open.pop_back();
      for (const Choice& choice : node.choices) {
        if (!reached[choice.to]) open.push_back(choice.to);
        reached[choice.to] = true;
      }
    }
    for (std::size_t position = 0; const Json& node : nodes) {
      if (!reached[position++])
        problems_.warning(node, "unreachable", fmt::format("no choice leads to the node {}", in_quotes(node.key())),
                          "lead to it, or remove it");
    }
  }

  Tree& tree_;
  JsonProblems& problems_;
  Vocabulary words_;
  conditions::JsonReader in_{words_, problems_};
  IdIndex<std::size_t> node_ids_;
  StringMap<std::optional<std::size_t>> nodes_in_lower_case_;  // Nothing where two names differ only in case.
  std::vector<Json> unread_values_;
};

}  // namespace

ReadTree read_tree(std::string_view text, std::string_view file, const Vocabulary& words) {
  JsonProblems problems{std::string(file)};
  auto tree = std::make_shared<Tree>();
  if (const auto root = Json::parse(text, JsonSyntax::relaxed)) {
    TreeReader(*tree, problems, words).read(*root);
  } else {
    problems.add(root.error());
  }
  ReadTree read{problems.error_count() == 0 ? std::move(tree) : nullptr, problems.all()};
  std::ranges::stable_sort(read.problems, {}, &Diagnostic::line);
  return read;
}

}  // namespace world_npc::dialogue
