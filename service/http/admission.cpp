#include "service/http/admission.h"

namespace world_npc::http {

Answer<Admission::Place> Admission::admit(const api::Route& route, const auth::Caller& caller) {
  if (route.access == api::Access::anyone || route.access == api::Access::monitor) return Place();
  const bool is_resident = caller.role == auth::Role::resident && route.access != api::Access::test_token;
  const std::size_t weight = route.path.ends_with("/memory") ? kMemoryCallWeight : 1;
  const std::scoped_lock lock(mutex_);
  if (calls_ == kMaxCalls) return refuse(refused::kOverloaded, "too many calls and streams are open");
  if (is_resident) {
    std::size_t& held = of_resident_[caller.subject];
    if (held + weight > kMaxCallsOfAResident)
      return refuse(refused::kThrottled, "too many of this resident's calls are open");
    held += weight;
  }
  ++calls_;
  return Place(nullptr, [this, weight, resident = is_resident ? caller.subject : ""](void* /*none*/) {
    const std::scoped_lock leaving(mutex_);
    --calls_;
    const auto held = of_resident_.find(resident);
    if (held == of_resident_.end()) return;
    held->second -= weight;
    if (held->second == 0) of_resident_.erase(held);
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
