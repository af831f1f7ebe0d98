#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

using runtime::Receipts;
using storage::SaveInfo;

std::string to_json(const SaveInfo& save) {
  JsonWriter out;
  out.begin_object().field("name", save.name).field("date", format_date(save.reading.date()));
  return out.field("time", format_minute(save.reading.minute()))
      .field("savedAt", save.saved_utc_ms)
      .end_object()
      .take();
}

Answer<Receipts::Key> key_for(const Call& call, std::string scope) {
  WORLD_NPC_TRY(check_new_id(call.params[0], "a save's name"));
  return receipt_key(call, "", std::move(scope));
}

// The text is made on the store's thread.
void respond_from_store(Runtime& runtime, const Call& call, std::function<Answer<std::string>(storage::Tables&)> read) {
  const auto locked = runtime.lock();
  const auto body = std::make_shared<Answer<std::string>>();
  locked->outbox.read([body, read = std::move(read)](storage::Tables& tables) { *body = read(tables); },
                      [&outbox = locked->outbox, body, respond = call.respond](bool ok) {
                        if (!ok) *body = fail(outbox.storage_failed());
                        respond(*body ? Reply::json(std::move(**body)) : Reply::refused(body->error()));
                      });
}

Answer<> get_saves(Runtime& runtime, Call& call) {
  respond_from_store(runtime, call, [](storage::Tables& tables) {
    JsonWriter out;
    out.begin_object().key("saves").begin_array();
    for (const SaveInfo& save : tables.saves()) out.raw(to_json(save));
    return out.end_array().end_object().take();
  });
  return {};
}

Answer<> put_save(Runtime& runtime, Call& call) {
  return key_for(call, "save").map([&](const Receipts::Key& key) {
    runtime.lock()->saves.save(key, call.params[0], to_json, responder(call));
  });
}

Answer<> delete_save(Runtime& runtime, Call& call) {
  return key_for(call, "delete-save").map([&](const Receipts::Key& key) {
    runtime.lock()->saves.remove(key, call.params[0], responder(call));
  });
}

Answer<> post_load(Runtime& runtime, Call& call) {
  return key_for(call, "load").map([&](const Receipts::Key& key) {
    runtime.lock()->saves.load(key, call.params[0], to_json, responder(call));
  });
}

Answer<> get_file(Runtime& runtime, Call& call) {
  respond_from_store(runtime, call, [name = call.params[0]](storage::Tables& tables) -> Answer<std::string> {
    const auto save = tables.read_save(name);
    if (!save) return fail(runtime::no_such_save(name));
    return storage::to_file(*save);
  });
  return {};
}

Answer<> put_file(Runtime& runtime, Call& call) {
  auto save = storage::save_in_file(call.body);
  WORLD_NPC_TRY(save);
  WORLD_NPC_TRY(runtime::check_save(*save, *runtime.town()));
  save->info.name = call.params[0];
  return key_for(call, "save-file").map([&](const Receipts::Key& key) {
    auto file = std::make_shared<storage::Save>(std::move(*save));
    runtime.lock()->saves.take_in(key, std::move(file), to_json, responder(call));
  });
}

}  // namespace

Routes save_routes() {
  return {
      {"GET", "/world-npcs/saves", Access::backend, get_saves},
      {"PUT", "/world-npcs/saves/{name}", Access::backend, put_save},
      {"DELETE", "/world-npcs/saves/{name}", Access::backend, delete_save},
      {"POST", "/world-npcs/saves/{name}/load", Access::backend, post_load},
      {"GET", "/world-npcs/saves/{name}/file", Access::backend, get_file},
      {"PUT", "/world-npcs/saves/{name}/file", Access::backend, put_file},
  };
}

}  // namespace world_npc::api
