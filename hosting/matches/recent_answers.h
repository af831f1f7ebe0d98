#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/json_writer.h"

namespace world_npc::matches {

// A match's latest answers, by `requestId`.
class RecentAnswers {
 public:
  static constexpr std::size_t kMaxAnswers = 256;
  static constexpr std::size_t kMaxBytes = 128 << 10;  // The latest is kept whatever its size.

  [[nodiscard]] const std::string* find(std::string_view request_id) const {
    const std::size_t hash = std::hash<std::string_view>{}(request_id);
    std::size_t position = 0;
    for (const std::size_t kept : hashes_) {
      if (kept == hash && entries_[position].request_id == request_id) return &entries_[position].answer;
      ++position;
    }
    return nullptr;
  }

  void add(std::string request_id, std::string answer) {
    hashes_.push_back(std::hash<std::string_view>{}(request_id));
    bytes_ += answer.size();
    entries_.push_back({std::move(request_id), std::move(answer)});
    while (entries_.size() > kMaxAnswers || (bytes_ > kMaxBytes && entries_.size() > 1)) {
      bytes_ -= entries_.front().answer.size();
      entries_.pop_front();
      hashes_.pop_front();
    }
  }

  void write_latest(JsonWriter& out, std::size_t count) const {
    out.begin_object();
    for (std::size_t at = entries_.size() - std::min(count, entries_.size()); at < entries_.size(); ++at) {
      out.field(entries_[at].request_id, entries_[at].answer);
    }
    out.end_object();
  }

  void restore(const Json& written) {
    for (const Json& answer : written) add(std::string(answer.key()), answer.string());
  }

 private:
  struct Entry {
    std::string request_id;
    std::string answer;
  };

  // Apart from the entries, so that the search which every tick makes reads little memory.
  std::deque<std::size_t> hashes_;
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace world_npc::matches
