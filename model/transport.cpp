#include "model/transport.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/text.h"

namespace world_npc::model {
namespace {

// A stream spends a few hundred bytes on each token.
constexpr std::size_t kMaxBodyBytes = 8 << 20;
constexpr std::size_t kMaxContentBytes = 256 << 10;
constexpr long kConnectTimeoutMs = 10'000;
constexpr double kMaxRetryAfterMs = 86'400'000;

std::optional<double> as_duration(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number) || number < 0) return {};
  return number;
}

}  // namespace

Transport::Transport() {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  multi_ = curl_multi_init();
}

Transport::~Transport() {
  curl_multi_cleanup(multi_);
  curl_global_cleanup();
}

void Transport::poll(std::int64_t timeout_ms) {
  int count = 0;
  curl_multi_poll(multi_, nullptr, 0, static_cast<int>(timeout_ms), nullptr);
  curl_multi_perform(multi_, &count);
  while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
    char* owner = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
    Exchange& exchange = *reinterpret_cast<Exchange*>(owner);
    if (message->msg != CURLMSG_DONE || exchange.state_ != Exchange::State::open) continue;
    exchange.state_ = message->data.result == CURLE_OK ? Exchange::State::complete : Exchange::State::broken;
    // The fixed text, since the detailed one can quote the URL, and that can hold a key.
    exchange.breakage_ = curl_easy_strerror(message->data.result);
  }
}

void Transport::wake() { curl_multi_wakeup(multi_); }

Exchange::Exchange(Transport& transport, const Endpoint& endpoint, Purpose purpose, std::string body)
    : multi_(transport.multi_), easy_(curl_easy_init()), body_(std::move(body)) {
  for (const std::string& line : endpoint.headers) headers_ = curl_slist_append(headers_, line.c_str());
  headers_ = curl_slist_append(headers_, fmt::format("X-World-Npc-Purpose: {}", name(purpose)).c_str());
  curl_easy_setopt(easy_, CURLOPT_URL, endpoint.url.c_str());
  curl_easy_setopt(easy_, CURLOPT_HTTPHEADER, headers_);
  curl_easy_setopt(easy_, CURLOPT_USERAGENT, "world-npc");
  curl_easy_setopt(easy_, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(easy_, CURLOPT_POSTFIELDS, body_.data());
  curl_easy_setopt(easy_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body_.size()));
  curl_easy_setopt(easy_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy_, CURLOPT_CONNECTTIMEOUT_MS, kConnectTimeoutMs);
  // If a reused connection dies unanswered, libcurl sends the request again by itself, past the budget.
  curl_easy_setopt(easy_, CURLOPT_FRESH_CONNECT, 1L);
  curl_easy_setopt(easy_, CURLOPT_FORBID_REUSE, 1L);
  curl_easy_setopt(easy_, CURLOPT_PRIVATE, this);
  curl_easy_setopt(easy_, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(easy_, CURLOPT_HEADERDATA, this);
  curl_easy_setopt(easy_, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(easy_, CURLOPT_WRITEDATA, this);
  if (endpoint.local) curl_easy_setopt(easy_, CURLOPT_NOPROXY, "*");
#if LIBCURL_VERSION_NUM >= 0x075700
  curl_easy_setopt(easy_, CURLOPT_QUICK_EXIT, 1L);  // Or an abort would wait for a stuck name lookup.
#endif
  if (curl_multi_add_handle(multi_, easy_) != CURLM_OK) {
    state_ = State::broken;
    breakage_ = "libcurl could not start the request";
  }
}

Exchange::~Exchange() {
  curl_multi_remove_handle(multi_, easy_);
  curl_easy_cleanup(easy_);
  curl_slist_free_all(headers_);
}

bool Exchange::was_sent() const {
  // Of the body, since the request's size also counts a CONNECT that a proxy refused.
  curl_off_t bytes = 0;
  curl_easy_getinfo(easy_, CURLINFO_SIZE_UPLOAD_T, &bytes);
  return bytes > 0 || status() != 0;
}

int Exchange::status() const {
  long status = 0;
  curl_easy_getinfo(easy_, CURLINFO_RESPONSE_CODE, &status);
  return status < 200 ? 0 : static_cast<int>(status);
}

std::optional<std::int64_t> Exchange::retry_after_ms(std::int64_t utc_ms) const {
  double wait_ms = 0;
  if (const auto milliseconds = as_duration(retry_after_ms_)) {
    wait_ms = *milliseconds;
  } else if (const auto seconds = as_duration(retry_after_)) {
    wait_ms = *seconds * 1000;
  } else if (const time_t date = curl_getdate(retry_after_.c_str(), nullptr); date > 0) {
    wait_ms = static_cast<double>(date) * 1000 - static_cast<double>(utc_ms);
  } else {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(std::clamp(wait_ms, 0.0, kMaxRetryAfterMs));
}

std::size_t Exchange::on_header(char* data, std::size_t, std::size_t size, void* self) noexcept {
  auto& exchange = *static_cast<Exchange*>(self);
  const std::string_view line(data, size);
  const std::size_t colon = line.find(':');
  const std::string_view value = trim(line.substr(colon + 1));
  if (equals_ignoring_case(line.substr(0, colon), "retry-after")) exchange.retry_after_ = value;
  if (equals_ignoring_case(line.substr(0, colon), "retry-after-ms")) exchange.retry_after_ms_ = value;
  return size;
}

std::size_t Exchange::on_body(char* data, std::size_t, std::size_t size, void* self) noexcept {
  auto& exchange = *static_cast<Exchange*>(self);
  exchange.received_bytes_ += size;
  if (exchange.received_bytes_ > kMaxBodyBytes || exchange.reader_.response().content.size() > kMaxContentBytes) {
    exchange.state_ = State::oversized;
    return 0;
  }
  exchange.reader_.feed({data, size});
  return size;
}

}  // namespace world_npc::model
