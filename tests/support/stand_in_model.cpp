#include "tests/support/stand_in_model.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>

#include "base/json_writer.h"
#include "base/text.h"

namespace world_npc {
namespace {

constexpr std::string_view kUsage = R"("usage":{"prompt_tokens":100,"completion_tokens":20})";
constexpr std::size_t kThreads = 16;

std::string json_text(std::string_view text) { return JsonWriter().value(text).take(); }

class Listener : public httplib::Server {
 public:
  // The library's backlog of 5 would make a burst of connections wait a second.
  void widen_backlog() { ::listen(svr_sock_, SOMAXCONN); }
};

ModelCall read_call(const httplib::Request& request) {
  ModelCall call{.target = request.target,
                 .purpose = request.get_header_value("X-World-Npc-Purpose"),
                 .body = Json::parse(request.body).value_or(Json())};
  for (const auto& [name, value] : request.headers) call.headers[ascii_lower(name)] = value;
  return call;
}

}  // namespace

std::string ModelCall::prompt() const {
  std::string text;
  for (const Json& message : body["messages"]) text.append(message["content"].text()).push_back('\n');
  return text;
}

ModelAnswer ModelAnswer::completion(std::string_view content, std::string_view finish_reason) {
  return raw(200, fmt::format(R"({{"choices":[{{"message":{{"content":{}}},"finish_reason":{}}}],{}}})",
                              json_text(content), json_text(finish_reason), kUsage));
}

ModelAnswer ModelAnswer::stream(const std::vector<std::string>& deltas) {
  ModelAnswer answer;
  for (const std::string& content : deltas) answer.pieces.push_back(delta(content));
  answer.pieces.push_back(fmt::format(
      "data: {{\"choices\":[{{\"delta\":{{}},\"finish_reason\":\"stop\"}}],{}}}\n\ndata: [DONE]\n\n", kUsage));
  return answer;
}

std::string ModelAnswer::delta(std::string_view content) {
  return R"(data: {"choices":[{"delta":{"content":)" + json_text(content) + "}}]}\n\n";
}

ModelAnswer ModelAnswer::error(int status, std::string_view message, std::string_view code) {
  return raw(status, fmt::format(R"({{"error":{{"message":{},"code":{}}}}})", json_text(message), json_text(code)));
}

ModelAnswer ModelAnswer::raw(int status, std::string body) { return {.status = status, .pieces = {std::move(body)}}; }

ModelAnswer ModelAnswer::held(std::size_t before_piece) const {
  ModelAnswer answer = *this;
  answer.hold_before = before_piece;
  return answer;
}

ModelAnswer ModelAnswer::with_header(const std::string& name, std::string value) const {
  ModelAnswer answer = *this;
  answer.headers[name] = std::move(value);
  return answer;
}

struct StandInModel::State {
  void serve(const httplib::Request& request, httplib::Response& response) {
    ModelCall call = read_call(request);
    const ModelAnswer answer = record(call);
    const bool abandoned = answer.hold_before == 0 && !wait_for_release(call.index);
    response.status = answer.status;
    for (const auto& [name, value] : answer.headers) response.set_header(name, value);
    const bool is_stream = !answer.pieces.empty() && answer.pieces.front().starts_with("data:");
    response.set_chunked_content_provider(
        is_stream ? "text/event-stream" : "application/json",
        [this, answer, abandoned, index = call.index](std::size_t, httplib::DataSink& sink) {
          return !abandoned && write(answer, index, sink);
        },
        [this, index = call.index](bool) { close(index); });
  }

  ModelAnswer record(ModelCall& call) {
    const std::scoped_lock one_at_a_time(handler_mutex);
    {
      const std::scoped_lock lock(mutex);
      call.index = calls.size();
      calls.push_back(call);
      open.insert(call.index);
      peak = std::max(peak, static_cast<int>(open.size()));
    }
    ModelAnswer answer = handler(call);
    const std::scoped_lock lock(mutex);
    ++handled;
    changed.notify_all();
    return answer;
  }

