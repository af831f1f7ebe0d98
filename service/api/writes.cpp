#include "service/api/writes.h"

#include <algorithm>

#include "base/random.h"
#include "service/api/input.h"
#include "service/runtime/runtime.h"

namespace world_npc::api {
namespace {

using runtime::Engine;
using runtime::Receipts;
using wire::Reply;

// These say whose call it is and how to answer it. A retry may well come from elsewhere on the map.
constexpr std::array<std::string_view, 4> kNoPartOfTheRequest{"requestId", "userId", "wait", "presence"};

// Part of the stored format. Spacing, the order of keys and null members do not count.
std::uint64_t fingerprint(const Json& value, const std::function<bool(std::string_view key)>& counts = {}) {
  if (!value.is_object() && !value.is_array()) return stable_hash(value.dump());
  std::uint64_t sum = 0;
  for (const Json& part : value) {
    if (value.is_array()) {
      sum = mix(sum, fingerprint(part));
    } else if (!part.is_null() && (!counts || counts(part.key()))) {
      sum += mix(stable_hash(counts ? ascii_lower(trim(part.key())) : part.key()), fingerprint(part));
    }
  }
  return sum;
}

}  // namespace

Answer<Receipts::Key> receipt_key(const Call& call, std::string owner, std::string scope) {
  Input in(call.body);
  std::string request_id = in.id("requestId");
  WORLD_NPC_TRY(in.check());
  if (request_id.empty()) request_id = query_text(call, "requestId");
  if (request_id.empty()) return Receipts::Key{std::move(owner)};
  if (!auth::is_user_id(request_id))
    return refuse(refused::kInvalidRequest, R"("requestId" must be one line of 1 to 200 characters)");

  std::uint64_t sum = fingerprint(in.object(), [&](std::string_view key) {
    const auto is_it = [&](std::string_view name) { return equals_ignoring_case(name, trim(key)); };
    return std::ranges::none_of(kNoPartOfTheRequest, is_it) && std::ranges::none_of(call.envelope, is_it);
  });
  sum = mix(sum, stable_hash(scope));
  for (const std::string& target : call.params) sum = mix(sum, stable_hash(target));
  return Receipts::Key{std::move(owner), std::move(request_id), std::move(scope), static_cast<std::int64_t>(sum),
                       call.caller.role == auth::Role::backend};
}

Answer<> with_residents(runtime::Runtime& runtime, const Call& call, std::vector<std::string> user_ids,
                        std::function<Answer<>()> work) {
  const Engine::Turn turn(runtime.engine);
  runtime.residents.load(std::move(user_ids), [respond = call.respond, work = std::move(work)](const Answer<>& loaded) {
    if (const auto done = loaded.and_then(work); !done) respond(Reply::refused(done.error()));
  });
  return {};
}

Answer<> write_once(runtime::Runtime& runtime, const Call& call, Write write) {
  const auto key = receipt_key(call, write.owner, write.scope);
  WORLD_NPC_TRY(key);
  const Engine::Turn turn(runtime.engine);
  runtime.receipts.once(
      *key, call.respond, [&runtime, key = *key, write = std::move(write)](const wire::Respond& respond) {
        const auto user_ids = key.owner.empty() ? std::vector<std::string>() : std::vector{key.owner};
        runtime.residents.load(user_ids, [&runtime, key, write, respond](const Answer<>& loaded) {
          const auto reply = loaded.and_then([&] { return runtime.engine.may_write(); }).and_then(write.apply);
          reply ? runtime.receipts.commit(key, *reply, respond, write.keeping, write.also)
                : respond(Reply::refused(reply.error()));
        });
      });
  return {};
}

}  // namespace world_npc::api
