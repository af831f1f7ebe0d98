#include "service/cli/script.h"

#include <algorithm>
#include <utility>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/text_file.h"
#include "service/api/route.h"

namespace world_npc::cli {
namespace {

constexpr std::size_t kMaxScriptBytes = std::size_t{64} << 20;
constexpr std::array<std::string_view, 4> kMethods{"POST", "PUT", "DELETE", "PATCH"};

// Makes an array of one object a line, with every line still where it was.
std::string as_array(std::string_view text) {
  std::string joined = "[";
  bool is_first = true;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    if (trim(line).starts_with('{') && !std::exchange(is_first, false)) joined += ',';
    joined += line;
    text.remove_prefix(line.size());
  }
  return joined + "\n]";
}

ScriptStep read_step(const Json& json, const TimeZone& zone, JsonProblems& problems) {
  JsonFields fields(json, "a step", problems);
  fields.require({"path"});
  ScriptStep step{.after_ms = fields.integer("afterMs", 0, kLatestTime).value_or(0),
                  .method = std::string(kMethods[fields.word<std::size_t>("method", kMethods).value_or(0)]),
                  .target = fields.text("path", 2000).value_or(""),
                  .body = fields.get("body"),
                  .line = json.line()};
  if (const Json at = fields.get("at"); at.exists()) {
    const auto moment = zone.parse(at.as_written());
    if (moment) step.at = *moment;
    if (!moment) problems.error(at, "bad_time", moment.error());
  }
  fields.check_keys();
  if (step.target.empty()) return step;
  if (!step.target.starts_with("/world-npcs/")) step.target.insert(0, "/world-npcs");
  api::Call call;
  if (const auto route = api::find_route(step.method, step.target, call); !route) {
    problems.error(fields.get("path"), "unknown_route", route.error().message,
                   R"(check "method", which is POST by default)");
  }
  return step;
}

}  // namespace

Result<std::vector<ScriptStep>, Diagnostics> read_script(const std::string& file, const TimeZone& zone) {
  JsonProblems problems(file);
  const auto root = read_text_file(file, kMaxScriptBytes).and_then([](const std::string& text) {
    auto whole = Json::parse(text, JsonSyntax::relaxed);
    return trim(text).starts_with('[') || (whole && whole->is_array())
               ? whole
               : Json::parse(as_array(text), JsonSyntax::relaxed);
  });
  if (!root) problems.add(root.error());
  std::vector<ScriptStep> steps;
  CalendarTime latest{INT64_MIN};
  for (const Json& json : root.value_or(Json())) {
    const ScriptStep& step = steps.emplace_back(read_step(json, zone, problems));
    if (step.at && step.at->reading < std::exchange(latest, step.at->reading)) {
      problems.error(json, "out_of_order", "this step's time is before an earlier line's", "put the steps in order");
    }
  }
  // A misspelt "at" would run its step at the wrong time, so a warning is not enough.
  if (!problems.all().empty()) return fail(problems.all());
  return steps;
}

}  // namespace world_npc::cli
