#include "config/world_file.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "config/dream_world.h"
#include "config/npc_edits.h"
#include "config/world_reader.h"
#include "config/world_source.h"

namespace world_npc::config {
namespace {

constexpr std::size_t kMaxLore = 10'000;
constexpr std::size_t kMaxSmallTalk = 1024;
constexpr std::size_t kMaxEmotions = 32;
constexpr std::size_t kMaxEmotionCharacters = 32;

// The id names the default state file.
void read_id(WorldReader& reader, JsonFields& fields) {
  const std::string& id = reader.town.id = reader.id(fields);
  if (id.starts_with('.') || id.find_first_of("/\\") != std::string::npos) {
    reader.problems.error(fields.get("id"), "bad_id", "the world's id may not start with a dot or hold a slash",
                          "use letters, digits and dashes");
  }
}

void read_language(WorldReader& reader, JsonFields& fields) {
  Town& town = reader.town;
  if (const auto tag = fields.text("language", Language::kMaxTagCharacters); tag && !tag->empty())
    town.language = Language(one_line(*tag));
  town.topics = Topics(town.language);
  const Json strings = fields.get("strings");
  if (const auto* built_in = language::Strings::built_in(town.language)) {
    town.strings = *built_in;
  } else if (!strings.exists()) {
    reader.problems.warning(
        fields.get("language"), "language",
        fmt::format("there are no built-in titles or stock lines in {}", in_quotes(town.language.tag())),
        R"(a model will use it; translate the rest under "strings")");
  }
  if (strings.exists()) town.strings.read(strings, reader.problems);
}

void read_emotions(WorldReader& reader, JsonFields& fields) {
  if (!fields.get("emotions").exists()) return;
  auto& emotions = reader.town.emotions = {};
  for (const std::string& text : fields.texts("emotions", kMaxEmotions, kMaxEmotionCharacters)) {
    if (std::ranges::count(emotions, one_line(text)) == 0) emotions.push_back(one_line(text));
  }
}

void read_zone(WorldReader& reader, JsonFields& fields) {
  const std::string name = fields.text("timezone", kMaxNameCharacters).value_or("UTC");
  if (const auto zone = TimeZone::find(name)) {
    reader.town.zone = *zone;
    return;
  }
  reader.problems.error(fields.get("timezone"), "unknown_zone",
                        fmt::format("no time zone is named {}", in_quotes(name)),
                        did_you_mean(name, TimeZone::known_names(), R"(write an IANA name, such as "Europe/Lisbon")"));
}

void read_clock(WorldReader& reader, const Json& json) {
  if (!json.exists()) return;
  JsonFields fields(json, "the clock", reader.problems);
  fields.require({"dayLengthMinutes"});
  ClockSetup& clock = reader.town.clock.emplace();
  clock.day_length_minutes = fields.number("dayLengthMinutes", 0.1, 10 * kMinutesPerDay).value_or(kMinutesPerDay);
  if (const Json start = fields.get("start"); start.exists()) {
    const auto moment = reader.town.zone.parse(start.as_written());
    if (moment) clock.start = moment->reading;
    if (!moment) reader.problems.error(start, "bad_time", moment.error(), "give a date as well as a time");
  }
  fields.check_keys();
}

bool has_known_format(WorldReader& reader, JsonFields& fields) {
  fields.require({"format"});
  const auto format = fields.integer("format", 1, INT32_MAX);
  if (format <= kWorldFormat) return true;
  reader.problems.error(
      fields.get("format"), "newer_format",
      fmt::format("this is a format {} world, and this program reads format {}", *format, kWorldFormat),
      "use a newer world-npc");
  return false;
}

void read_world(WorldReader& reader, const Json& root) {
  Town& town = reader.town;
  JsonFields fields(root, "the world", reader.problems);
  if (!root.is_object() || !has_known_format(reader, fields)) return;
  fields.require({"maps", "locations", "npcs"});
  (void)fields.get("$schema");  // For editors.
  read_id(reader, fields);
  town.name = reader.name(fields);
  if (town.name.empty()) town.name = town.id;
  read_language(reader, fields);
  read_zone(reader, fields);
  read_clock(reader, fields.get("clock"));
  town.interact_radius = fields.number("interactRadius", 0, kMaxCoordinate).value_or(town.interact_radius);
  constexpr std::array<std::string_view, 2> kSpeech{"public", "private"};
  town.private_speech = fields.word<bool>("speech", kSpeech).value_or(false);
  town.setting = fields.text("setting", kMaxProseCharacters).value_or("");
  town.tone = fields.text("tone", kMaxLineCharacters).value_or("");
  read_emotions(reader, fields);

  const Json maps = fields.array("maps", kMaxMaps);
  read_maps(reader, maps, fields.array("portals", kMaxPortals));
  read_locations(reader, fields.array("locations", kMaxLocations));
  read_topics(reader, fields.array("topics", kMaxLocations));
  JsonFields calendar(fields.get("calendar"), "the calendar", reader.problems);
  read_seasons(reader, calendar);
  read_acts_and_flags(reader, fields);
  read_npcs(reader, fields.array("npcs", kMaxNpcs));
  check_clearance(reader, maps);
  read_placements(reader, maps);
  add_members(town);
  read_relations_and_lore(reader, fields.array("lore", kMaxLore));
  town.lines = read_stock_lines(reader, fields.get("lines"));
  read_small_talk(reader, fields.array("smallTalk", kMaxSmallTalk));
  read_events_and_happenings(reader, calendar, fields);
  calendar.check_keys();
  read_opening_account(reader, fields.get("account"));
  town.words = std::make_shared<const conditions::Vocabulary>(std::move(reader.words));
  fields.check_keys();
}

LoadedWorld parse_in(const WorldSource* source, std::string text, std::string_view file) {
  JsonProblems problems{std::string(file)};
  AuthoredFiles files(source, problems);
  auto town = std::make_shared<Town>();
  const auto root = Json::parse_relaxed(std::move(text));
  if (root) {
    WorldReader reader(*town, problems, files);
    read_world(reader, *root);
  } else {
    problems.add(root.error());
  }
  if (source != nullptr) town->files = source->kept_files();
  if (source != nullptr) town->origin = source->origin();
  LoadedWorld loaded{problems.error_count() == 0 ? std::move(town) : nullptr, problems.all()};
  std::ranges::stable_sort(loaded.problems, {}, [&](const Diagnostic& d) {
    return std::tuple(d.file != file, std::string_view(d.file), d.line == 0, d.line, d.column);
  });
  for (const auto& [path, scene] : files.scenes()) {
    if (source != nullptr && scene) loaded.scene_files.push_back({source->shown_path(path), scene});
  }
  return loaded;
}

LoadedWorld load_from(const WorldSource& source) {
  if (source.is_dream()) return load_dream_world(source);
  auto text = source.read(source.main_file(), kMaxWorldBytes);
  if (!text) return {nullptr, {text.error()}};
  return parse_in(&source, std::move(*text), source.shown_path(source.main_file()));
}

}  // namespace

LoadedWorld parse_world(std::string_view text, std::string_view file) {
  return parse_in(nullptr, std::string(text), file);
}

LoadedWorld load_world(std::string_view name, bool keep_files) {
  auto source = WorldSource::find(name);
  if (!source) return {nullptr, {source.error()}};
  if (keep_files) source->keep_files();
  return load_from(*source);
}

LoadedWorld load_world(WorldFiles files) {
  const std::vector<NpcEdit> edits = files.edits;
  files.edits.clear();
  WorldSource source(std::move(files));
  source.keep_files();
  LoadedWorld loaded = load_from(source);
  if (loaded.town) loaded.town = with_stored_edits(loaded.town, edits, &source).town;
  return loaded;
}

}  // namespace world_npc::config
