#include "model/endpoint.h"

#include <algorithm>
#include <memory>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/text.h"

namespace world_npc::model {
namespace {

constexpr std::size_t kMaxQuotedCharacters = 240;

std::string part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return {};
  std::string copy = text;
  curl_free(text);
  return copy;
}

Result<void> read_url(std::string_view base, std::string_view route, Endpoint& endpoint) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const bool parsed = curl_url_set(url.get(), CURLUPART_URL, std::string(trim(base)).c_str(), 0) == CURLUE_OK;
  const std::string scheme = part_of(url.get(), CURLUPART_SCHEME);
  if (!parsed || (scheme != "http" && scheme != "https")) {
    return fail("the model URL must be an http:// or https:// address, such as http://127.0.0.1:8080/v1");
  }
  std::string path = part_of(url.get(), CURLUPART_PATH);
  while (path.ends_with('/')) path.pop_back();
  if (!path.ends_with(route)) path += route;
  curl_url_set(url.get(), CURLUPART_PATH, path.c_str(), 0);
  endpoint.url = part_of(url.get(), CURLUPART_URL);

  // A name without a dot is localhost or a neighbouring container.
  const std::string host = ascii_lower(part_of(url.get(), CURLUPART_HOST));
  endpoint.local = host.find_first_of(".:") == std::string::npos || host.starts_with("127.") || host == "[::1]" ||
                   host == "host.docker.internal";
  endpoint.hosted = scheme == "https" && !endpoint.local;
  return {};
}

Result<Json> read_object(std::string_view text, std::string_view what) {
  if (trim(text).empty()) return Json();
  const auto json = Json::parse(text, JsonSyntax::relaxed);
  if (!json) return fail(fmt::format("{}, column {}: {}", what, json.error().column, json.error().message));
  if (!json->is_object()) return fail(fmt::format("{} must be a JSON object", what));
  return *json;
}

// Ollama matches a field's name in any letter case, and Gemini takes it in two styles.
bool is_among(std::string_view key, std::initializer_list<std::string_view> names) {
  const auto bare = [](std::string_view name) {
    std::string letters = ascii_lower(name);
    std::erase(letters, '_');
    return letters;
  };
  return std::ranges::any_of(names, [&](std::string_view name) { return bare(name) == bare(key); });
}

// The budget and the reading of replies depend on these fields.
Result<void> check_fields(const Json& body) {
  for (const Json& field : body) {
    const std::string_view key = field.key();
    const bool lifts_limit = is_among(key, {"max_tokens", "max_completion_tokens", "max_output_tokens",
                                            "max_new_tokens", "max_length", "n_predict", "num_predict"});
    const bool multiplies_it =
        is_among(key, {"n", "n_cmpl", "best_of", "use_beam_search", "candidate_count", "num_return_sequences"});
    if (lifts_limit || multiplies_it || is_among(key, {"model", "messages", "stream"})) {
      return fail(fmt::format("the model's extra body may not set \"{}\"", key));
    }
    if (!is_among(key, {"extra_body", "options", "parameters", "generation_config", "sampling_params"})) continue;
    if (auto checked = check_fields(field); !checked) return checked;
  }
  return {};
}

Result<void> read_extra_body(std::string_view text, Endpoint& endpoint) {
  const auto body = read_object(text, "the model's extra body");
  if (!body) return fail(body.error());
  endpoint.extra_body = *body;
  return check_fields(*body);
}

bool is_header_value(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; });
}

bool is_header_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) { return c > ' ' && c < 0x7F && c != ':'; });
}

Result<void> read_headers(const Options& options, Endpoint& endpoint) {
  const auto extra = read_object(options.extra_headers, "the model's extra headers");
  if (!extra) return fail(extra.error());
  const std::string key(trim(options.api_key));
  if (!is_header_value(key)) return fail("the model's API key has a line break or a control character in it");
  endpoint.headers = {"Content-Type: application/json", "Expect:"};
  endpoint.secrets = {key};
  bool needs_bearer = !key.empty();
  for (const Json& header : *extra) {
    if (!is_header_name(header.key()) || !header.is_string() || !is_header_value(header.text())) {
      return fail("each of the model's extra headers needs a name without spaces or colons, and one line of text");
    }
    if (equals_ignoring_case(header.key(), "authorization")) needs_bearer = false;
    const std::string_view value = trim(header.text());
    endpoint.headers.push_back(fmt::format("{}: {}", header.key(), value));
    endpoint.secrets.emplace_back(value.substr(value.rfind(' ') + 1));  // Without a scheme such as "Basic".
  }
  if (needs_bearer) endpoint.headers.push_back("Authorization: Bearer " + key);
  std::erase(endpoint.secrets, "");
  std::ranges::sort(endpoint.secrets, std::greater{}, &std::string::size);
  return {};
}

}  // namespace

Result<Endpoint> Endpoint::from(const Options& options, std::string_view route) {
  Endpoint endpoint;
  return read_url(options.url, route, endpoint)
      .and_then([&] { return read_extra_body(options.extra_body, endpoint); })
      .and_then([&] { return read_headers(options, endpoint); })
      .map([&] { return endpoint; });
}

std::string Endpoint::quote(std::string_view text) const {
  // Secrets go before the text is cut, or the front half of one could stay.
  std::string safe;
  while (!text.empty() && safe.size() < kMaxQuotedCharacters * 4) {
    const auto secret = std::ranges::find_if(secrets, [&](const std::string& each) { return text.starts_with(each); });
    safe += secret == secrets.end() ? text.substr(0, 1) : "***";
    text.remove_prefix(secret == secrets.end() ? 1 : secret->size());
  }
  return std::string(first_characters(one_line(repair_utf8(safe)), kMaxQuotedCharacters));
}

}  // namespace world_npc::model
