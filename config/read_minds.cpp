#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"
#include "town/conditions/reading.h"

namespace world_npc::config {
namespace {

using conditions::Step;

constexpr std::size_t kMaxDeclared = 1024;  // Each of goods, flags, world flags and acts.
constexpr std::size_t kMaxRelations = 64;
constexpr std::size_t kMaxSecrets = 16;
constexpr std::size_t kMaxActsOfAnNpc = 16;
constexpr std::size_t kMaxArguments = 4;
constexpr std::size_t kMaxChoices = 32;
constexpr std::size_t kMaxDescriptionCharacters = 200;
constexpr double kMaxCooldownMinutes = 3660.0 * kMinutesPerDay;

void read_flags(WorldReader& reader, JsonFields& world) {
  conditions::JsonReader& in = reader.statements;
  for (const Json& good : world.array("goods", kMaxDeclared))
    in.report(good, reader.words.declare_good(trim(good.text())));
  for (const Json& json : in.members(world, "flags", kMaxDeclared)) {
    const std::string name(trim(json.key()));
    const conditions::DeclaredFlag flag = reader.town.flags[name] = in.constant(json);
    in.report(json,
              reader.words.declare(
                  name, {.type = flag.type, .step = {Step::Op::flag, flag.start, name}, .may_be_redeclared = true}));
  }
  for (const Json& json : in.members(world, "worldFlags", kMaxDeclared)) {
    const std::string name(trim(json.key()));
    in.report(json, reader.words.declare_world_flag(name, reader.town.world_flags[name] = in.constant(json)));
  }
}

ActChoices read_arguments(WorldReader& reader, JsonFields& fields) {
  ActChoices args;
  for (const Json& json : reader.statements.members(fields, "args", kMaxArguments)) {
    const std::string name(trim(json.key()));
    if (!conditions::is_name(name) || name == "name" || name == "locationId" || name == "at")
      reader.problems.error(json, "bad_name", fmt::format("{} cannot name an argument", in_quotes(name)),
                            R"(use letters, digits and underscores, and not "name", "locationId" or "at")");
    std::vector<std::string>& choices = args[name];
    for (const Json& choice : reader.problems.array(json, name, kMaxChoices)) {
      const std::string text = one_line(
          choice.is_number() ? choice.dump() : reader.problems.text(choice, name, kMaxNameCharacters).value_or(""));
      if (!text.empty() && std::ranges::count(choices, text) == 0) choices.push_back(text);
    }
    if (choices.empty())
      reader.problems.error(json, "bad_act",
                            fmt::format("{} has no choices, so the act could never run", in_quotes(name)), "list some");
  }
  return args;
}

bool never_holds(const conditions::Expression& when) {
  const auto reads_nothing = [](const Step& step) {
    return step.op == Step::Op::constant || step.op >= Step::Op::negate;
  };
  const conditions::Facts none;
  return std::ranges::all_of(when.steps, reads_nothing) && conditions::Reading(none).of(when) == 0;
}

void read_act(WorldReader& reader, const Json& json, std::vector<std::string>& seen) {
  JsonFields fields(json, "an act", reader.problems);
  Act act{
      .id = reader.id(fields),
      .description = one_line(fields.text("description", kMaxDescriptionCharacters).value_or("")),
      .when = reader.statements.when(fields),
      .effects = reader.statements.effects(fields),
      .cooldown_ms = std::llround(fields.number("cooldownMinutes", 0, kMaxCooldownMinutes).value_or(0) * kMsPerMinute),
      .args = read_arguments(reader, fields)};
  const ActKind kind = act_kind_named(act.id);
  if (kind == ActKind::authored) fields.require({"description"});
  fields.check_keys();
  if (act.id.empty()) return;
  const auto error = [&](std::string_view key, std::string message, std::string hint) {
    reader.problems.error(fields.get(key), "bad_act", std::move(message), std::move(hint));
  };
  if (!conditions::is_name(act.id) || equals_ignoring_case(act.id, "none"))
    error("id", fmt::format("{} cannot be an act's id", in_quotes(act.id)),
          R"(use letters, digits and underscores, and not "none")");
  if (act.when && never_holds(*act.when))
    error("when", "this never holds, so the act could never run", "change it, or remove the act");
  if (std::ranges::count(act.effects, conditions::Effect::Kind::act, &conditions::Effect::kind) > 0)
    error("do", "an act cannot start another", "list that one among the NPC's acts");
  for (const std::string_view key : {"do", "args"}) {
    if (kind != ActKind::authored && fields.get(key).exists())
      error(key, fmt::format(R"(a built-in act takes no "{}", which would never run)", key),
            "give the act an id of its own");
  }
  if (std::ranges::count(seen, act.id) > 0) return reader.report_repeated(fields.get("id"), "act");
  seen.push_back(act.id);
  (kind == ActKind::authored ? reader.town.acts.emplace_back() : reader.town.acts[index(kind)]) = std::move(act);
}

void read_act_list(WorldReader& reader, const Json& ids, const Npc& npc, Mind& mind) {
  const std::vector<Act>& acts = reader.town.acts;
  for (const Json& json : ids) {
    const std::string id = reader.problems.text(json, "acts", kMaxNameCharacters).value_or("");
    const auto position = static_cast<std::size_t>(std::ranges::find(acts, id, &Act::id) - acts.begin());
    const ActKind kind = act_kind_named(id);
    if (position == acts.size()) {
      std::vector<std::string_view> known(acts.size());
      std::ranges::transform(acts, known.begin(), &Act::id);
      reader.problems.error(json, "unknown_id", fmt::format("no act has the id {}", in_quotes(id)),
                            did_you_mean(id, known, R"(add it to the world's "acts")"));
    } else if (kind != ActKind::authored && (npc.is_placed() || (npc.stationary && kind != ActKind::meet))) {
      reader.problems.error(json, "bad_act",
                            fmt::format("this NPC keeps to its place, so {} could never run", in_quotes(id)),
                            "remove it");
    } else if (kind != ActKind::stop && std::ranges::count(mind.acts, position) == 0) {
      mind.acts.push_back(position);
    }
  }
}

void read_secrets(WorldReader& reader, const Json& secrets, Mind& mind) {
  for (const Json& json : secrets) {
    JsonFields fields(json, "a secret", reader.problems);
    fields.require({"text"});
    std::string text = one_line(fields.text("text", kMaxLineCharacters).value_or(""));
    if (auto when = reader.statements.when(fields)) mind.secrets.push_back({std::move(text), std::move(*when)});
    fields.check_keys();
  }
}

// Only a hint for the author: nothing else goes by these words.
void warn_of_a_secret(WorldReader& reader, const Json& at, std::string_view personality) {
  constexpr std::array kSigns{"secret ", "secret:", "secret.",      "secret,",     "secretly",
                              "secreto", "秘密",    "no one knows", "nobody knows"};
  const std::string text = ascii_lower(personality);
  if (std::ranges::none_of(kSigns, [&](std::string_view sign) { return text.find(sign) != std::string::npos; })) return;
  reader.problems.warning(
      at, "secret", "a personality goes into prompts whose replies everyone hears, and this one seems to hold a secret",
      R"(move that to "secrets", with a "when")");
}

void read_relation(WorldReader& reader, const Json& json, Mind& mind) {
  JsonFields fields(json, "a relation", reader.problems);
  fields.require({"npcId"});
  const auto to = reader.npc(fields.get("npcId"));
  Relation relation{
      to.value_or(NpcId{}), one_line(fields.text("kind", kMaxNameCharacters).value_or("")),
      static_cast<int>(fields.integer("liking", -conditions::kMaxLiking, conditions::kMaxLiking).value_or(0)),
      one_line(fields.text("text", kMaxLineCharacters).value_or(""))};
  fields.check_keys();
  if (!to || index(*to) >= reader.town.npcs.size()) return;
  if (&reader.town.npc(*to).mind() == &mind || std::ranges::count(mind.relations, *to, &Relation::to) > 0) {
    return reader.problems.error(fields.get("npcId"), "repeated_id",
                                 "an NPC has one relation to each other NPC, and none to itself", "remove this one");
  }
  mind.relations.push_back(std::move(relation));
}

void read_lore(WorldReader& reader, const Json& json, IdIndex<std::size_t>& ids) {
  Town& town = reader.town;
  JsonFields fields(json, "a piece of lore", reader.problems);
  fields.require({"text"});
  if (const std::string id = reader.id(fields); !id.empty() && !ids.add(id, town.lore.size()))
    reader.report_repeated(fields.get("id"), "piece of lore");
  Lore lore{one_line(fields.text("text", kMaxProseCharacters).value_or(""))};
  for (const std::string& keyword : fields.texts("keywords", kMaxListItems, kMaxNameCharacters)) {
    town.lore_keywords.add(keyword, static_cast<std::uint32_t>(town.lore.size()));
    lore.has_keywords = true;
  }
  if (const Json knowers = fields.array("knownBy", kMaxNpcs); knowers.exists()) {
    std::vector<NpcId>& known_by = lore.known_by.emplace();
    for (const Json& id : knowers) {
      if (const auto npc = reader.npc(id)) known_by.push_back(*npc);
    }
    std::ranges::sort(known_by);
  }
  fields.check_keys();
  town.lore.push_back(std::move(lore));
}

}  // namespace

void read_acts_and_flags(WorldReader& reader, JsonFields& world) {
  read_flags(reader, world);
  for (const std::string_view id : kBuiltInActs) reader.town.acts.push_back({std::string(id)});
  std::vector<std::string> seen;
  for (const Json& act : world.array("acts", kMaxDeclared)) read_act(reader, act, seen);
}

void read_mind(WorldReader& reader, JsonFields& fields, Npc& npc) {
  warn_of_a_secret(reader, fields.get("personality"), npc.personality.view());
  Mind mind{one_line(fields.text("shortName", kMaxNameCharacters).value_or(""))};
  read_secrets(reader, fields.array("secrets", kMaxSecrets), mind);
  read_act_list(reader, fields.array("acts", kMaxActsOfAnNpc), npc, mind);
  const Json relations = fields.array("relations", kMaxRelations);
  if (mind.short_name.empty() && mind.secrets.empty() && mind.acts.empty() && relations.size() == 0) return;
  npc.given_mind = reader.unread_relations.emplace_back(std::make_shared<Mind>(std::move(mind)), relations).first;
}

void read_relations(WorldReader& reader) {
  for (const auto& [mind, relations] : reader.unread_relations) {
    for (const Json& relation : relations) read_relation(reader, relation, *mind);
  }
}

void read_relations_and_lore(WorldReader& reader, const Json& lore) {
  read_relations(reader);
  reader.town.lore_keywords = language::Phrases(reader.town.language);
  IdIndex<std::size_t> ids;
  for (const Json& json : lore) read_lore(reader, json, ids);
}

}  // namespace world_npc::config
