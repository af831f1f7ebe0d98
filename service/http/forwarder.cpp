#include "service/http/forwarder.h"

#include <curl/curl.h>

#include <utility>

#include <fmt/format.h>

#include "hosting/host.h"
#include "service/api/owner.h"
#include "service/http/admission.h"

namespace world_npc::http {
namespace {

// A frozen node holds each call until its lease ends, and must leave room for the other worlds'.
constexpr std::size_t kMostForOneNode = Admission::kMaxCalls / 2;
constexpr std::size_t kMostIdleLinks = 64;
constexpr long kConnectionsOfALink = 16;  // One to each node that it has reached.
constexpr long kConnectTimeoutMs = 1000;
constexpr int kPollMs = 200;

}  // namespace

// One request. It moves only while its thread calls advance(), so a slow caller holds the owner back.
class Forwarder::Transfer {
 public:
  Transfer(Forwarder& forwarder, hosting::Node node, const Request& request, const std::string& body, int hops)
      : forwarder_(forwarder), node_(std::move(node)), may_repeat_(request.method == "GET") {
    add_header(fmt::format("{}: {}", api::kHopsHeader, hops + 1));
    add_header("Expect:");
    for (const char* name : {"Authorization", "Accept", "Last-Event-ID", "x-world-npc-test-token"}) {
      if (const std::string value = request.header(name); !value.empty())
        add_header(fmt::format("{}: {}", name, value));
    }
    curl_easy_setopt(easy_, CURLOPT_URL, node_.url.c_str());
    curl_easy_setopt(easy_, CURLOPT_REQUEST_TARGET, std::string(request.target).c_str());
    curl_easy_setopt(easy_, CURLOPT_CUSTOMREQUEST,
                     std::string(request.method == "HEAD" ? "GET" : request.method).c_str());
    if (!body.empty()) {
      curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
      curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, body.data());
    }
    curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers_);
    curl_easy_setopt(easy_, CURLOPT_PROXY, "");
    curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy_, CURLOPT_CONNECTTIMEOUT_MS, kConnectTimeoutMs);
    curl_easy_setopt(easy_, CURLOPT_PREREQFUNCTION, before_sending);
    curl_easy_setopt(easy_, CURLOPT_PREREQDATA, this);
    curl_easy_setopt(easy_, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy_, CURLOPT_HEADERDATA, this);
    curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy_, CURLOPT_WRITEDATA, this);
    curl_multi_add_handle(link_.get(), easy_);
  }

  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  ~Transfer() {
    curl_multi_remove_handle(link_.get(), easy_);
    curl_easy_cleanup(easy_);
    curl_slist_free_all(headers_);
    forwarder_.give_back(node_, std::move(link_));
  }

  // False once it has ended, well or not.
  bool advance() {
    if (has_ended_) return false;
    if (std::exchange(has_begun_, true)) curl_multi_poll(link_.get(), nullptr, 0, kPollMs, nullptr);
    int count = 0;
    curl_multi_perform(link_.get(), &count);
    const CURLMsg* end = curl_multi_info_read(link_.get(), &count);
    is_whole = end != nullptr && end->data.result == CURLE_OK;
    // A write is seen through, since its caller could not tell what became of it.
    const bool is_dropped = forwarder_.host_.is_stopping() && may_repeat_;
    has_ended_ = end != nullptr || is_dropped || forwarder_.host_.fleet()->has_gone(node_, began_ms_);
    return !has_ended_;
  }

  [[nodiscard]] bool is_a_stream() const { return has_head_ && content_type() == wire::kEventStream; }

  [[nodiscard]] wire::Reply take_reply() {
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(easy_, CURLINFO_RETRY_AFTER, &retry_after);
    wire::Reply reply{static_cast<int>(status), std::move(received)};
    if (content_type() == wire::kMetricsText) reply.content_type = wire::kMetricsText;
    if (status == 429 || status == 503) reply.refusal = Refusal{.retry_after_ms = retry_after * 1000};
    return reply;
  }

  // Whole events only, so that a stream that breaks off does not end in half of one.
  void pass_on_stream(const wire::Send& send) {
    for (bool goes_on = true;; goes_on = advance()) {
      const std::size_t last = received.rfind("\n\n");
      const std::size_t size = last == std::string::npos ? 0 : last + 2;
      if (!send(std::string_view(received).substr(0, size)) || !goes_on) return;
      received.erase(0, size);
    }
  }

  std::string received;
  bool was_sent = false;
  bool is_whole = false;

 private:
  void add_header(const std::string& line) { headers_ = curl_slist_append(headers_, line.c_str()); }

  [[nodiscard]] std::string_view content_type() const {
    const char* type = nullptr;
    curl_easy_getinfo(easy_, CURLINFO_CONTENT_TYPE, &type);
    return type != nullptr ? type : "";
  }

  // If a reused connection dies unanswered, libcurl would send a write again by itself.
  static int before_sending(void* self, char* /*address*/, char* /*own address*/, int /*port*/, int /*own port*/) {
    auto& transfer = *static_cast<Transfer*>(self);
    return std::exchange(transfer.was_sent, true) && !transfer.may_repeat_ ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
  }

  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    static_cast<Transfer*>(self)->has_head_ = std::string_view(bytes, size) == "\r\n";
    return size;
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    static_cast<Transfer*>(self)->received.append(bytes, size);
    return size;
  }

  Forwarder& forwarder_;
  hosting::Node node_;
  bool may_repeat_;
  std::int64_t began_ms_ = forwarder_.host_.clock().steady_ms();
  Link link_ = forwarder_.take_link(node_);
  CURL* easy_ = curl_easy_init();
  curl_slist* headers_ = nullptr;
  bool has_begun_ = false;
  bool has_head_ = false;
  bool has_ended_ = false;
};

