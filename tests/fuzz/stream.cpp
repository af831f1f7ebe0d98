// A model server's response body: server-sent events, or one JSON value.
#include "model/defuse.h"
#include "model/reply_reader.h"
#include "model/thoughts.h"
#include "tests/fuzz/fuzz.h"

void world_npc::fuzz::try_input(std::string_view bytes) {
  const auto read_in_pieces_of = [&](std::size_t size) {
    model::ReplyReader reader;
    for (std::size_t at = 0; at < bytes.size(); at += size) reader.feed(bytes.substr(at, size));
    reader.finish();
    const model::Response& read = reader.response();
    return std::tuple(read.content, read.reasoning, read.finish_reason, read.input_tokens, read.done,
                      read.error.dump());
  };
  const auto whole = read_in_pieces_of(bytes.size() + 1);
  require(is_valid_utf8(std::get<0>(whole)), "the content is text");
  require(whole == read_in_pieces_of(1 + bytes.size() % 7), "where the bytes are split does not matter");

  const std::string& content = std::get<0>(whole);
  for (const bool more_to_come : {false, true}) {
    require(is_valid_utf8(model::without_thoughts(content, more_to_come).text), "speech is text");
  }
  const std::string sent = model::defuse(repair_utf8(bytes));
  require(is_valid_utf8(sent) && sent.find("<|") == std::string::npos, "a prompt is text, and opens no token");
}
