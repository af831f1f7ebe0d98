#include "runtime/locked_world.h"

namespace world_npc::runtime {
namespace {

// The store runs its tasks in order, and a cancelled job submits none. So nothing begun before this lands after it.
void erase_now(LockedWorld& locked, const storage::Forgetting& talk, bool is_whole, const Receipts::Key& key,
               const Respond& respond) {
  const std::string& user_id = talk.user_id;
  const bool is_part = !talk.npc_id.empty() || talk.since;
  if (is_whole) locked.world.apply(executor::EraseResident{user_id});
  const bool had_notes = !is_whole && locked.world.apply(executor::ForgetNotes{user_id, talk.npc_id, talk.since});
  if (const executor::Resident* here = locked.world->resident(user_id); is_whole && here != nullptr) {
    // This takes their name too.
    (void)locked.presences.place({user_id, locked.world->town()->graph.map(here->map).id, here->at, "", "", ""});
  }
  locked.chats.cancel(user_id, talk.npc_id);
  locked.summaries.cancel(user_id);
  locked.saves.note_erase();
  if (!is_part && locked.model.is_available())
    locked.model->forget_resident(budget_key(user_id), locked.setup.world_id);
  const auto erased = [&locked, talk, is_whole, respond](const Answer<Answered>& stored) {
    locked.feed.erase(talk, is_whole);
    locked.recall.forget(talk.user_id);
    respond(stored);
  };
  const auto erase_rows = [talk, is_part, is_whole, had_notes](storage::Tables& tables) {
    if (is_part) return tables.forget_talk(talk, had_notes);
    is_whole ? tables.erase_whole(talk.user_id) : tables.erase_talk(talk.user_id);
  };
  locked.receipts.commit(key, {}, erased, erase_rows, storage::Access::erase);
}

}  // namespace

void LockedWorld::write_once(const Receipts::Key& key, Write write, Respond respond) {
  if (write.updates_the_town) {
    respond = [this, respond = std::move(respond)](const Answer<Answered>& answer) {
      answer ? outbox.after_update([respond, answer] { respond(answer); }) : respond(answer);
    };
  }
  receipts.once(key, std::move(respond), [this, key, write = std::move(write)](const Respond& finish) {
    const auto user_ids = key.owner.empty() ? std::vector<std::string>() : std::vector{key.owner};
    residents.load(user_ids, [this, key, write, finish](const Answer<>& loaded) {
      auto text = loaded.and_then([&] { return outbox.may_write(); }).and_then([&] { return write.apply(*this); });
      text ? receipts.commit(key, {std::move(*text)}, finish, write.also) : finish(fail(text.error()));
      presences.tell_of_the_write();
    });
  });
}

void LockedWorld::erase(const storage::Forgetting& talk, bool is_whole, Receipts::Key key, Respond respond) {
  key.owner = "erase\n" + budget_key(talk.user_id);  // The receipt outlives the erase, and so must not name them.
  const auto answer = [this, respond = std::move(respond)](const Answer<Answered>& stored) {
    const bool is_unsure =
        stored ? setup.store->health().erase_is_unfinished : stored.error().code == refused::kStorageFailed;
    is_unsure ? respond(refuse(refused::kStorageFailed, "the erase may be incomplete: send it again"))
              : respond(stored);
  };
  receipts.once(key, answer, [=, this](const Respond& finish) {
    residents.load({talk.user_id}, [=, this](const Answer<>& loaded) {
      // Talk is erased even if the resident's records are damaged.
      const auto allowed = (is_whole ? loaded : Answer<>()).and_then([&] { return outbox.may_write(); });
      allowed ? erase_now(*this, talk, is_whole, key, finish) : finish(fail(allowed.error()));
    });
  });
}

}  // namespace world_npc::runtime
