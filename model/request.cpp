#include "model/request.h"

namespace world_npc::model {

std::string_view name(Purpose purpose) {
  switch (purpose) {
    case Purpose::plan: return "plan";
    case Purpose::replan: return "replan";
    case Purpose::dialogue: return "dialogue";
    case Purpose::encounter: return "encounter";
    case Purpose::summary: return "summary";
  }
  return {};
}

std::string_view name(FailureKind kind) {
  switch (kind) {
    case FailureKind::unreachable: return "unreachable";
    case FailureKind::server_error: return "server_error";
    case FailureKind::timeout: return "timeout";
    case FailureKind::rate_limited: return "rate_limited";
    case FailureKind::no_quota: return "no_quota";
    case FailureKind::unauthorized: return "unauthorized";
    case FailureKind::bad_endpoint: return "bad_endpoint";
    case FailureKind::paused: return "paused";
    case FailureKind::bad_request: return "bad_request";
    case FailureKind::too_long: return "too_long";
    case FailureKind::refused: return "refused";
    case FailureKind::bad_reply: return "bad_reply";
    case FailureKind::budget: return "budget";
    case FailureKind::resident_budget: return "resident_budget";
    case FailureKind::storage_failed: return "storage_failed";
    case FailureKind::overloaded: return "overloaded";
    case FailureKind::cancelled: return "cancelled";
  }
  return {};
}

}  // namespace world_npc::model
