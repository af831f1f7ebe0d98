#include "runtime/locked_world.h"

namespace world_npc::runtime {
namespace {

// The store runs its tasks in order, and a cancelled job submits none. So nothing begun before this lands after it.
void erase_now(LockedWorld& locked, const std::string& user_id, bool is_whole, const Receipts::Key& key,
               const Respond& respond) {
  if (is_whole) locked.world.apply(executor::EraseResident{user_id});
  if (const executor::Resident* here = locked.world->resident(user_id); is_whole && here != nullptr) {
    // This takes their name too.
    (void)locked.presences.place({user_id, locked.world->town()->graph.map(here->map).id, here->at, "", "", ""});
  }
  locked.chats.cancel(user_id);
  locked.summaries.cancel(user_id);
  if (locked.model.is_available()) locked.model->forget_resident(budget_key(user_id));
  const auto erased = [&locked, user_id, is_whole, respond](const Answer<Answered>& stored) {
    locked.feed.erase(user_id, is_whole);
    locked.recall.forget(user_id);
    respond(stored);
  };
  const auto erase_rows = [user_id, is_whole](storage::Tables& tables) {
    is_whole ? tables.erase_whole(user_id) : tables.erase_talk(user_id);
  };
  locked.receipts.commit(key, {}, erased, erase_rows, storage::Access::erase);
}

}  // namespace

void LockedWorld::write_once(const Receipts::Key& key, Write write, Respond respond) {
  receipts.once(key, std::move(respond), [this, key, write = std::move(write)](const Respond& finish) {
    const auto user_ids = key.owner.empty() ? std::vector<std::string>() : std::vector{key.owner};
    residents.load(user_ids, [this, key, write, finish](const Answer<>& loaded) {
      auto text = loaded.and_then([&] { return outbox.may_write(); }).and_then([&] { return write.apply(*this); });
      text ? receipts.commit(key, {std::move(*text)}, finish, write.also) : finish(fail(text.error()));
    });
  });
}

void LockedWorld::erase(const std::string& user_id, bool is_whole, Receipts::Key key, Respond respond) {
  key.owner = "erase\n" + budget_key(user_id);  // The receipt outlives the erase, and so must not name them.
  const auto answer = [this, respond = std::move(respond)](const Answer<Answered>& stored) {
    const bool is_unsure =
        stored ? setup.store->health().erase_is_unfinished : stored.error().code == refused::kStorageFailed;
    is_unsure ? respond(refuse(refused::kStorageFailed, "the erase may be incomplete: send it again"))
              : respond(stored);
  };
  receipts.once(key, answer, [=, this](const Respond& finish) {
    residents.load({user_id}, [=, this](const Answer<>& loaded) {
      // Talk is erased even if the resident's records are damaged.
      const auto allowed = (is_whole ? loaded : Answer<>()).and_then([&] { return outbox.may_write(); });
      allowed ? erase_now(*this, user_id, is_whole, key, finish) : finish(fail(allowed.error()));
    });
  });
}

}  // namespace world_npc::runtime
