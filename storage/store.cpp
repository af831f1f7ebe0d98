#include "storage/store.h"

#include <future>

namespace world_npc::storage {

Refusal refusal_for(const Health& health) {
  if (health.is_lost) {
    return {refused::kOverloaded,
            "the world is changing hands, and this may or may not have been stored: send it again with the same "
            "requestId"};
  }
  return {refused::kStorageFailed, health.damage.empty() ? "nothing was changed, because storage is failing"
                                                         : "nothing was changed, because the state file is damaged"};
}

Result<void> Store::run(Task task, Access access) {
  const auto outcome = std::make_shared<std::promise<bool>>();
  std::future<bool> ok = outcome->get_future();
  submit(std::move(task), [outcome](bool succeeded) { outcome->set_value(succeeded); }, access);
  if (!ok.get()) return fail(health().last_error);
  return {};
}

}  // namespace world_npc::storage
