#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace world_npc {

struct ModelCall {
  // The texts of all its messages, a line apart.
  [[nodiscard]] std::string prompt() const;

  std::size_t index = 0;  // From 0, in order of arrival.
  std::string target;     // The path and query.
  std::string purpose;
  std::map<std::string, std::string> headers;  // By lower-case name.
  Json body;
};

struct ModelAnswer {
  // A chat completion that reports 100 tokens in and 20 out.
  [[nodiscard]] static ModelAnswer completion(std::string_view content, std::string_view finish_reason = "stop");
  // One piece for each delta, and a last one with the finish, the same usage and [DONE].
  [[nodiscard]] static ModelAnswer stream(const std::vector<std::string>& deltas);
  // One event of a stream.
  [[nodiscard]] static std::string delta(std::string_view content);
  [[nodiscard]] static ModelAnswer error(int status, std::string_view message, std::string_view code = "");
  [[nodiscard]] static ModelAnswer raw(int status, std::string body);

  // The same answer, hanging before this piece until it is released. Before piece 0, not even headers are sent.
  [[nodiscard]] ModelAnswer held(std::size_t before_piece = 0) const;
  [[nodiscard]] ModelAnswer with_header(const std::string& name, std::string value) const;

  enum class Ending { clean, dropped, repeats_last_piece };

  int status = 200;
  std::map<std::string, std::string> headers;
  std::vector<std::string> pieces;  // The body, one write each.
  std::optional<std::size_t> hold_before;
  Ending ending = Ending::clean;
};

// A scriptable OpenAI-compatible server on a free loopback port, for up to 16 calls at once. Thread-safe.
class StandInModel {
 public:
  // Called on the server's threads, one call at a time.
  using Handler = std::function<ModelAnswer(const ModelCall&)>;

  explicit StandInModel(Handler handler);
  ~StandInModel();

  [[nodiscard]] std::string url() const;  // Ends in /v1.
  void set_handler(Handler handler);

  [[nodiscard]] std::vector<ModelCall> calls() const;
  // Waits until this many have arrived in all. False after 20 seconds.
  [[nodiscard]] bool wait_for_calls(std::size_t count) const;
  // A held call counts until it is released, even if its client has left.
  [[nodiscard]] int peak_concurrency() const;

  // Lets go of one call, or of all that have arrived so far.
  void release(std::size_t index);
  void release();

  // Drops held calls and refuses connections, until `restart` listens on the same port.
  void stop();
  void restart();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace world_npc
