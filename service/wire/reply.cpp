#include "service/wire/reply.h"

namespace world_npc::wire {

int status_of(Refusal::Code code) {
  static constexpr std::pair<Refusal::Code, int> kStatuses[] = {
      {refused::kInvalidRequest, 400}, {refused::kUnauthenticated, 401}, {refused::kForbidden, 403},
      {refused::kNotFound, 404},       {refused::kCursorExpired, 410},   {refused::kTooLarge, 413},
      {refused::kThrottled, 429},      {refused::kOverloaded, 503},      {refused::kStorageFailed, 503}};
  for (const auto& [known, status] : kStatuses) {
    if (known == code) return status;
  }
  return 409;  // The rest say that the world is in no state for the request.
}

}  // namespace world_npc::wire
