#include "service/api/writes.h"

#include <algorithm>

#include "base/random.h"
#include "service/api/input.h"

namespace world_npc::api {
namespace {

using runtime::Receipts;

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
  if (!is_user_id(request_id))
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

Reply reply_to(const Answer<runtime::Answered>& answer) {
  if (!answer) return Reply::refused(answer.error());
  return answer->text.empty() ? Reply::empty() : Reply::json(answer->text);
}

Reply reply_with_event(const Answer<runtime::Answered>& answer) {
  Reply reply = reply_to(answer);
  if (answer && !answer->text.empty()) reply.event_seq = answer->seq;
  return reply;
}

runtime::Respond responder(const Call& call) {
  return [respond = call.respond](const auto& answer) { respond(reply_to(answer)); };
}

Answer<> with_resident(Runtime& runtime, const Call& call, const std::string& user_id,
                       std::function<Answer<>(LockedWorld&)> work) {
  const auto locked = runtime.lock();
  locked->residents.load({user_id},
                         [&locked = *locked, respond = call.respond, work = std::move(work)](const Answer<>& loaded) {
                           if (const auto done = loaded.and_then([&] { return work(locked); }); !done)
                             respond(Reply::refused(done.error()));
                         });
  return {};
}

void respond_once_stored(LockedWorld& locked, const wire::Respond& respond, const std::function<Reply()>& read) {
  locked.outbox.after_events(
      [&locked, respond, read, reply = read()] { respond(locked.outbox.failing() ? read() : reply); });
}

Answer<> show_stored(Runtime& runtime, const Call& call, const std::string& user_id, const Show& show) {
  const auto work = [show, respond = call.respond](LockedWorld& locked) -> Answer<> {
    respond_once_stored(locked, respond, [&locked, show] {
      const auto json = show(*locked.world);
      return json ? Reply::json(*json) : Reply::refused(json.error());
    });
    return {};
  };
  return user_id.empty() ? work(*runtime.lock()) : with_resident(runtime, call, user_id, work);
}

Answer<> write_once(Runtime& runtime, const Call& call, std::string owner, std::string scope,
                    LockedWorld::Write write) {
  return receipt_key(call, std::move(owner), std::move(scope)).map([&](const Receipts::Key& key) {
    runtime.lock()->write_once(key, std::move(write), responder(call));
  });
}

}  // namespace world_npc::api
