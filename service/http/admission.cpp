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
    if (held != of_resident_.end() && (held->second -= weight) == 0) of_resident_.erase(held);
  });
}

}  // namespace world_npc::http
