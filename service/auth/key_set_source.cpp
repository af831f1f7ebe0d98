#include "service/auth/key_set_source.h"

#include <fstream>
#include <memory>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/log.h"
#include "base/random.h"
#include "base/text.h"
#include "base/text_file.h"
#include "config/settings.h"
#include "service/auth/public_keys.h"

namespace world_npc::auth {
namespace {

constexpr std::size_t kMaxBytes = 256 << 10;
constexpr long kTimeoutMs = 4000;  // Two in a row fit the time that a socket has to log in.

std::size_t append(char* data, std::size_t /*one*/, std::size_t size, void* text) {
  return static_cast<std::string*>(text)->append(data, size).size() > kMaxBytes ? 0 : size;
}

int is_stopped(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

Result<std::string> download(const std::string& url, bool is_loopback, const std::stop_token& stop) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy(curl_easy_init(), curl_easy_cleanup);
  std::string text;
  curl_easy_setopt(easy.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy.get(), CURLOPT_USERAGENT, "world-npc");
  curl_easy_setopt(easy.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy.get(), CURLOPT_TIMEOUT_MS, kTimeoutMs);
  curl_easy_setopt(easy.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(easy.get(), CURLOPT_WRITEDATA, &text);
  curl_easy_setopt(easy.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(easy.get(), CURLOPT_XFERINFOFUNCTION, is_stopped);
  curl_easy_setopt(easy.get(), CURLOPT_XFERINFODATA, &stop);
  if (is_loopback) curl_easy_setopt(easy.get(), CURLOPT_NOPROXY, "*");
#if LIBCURL_VERSION_NUM >= 0x075700
  curl_easy_setopt(easy.get(), CURLOPT_QUICK_EXIT, 1L);  // Or a stuck name lookup would outlast the timeout.
#endif
  const CURLcode result = curl_easy_perform(easy.get());
  if (text.size() > kMaxBytes) return fail(fmt::format("it is larger than {} KiB", kMaxBytes >> 10));
  if (result != CURLE_OK) return fail(curl_easy_strerror(result));
  long status = 0;
  curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) return fail(fmt::format("the server answered HTTP {}", status));
  return text;
}

// Empty if the URL is malformed.
std::string host_of(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  char* host = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK)
    curl_url_get(parsed.get(), CURLUPART_HOST, &host, 0);
  const std::unique_ptr<char, decltype(&curl_free)> owned(host, curl_free);
  return host == nullptr ? "" : host;
}

Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes = kMaxBytes) {
  return read_text_file(path, max_bytes).map_error([](const Diagnostic& fault) { return fault.message; });
}

// The copy's first line tells which URL it is of, so that a provider that has been replaced gets no say.
void keep_copy(KeySetSource& source, const std::string& url, const std::filesystem::path& file) {
  const std::string mark = fmt::format("{:016x}\n", stable_hash(url));
  source.save_copy = [=](const std::string& text) {
    const std::string draft = file.string() + ".new";
    std::error_code error = std::make_error_code(std::errc::io_error);
    if (std::ofstream(draft, std::ios::binary) << mark << text << std::flush)
      std::filesystem::rename(draft, file, error);
    if (!error) return;
    log::warn(fmt::format("cannot keep a copy of the key set in {}: {}", file.string(), error.message()));
    std::filesystem::remove(file, error);  // It may hold a key that has since been withdrawn.
  };
  source.read_copy = [=] {
    const std::string text = read_file(file, mark.size() + kMaxBytes).value_or("");
    return text.starts_with(mark) ? text.substr(mark.size()) : "";
  };
}

}  // namespace

Result<KeySetSource> key_set_source(const std::string& place, const std::filesystem::path& copy_file) {
  if (place.find("://") == std::string::npos) {
    if (const auto keys = read_file(place).and_then(read_key_set); !keys)
      return fail(fmt::format("WORLD_NPC_JWT_JWKS names {}, but {}", in_quotes(place), keys.error()));
    return KeySetSource{[place](const std::stop_token&) { return read_file(place); }};
  }
  curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::string host = host_of(place);
  const bool is_loopback = config::is_loopback(host);
  const std::string url = ascii_lower(place);
  if (host.empty() || !(url.starts_with("https://") || (url.starts_with("http://") && is_loopback)))
    return fail("WORLD_NPC_JWT_JWKS must be a path, an https:// address, or an http:// address on loopback");
  KeySetSource source{std::bind_front(download, place, is_loopback)};
  if (!copy_file.empty()) keep_copy(source, place, copy_file);
  return source;
}

}  // namespace world_npc::auth