  bool write(const ModelAnswer& answer, std::size_t index, httplib::DataSink& sink) {
    const auto put = [&](const std::string& piece) { return piece.empty() || sink.write(piece.data(), piece.size()); };
    for (std::size_t at = 0; at < answer.pieces.size(); ++at) {
      if (answer.hold_before == at && !wait_for_release(index)) return false;
      // The client may send its next call as soon as it has this piece.
      if (at + 1 == answer.pieces.size()) close(index);
      if (!put(answer.pieces[at])) return false;
    }
    while (answer.ending == ModelAnswer::Ending::repeats_last_piece && !is_stopped()) {
      if (!put(answer.pieces.back())) return false;
    }
    if (answer.ending != ModelAnswer::Ending::clean) return false;
    sink.done();
    return true;
  }

  bool wait_for_release(std::size_t index) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return stopped || released.contains(index); });
    return released.contains(index);
  }

  void close(std::size_t index) {
    const std::scoped_lock lock(mutex);
    open.erase(index);
  }

  bool is_stopped() {
    const std::scoped_lock lock(mutex);
    return stopped;
  }

  std::mutex handler_mutex;
  Handler handler;

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<ModelCall> calls;
  std::size_t handled = 0;
  std::set<std::size_t> open;
  std::set<std::size_t> released;
  int peak = 0;
  bool stopped = true;

  int port = 0;
  std::unique_ptr<Listener> server;
  std::thread thread;
};

StandInModel::StandInModel(Handler handler) : state_(std::make_unique<State>()) {
  state_->handler = std::move(handler);
  restart();
}

StandInModel::~StandInModel() { stop(); }

std::string StandInModel::url() const { return fmt::format("http://127.0.0.1:{}/v1", state_->port); }

void StandInModel::set_handler(Handler handler) {
  const std::scoped_lock lock(state_->handler_mutex);
  state_->handler = std::move(handler);
}

std::vector<ModelCall> StandInModel::calls() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->calls;
}

bool StandInModel::wait_for_calls(std::size_t count) const {
  std::unique_lock lock(state_->mutex);
  return state_->changed.wait_for(lock, std::chrono::seconds(20), [&] { return state_->handled >= count; });
}

int StandInModel::peak_concurrency() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->peak;
}

void StandInModel::release(std::size_t index) {
  const std::scoped_lock lock(state_->mutex);
  state_->released.insert(index);
  state_->changed.notify_all();
}

void StandInModel::release() {
  const std::scoped_lock lock(state_->mutex);
  state_->released.insert(state_->open.begin(), state_->open.end());
  state_->changed.notify_all();
}

void StandInModel::stop() {
  {
    const std::scoped_lock lock(state_->mutex);
    if (std::exchange(state_->stopped, true)) return;
    state_->changed.notify_all();
  }
  state_->server->stop();
  state_->thread.join();
}

void StandInModel::restart() {
  stop();
  State& state = *state_;
  state.server = std::make_unique<Listener>();
  Listener& server = *state.server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_keep_alive_max_count(1);  // An idle connection would hold up `stop`.
  server.set_tcp_nodelay(true);
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.Post(".*", [&state](const httplib::Request& in, httplib::Response& out) { state.serve(in, out); });
  const bool bound = state.port == 0 ? (state.port = server.bind_to_any_port("127.0.0.1")) > 0
                                     : server.bind_to_port("127.0.0.1", state.port);
  if (!bound) throw std::runtime_error("the stand-in model server could not listen");
  server.widen_backlog();
  {
    const std::scoped_lock lock(state.mutex);
    state.stopped = false;
  }
  state.thread = std::thread([&server] { server.listen_after_bind(); });
  while (!server.is_running()) std::this_thread::yield();
}

}  // namespace world_npc
