#include "service/http/admission.h"

namespace world_npc::http {
namespace {

std::size_t count_of(const StringMap<std::size_t>& counts, const std::string& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

void count_down(StringMap<std::size_t>& counts, const std::string& key, std::size_t by) {
  const auto found = counts.find(key);
  if (found == counts.end()) return;
  found->second -= by;
  if (found->second == 0) counts.erase(found);
}

}  // namespace

Answer<Admission::Place> Admission::admit(const api::Route& route, const api::Call& call) {
  if (route.access == api::Access::anyone || route.access == api::Access::monitor) return Place();
  const bool is_resident = call.caller.role == auth::Role::resident && route.access != api::Access::test_token;
  const std::string resident = is_resident ? call.caller.subject : "";
  const std::size_t weight = route.path.ends_with("/memory") ? kMemoryCallWeight : 1;
  const std::scoped_lock lock(mutex_);
  if (calls_ == kMaxCalls) return refuse(refused::kOverloaded, "too many calls and streams are open");
  if (count_of(in_world_, call.world_id) == kMaxCallsInAWorld)
    return refuse(refused::kOverloaded, "too many of this world's calls and streams are open");
  if (count_of(of_resident_, resident) + weight > kMaxCallsOfAResident)
    return refuse(refused::kThrottled, "too many of this resident's calls are open");
  ++calls_;
  if (is_resident) of_resident_[resident] += weight;
  if (!call.world_id.empty()) ++in_world_[call.world_id];
  return Place(nullptr, [this, weight, resident, world_id = call.world_id](void* /*none*/) {
    const std::scoped_lock leaving(mutex_);
    --calls_;
    count_down(of_resident_, resident, weight);
    count_down(in_world_, world_id, 1);
  });
}

Answer<Admission::Place> Admission::admit_body(std::size_t bytes, const auth::Caller& caller) {
  constexpr std::size_t kAlwaysTakenBytes = 16 << 10;
  constexpr std::size_t kLargestBodiesAtOnce = 16;
  if (bytes <= kAlwaysTakenBytes) return Place();
  std::size_t& held = caller.role == auth::Role::backend ? backends_body_bytes_ : others_body_bytes_;
  const std::scoped_lock lock(mutex_);
  if (held + bytes > kLargestBodiesAtOnce * max_body_bytes(caller))
    return refuse(refused::kOverloaded, "too many large bodies are being read");
  held += bytes;
  return Place(nullptr, [this, &held, bytes](void* /*none*/) {
    const std::scoped_lock leaving(mutex_);
    held -= bytes;
  });
}

}  // namespace world_npc::http
