#include "executor/events.h"

#include "base/overloaded.h"

namespace world_npc::executor {

namespace {

EventPolicy kept_for_backends(std::string_view owner) {
  return {.audience = Audience::backends, .owner = owner, .is_kept = true, .is_taken_back = true};
}

}  // namespace

// No catch-all: a new event does not compile until it has a row.
EventPolicy policy_of(const Event& event) {
  // What moved is told even if it was not stored, or clients would lose track.
  static constexpr EventPolicy kSeenByAll{Audience::map};
  return std::visit(
      Overloaded{
          [](const ActionStarted&) { return kSeenByAll; },
          [](const ActionCompleted&) { return kSeenByAll; },
          [](const PlanChanged&) { return kSeenByAll; },
          [](const Left&) { return kSeenByAll; },
          [](const Entered&) { return kSeenByAll; },
          [](const Conversation& e) {
            return EventPolicy{.audience = Audience::map,
                               .owner = e.told ? std::string_view(e.told->about) : "",
                               .is_taken_back = e.told != nullptr};
          },
          [](const Learned& e) {
            return EventPolicy{.audience = Audience::backends, .owner = e.happening->about, .is_taken_back = true};
          },
          [](const Snapshot&) { return kSeenByAll; },
          [](const SceneChanged&) { return kSeenByAll; },
          [](const Spoke& e) {
            return EventPolicy{.audience = e.speech->is_private ? Audience::owner_and_backends : Audience::map,
                               .owner = e.speech->user_id,
                               .is_talk = true,
                               .is_taken_back = true};
          },
          [](const DialogShown& e) {
            return EventPolicy{.audience = Audience::owner,
                               .owner = e.record->user_id,
                               .is_talk = true,
                               .is_taken_back = !e.record->closing};
          },
          [](const Raised& e) { return kept_for_backends(e.signal->user_id); },
          [](const Acted& e) { return kept_for_backends(e.act->user_id); },
          [](const PromiseEnded& e) { return kept_for_backends(e.promise->user_id); },
          [](const TaskEnded& e) {
            return EventPolicy{.audience = Audience::owner_and_backends,
                               .owner = e.ending->user_id,
                               .is_kept = true,
                               .is_taken_back = true};
          },
      },
      event.what);
}

}  // namespace world_npc::executor
