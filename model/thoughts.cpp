#include "model/thoughts.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "model/marker.h"

namespace world_npc::model {
namespace {

using Kind = Marker::Kind;

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kBlanks = " \t\r\n";

// Harmony, the format of gpt-oss: <|start|>ROLE<|channel|>NAME<|message|>TEXT<|end|>
constexpr std::string_view kMessageStart = "<|message|>";
constexpr std::string_view kMessageEnd = "<|end|>";
constexpr std::string_view kFinalChannel = "<|channel|>final";
constexpr std::string_view kEndOfAnalysis = "<|end|><|start|>assistant<|channel|>final";

// The length of the JSON object, or array of objects, at the start of `text`, up to a marker outside its strings.
std::size_t json_length(std::string_view text) {
  if (text.front() != '{' && text.front() != '[') return 0;
  const std::size_t inside = text.find_first_not_of(kBlanks, 1);
  if (inside == kNowhere || text[inside] != (text.front() == '{' ? '"' : '{')) return 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      at += c == '\\' ? 1 : 0;
    } else if (read_marker(text.substr(at)).kind != Kind::none) {
      return at;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return text.size();
}

class Sieve {
 public:
  Sieve(std::string_view content, bool more_to_come) : rest_(content), more_to_come_(more_to_come) {}

  VisibleText speech() && {
    while (!rest_.empty()) step();
    speech_.doubtful = doubt_.has_value();
    if (more_to_come_ && doubt_) speech_.text.resize(doubt_->at);
    speech_.text = std::string(trim(speech_.text));
    return std::move(speech_);
  }

 private:
  // Where a thought began, if it turns out to be one.
  struct Doubt {
    std::size_t at = 0;
    std::string_view topic;
  };

  void step() {
    const Marker marker = read_marker(rest_);
    switch (marker.kind) {
      case Kind::none: return keep_text();
      case Kind::unfinished: return more_to_come_ ? stop() : keep_text();
      case Kind::opens_thought: return skip_thought(marker);
      case Kind::may_open_thought:
        if (!doubt_) doubt_ = {speech_.text.size(), marker.topic};
        return keep(marker.length);
      case Kind::closes_thought: return take_back(marker);
      case Kind::channel: return rest_.starts_with(kFinalChannel) ? skip_header() : skip_thought(marker);
      case Kind::wrapper: return rest_.remove_prefix(marker.length);
      case Kind::opens_turn: return spoken_ ? stop() : skip_role(marker);
      case Kind::ends_text:
        if (speech_.closed_thought || answering_ || !rest_.starts_with(kEndOfAnalysis)) return stop();
        return take_back(marker);
    }
  }

  void stop() { speech_.tail_bytes = std::exchange(rest_, {}).size(); }

  void keep(std::size_t length) {
    const std::string_view kept = rest_.substr(0, length);
    spoken_ = spoken_ || kept.find_first_not_of(kBlanks) != kNowhere;
    speech_.text += kept;
    rest_.remove_prefix(kept.size());
  }

  void keep_text() {
    if (spoken_) return keep(1);
    if (rest_.starts_with("```")) {
      const std::size_t fence = std::min(rest_.find_first_not_of("`jsonJSON"), rest_.size());
      speech_.text += rest_.substr(0, fence);
      return rest_.remove_prefix(fence);
    }
    const std::size_t json = json_length(rest_);
    speech_.begins_with_json = json > 0;
    keep(std::max<std::size_t>(json, 1));
  }

  void skip_thought(const Marker& opener) {
    const bool barred = rest_.starts_with("<|");
    for (rest_.remove_prefix(opener.length); !rest_.empty(); rest_.remove_prefix(1)) {
      const Marker marker = read_marker(rest_);
      const bool closes = (marker.kind == Kind::closes_thought && marker.topic == opener.topic) ||
                          (barred && rest_.starts_with(kMessageEnd));
      if (!closes && !rest_.starts_with(kFinalChannel)) continue;
      if (closes) rest_.remove_prefix(marker.length);
      speech_.closed_thought = true;
      return;
    }
    speech_.unclosed_thought = true;
  }

  // What was taken for speech has turned out to be a thought.
  void take_back(const Marker& closer) {
    const bool opened = doubt_ && doubt_->topic == closer.topic;
    speech_.text.resize(opened ? doubt_->at : 0);
    speech_.unopened_thought = speech_.unopened_thought || (!opened && spoken_ && !speech_.closed_thought);
    speech_.closed_thought = true;
    spoken_ = speech_.text.find_first_not_of(kBlanks) != kNowhere;
    speech_.begins_with_json = speech_.begins_with_json && spoken_;
    doubt_.reset();
    rest_.remove_prefix(closer.length);
  }

  void skip_header() {
    const std::size_t end = rest_.find(kMessageStart);
    if (spoken_ || end == kNowhere) return stop();
    answering_ = true;
    rest_.remove_prefix(end + kMessageStart.size());
  }

  // The model may write the heading of its own turn. Anybody else's turn ends the text.
  void skip_role(const Marker& marker) {
    rest_.remove_prefix(marker.length);
    const std::size_t end = rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    if (end == kNowhere && more_to_come_) return stop();
    if (end != kNowhere && rest_[end] != '\n' && rest_[end] != '<') return;
    const std::string_view role = rest_.substr(0, end);
    if (role == "user" || role == "system" || role == "developer" || role == "tool") return stop();
    if (role == "assistant" || role == "model") rest_.remove_prefix(role.size());
  }

  std::string_view rest_;
  bool more_to_come_;
  VisibleText speech_;
  bool spoken_ = false;     // Whether the text holds more than blanks and a fence.
  bool answering_ = false;  // The final channel has begun.
  std::optional<Doubt> doubt_;
};

}  // namespace

VisibleText without_thoughts(std::string_view content, bool more_to_come) {
  return Sieve(content, more_to_come).speech();
}

}  // namespace world_npc::model