Forwarder::Forwarder(hosting::Host& host) : host_(host) { curl_global_init(CURL_GLOBAL_DEFAULT); }

Forwarder::~Forwarder() {
  idle_.clear();
  curl_global_cleanup();
}

Forwarder::Link Forwarder::take_link(const hosting::Node& node) {
  const std::scoped_lock lock(mutex_);
  ++open_to_[node.id];
  if (idle_.empty()) {
    Link link(curl_multi_init(), [](void* multi) { curl_multi_cleanup(multi); });
    curl_multi_setopt(link.get(), CURLMOPT_MAXCONNECTS, kConnectionsOfALink);
    return link;
  }
  Link link = std::move(idle_.back());
  idle_.pop_back();
  return link;
}

void Forwarder::give_back(const hosting::Node& node, Link link) {
  const std::scoped_lock lock(mutex_);
  if (--open_to_[node.id] == 0) open_to_.erase(node.id);
  if (idle_.size() < kMostIdleLinks) idle_.push_back(std::move(link));
}

std::optional<wire::Reply> Forwarder::forward(const hosting::Node& node, const Request& request,
                                              const std::string& body, int hops) {
  if (const std::scoped_lock lock(mutex_); open_to_.contains(node.id) && open_to_[node.id] >= kMostForOneNode)
    return wire::Reply::refused(refused::kOverloaded, "too many calls and streams are open to the world's node");
  const auto transfer = std::make_shared<Transfer>(*this, node, request, body, hops);
  while (transfer->advance() && !transfer->is_a_stream()) continue;
  if (transfer->is_a_stream()) {
    return wire::Reply{.content_type = wire::kEventStream,
                       .stream = [transfer](const wire::Send& send) { transfer->pass_on_stream(send); }};
  }
  if (!transfer->is_whole) {
    if (host_.is_stopping() && request.method == "GET") return wire::Reply::refused(hosting::changing_hands());
    host_.fleet()->doubt(node, true);
    if (!transfer->was_sent || request.method == "GET") return std::nullopt;
    return wire::Reply::refused(refused::kOverloaded,
                                "the world's node did not answer, so this may or may not have been stored: send it "
                                "again with the same requestId");
  }
  wire::Reply reply = transfer->take_reply();
  if (reply.status == 503) host_.fleet()->doubt(node, false);
  return reply;
}

}  // namespace world_npc::http
