#include "hosting/matches/records.h"

#include <map>

#include <fmt/format.h>

#include "base/log.h"

namespace world_npc::matches {
namespace {

constexpr int kFormat = 1;
constexpr std::size_t kAnswersWhileRunning = 8;

std::string setup_kind(Kind kind) { return kind == Kind::director ? "director_setup" : "waves_setup"; }
std::string progress_kind(Kind kind) { return kind == Kind::director ? "director_progress" : "waves_progress"; }

Result<Json> read_value(std::string_view text) {
  Json value = Json::parse(text).value_or(Json());
  if (value["format"].integer() != kFormat) return fail(std::string("this release does not know its format"));
  return value;
}

Result<StoredMatch> read_match(const Name& name, std::string_view setup_text, std::string_view progress_text) {
  const auto setup = read_value(setup_text);
  const auto progress = setup.and_then([&](const Json& /*setup*/) { return read_value(progress_text); });
  if (!progress) return fail(progress.error());
  // The setup names every rule, so a match keeps the defaults that it began with.
  auto match = name.kind == Kind::director ? make_director(*setup, {}, nullptr) : make_waves(*setup, {});
  if (!match) return fail(match.error().message);
  (*match)->restore(*progress, !(*progress)["closed"].boolean());
  (*match)->answers.restore((*progress)["answers"]);
  return StoredMatch{name, std::move(*match), (*progress)["usedAt"].integer(), setup_text.size()};
}

}  // namespace

Record setup_record(const Name& name, const Match& match) {
  JsonWriter out;
  match.write_setup(out.begin_object().field("format", kFormat));
  return {setup_kind(name.kind), name.id, out.end_object().take(), std::string(kRecordOwner)};
}

Record progress_record(const Name& name, const Match& match, std::int64_t used_utc_ms, Saving saving) {
  JsonWriter out;
  out.begin_object().field("format", kFormat).field("usedAt", used_utc_ms).field("closed", saving == Saving::closing);
  match.write_progress(out);
  if (saving != Saving::running) match.write_history(out);
  match.answers.write_latest(out.key("answers"),
                             saving == Saving::running ? kAnswersWhileRunning : RecentAnswers::kMaxAnswers);
  return {progress_kind(name.kind), name.id, out.end_object().take(), std::string(kRecordOwner)};
}

std::vector<Record> removal_records(const Name& name) {
  return {{setup_kind(name.kind), name.id}, {progress_kind(name.kind), name.id}};
}

std::vector<StoredMatch> read_matches(const std::vector<Record>& records) {
  std::map<Name, std::pair<std::string_view, std::string_view>> texts;
  for (const Record& record : records) {
    for (const Kind kind : {Kind::director, Kind::waves}) {
      if (record.kind == setup_kind(kind)) texts[{kind, record.key}].first = record.value;
      if (record.kind == progress_kind(kind)) texts[{kind, record.key}].second = record.value;
    }
  }
  std::vector<StoredMatch> matches;
  for (const auto& [name, text] : texts) {
    if (auto match = read_match(name, text.first, text.second)) {
      matches.push_back(std::move(*match));
    } else {
      log::warn(fmt::format("the stored match {} is left out: {}", in_quotes(name.id), match.error()));
    }
  }
  return matches;
}

}  // namespace world_npc::matches
