#include "storage/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <array>

#include <boost/endian/conversion.hpp>

#include "base/text.h"

namespace world_npc::storage::postgres {
namespace {

constexpr Oid kBoolean = 16, kBytea = 17, kBigint = 20;
constexpr Oid kBooleans = 1000, kByteas = 1001, kBigints = 1016;
constexpr int kBinary = 1;
constexpr int kPollMs = 100;
constexpr std::size_t kMostUnanswered = 1024;  // Or a large load would be held twice in memory.

template <class Number>
std::string big_endian(Number number) {
  number = boost::endian::native_to_big(number);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

}  // namespace

Value::Value(std::int64_t number) : type(kBigint), bytes(big_endian(number)) {}
Value::Value(bool flag) : type(kBoolean), bytes(1, flag ? '\1' : '\0') {}
Value::Value(std::string_view text) : type(kBytea), bytes(text) {}

Value::Value(const std::vector<Value>& items) {
  const Oid item_type = items.front().type;
  type = item_type == kBoolean ? kBooleans : (item_type == kBytea ? kByteas : kBigints);
  // One dimension, no nulls, the items' type, their number, and the first index.
  for (const std::uint32_t field : {1U, 0U, item_type, static_cast<std::uint32_t>(items.size()), 1U})
    bytes += big_endian(field);
  for (const Value& item : items) bytes += big_endian(static_cast<std::uint32_t>(item.bytes.size())) + item.bytes;
}

Rows::Rows(pg_result* result) : result_(result, PQclear) {}

bool Rows::next() { return ++row_ < PQntuples(result_.get()); }

std::int64_t Rows::integer(int column) const {
  std::uint64_t number = 0;
  for (const unsigned char byte : text(column)) number = number << 8 | byte;
  return static_cast<std::int64_t>(number);
}

std::string Rows::text(int column) const {
  return {PQgetvalue(result_.get(), row_, column), static_cast<std::size_t>(PQgetlength(result_.get(), row_, column))};
}

// libpq's own errors quote what it took for a host, a port or a token, and that can be part of the password.
Result<void> Connection::check_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(PQconninfoParse(url.c_str(), nullptr),
                                                                               PQconninfoFree);
  bool is_sound = options != nullptr;
  for (const PQconninfoOption* option = options.get(); is_sound && option->keyword != nullptr; ++option) {
    const std::string_view key = option->keyword;
    if (option->val != nullptr && (key == "host" || key == "port" || key == "dbname"))
      is_sound = std::string_view(option->val).find('@') == std::string_view::npos;
  }
  if (is_sound) return {};
  return fail(
      "it is not of the form postgresql://user:password@host:5432/name. Percent-encode any @, / or % in the password, "
      "or give the password as PGPASSWORD");
}

Connection::Connection(const std::string& url, Patience patience)
    : link_(nullptr, PQfinish), patience_(std::move(patience)) {
  // Later ones win, so the URL may change those before it. They find a link that has died with no word.
  const std::array<const char*, 7> keys{"connect_timeout",
                                        "tcp_user_timeout",
                                        "keepalives_idle",
                                        "keepalives_interval",
                                        "dbname",
                                        "application_name",
                                        nullptr};
  const std::array<const char*, 7> values{"3", "10000", "10", "2", url.c_str(), kApplicationName, nullptr};
  link_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  check(PQstatus(link_.get()) == CONNECTION_OK);
  PQsetNoticeProcessor(link_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  check(PQsetnonblocking(link_.get(), 1) == 0 && PQenterPipelineMode(link_.get()) == 1);
}

void Connection::check(bool succeeded) const {
  if (!succeeded) throw DatabaseError(one_line(PQerrorMessage(link_.get())));
}

void Connection::send_values(std::string_view sql, const std::vector<Value>& values, std::function<void(Rows&)> then) {
  std::vector<Oid> types;
  std::vector<const char*> bytes;
  std::vector<int> lengths;
  for (const Value& value : values) {
    types.push_back(value.type);
    bytes.push_back(value.bytes.data());
    lengths.push_back(static_cast<int>(value.bytes.size()));
  }
  const int count = static_cast<int>(values.size());
  auto name = statement_names_.find(sql);
  if (name == statement_names_.end()) {
    name = statement_names_.emplace(sql, "s" + std::to_string(statement_names_.size())).first;
    check(PQsendPrepare(link_.get(), name->second.c_str(), name->first.c_str(), count, types.data()) == 1);
    unanswered_.emplace_back();
  }
  const std::vector<int> formats(values.size(), kBinary);
  check(PQsendQueryPrepared(link_.get(), name->second.c_str(), count, bytes.data(), lengths.data(), formats.data(),
                            kBinary) == 1);
  unanswered_.push_back(std::move(then));
  if (unanswered_.size() >= kMostUnanswered) wait();
}

pg_result* Connection::next_result() {
  for (std::int64_t silent_ms = 0; PQisBusy(link_.get()) == 1;) {
    const int has_unsent = PQflush(link_.get());
    check(has_unsent >= 0);
    pollfd watched{PQsocket(link_.get()), static_cast<short>(has_unsent == 1 ? POLLIN | POLLOUT : POLLIN), 0};
    // Sending can take in the answer as well.
    if (PQisBusy(link_.get()) == 0) break;
    silent_ms = poll(&watched, 1, kPollMs) > 0 ? 0 : silent_ms + kPollMs;
    if (silent_ms > 0 && !patience_(silent_ms)) throw DatabaseError("the database does not answer");
    check(PQconsumeInput(link_.get()) == 1);
  }
  return PQgetResult(link_.get());
}

void Connection::wait() {
  if (unanswered_.empty()) return;
  check(PQpipelineSync(link_.get()) == 1);
  for (; !unanswered_.empty(); unanswered_.pop_front()) {
    PGresult* result = next_result();
    Rows rows(result);
    // The rest of an error may quote a row.
    if (const char* why = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY)) throw DatabaseError(why);
    check(PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK);
    if (unanswered_.front()) unanswered_.front()(rows);
    PQclear(next_result());  // The null that ends each statement's results.
  }
  // Outside a transaction, this is the commit.
  const std::unique_ptr<PGresult, void (*)(PGresult*)> end(next_result(), PQclear);
  check(PQresultStatus(end.get()) == PGRES_PIPELINE_SYNC);
}

}  // namespace world_npc::storage::postgres
