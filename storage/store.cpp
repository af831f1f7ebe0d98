#include "storage/store.h"

#include <future>

namespace world_npc::storage {

Result<void> Store::run(Task task, Access access) {
  const auto outcome = std::make_shared<std::promise<bool>>();
  std::future<bool> ok = outcome->get_future();
  submit(std::move(task), [outcome](bool succeeded) { outcome->set_value(succeeded); }, access);
  if (!ok.get()) return fail(health().last_error);
  return {};
}

}  // namespace world_npc::storage
