// Making, forking and deleting worlds, and letting residents in.

#include <fmt/format.h>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "hosting/worlds.h"
#include "storage/sqlite/store.h"

namespace world_npc::hosting {
namespace {

Answer<bool> as_a_repeat(const WorldEntry& entry, const WorldOrder& order) {
  if (entry.order == order) return false;
  return refuse(refused::kConflict,
                fmt::format("the world {} exists, and was made in another way", in_quotes(entry.id)));
}

}  // namespace

Answer<storage::Save> Worlds::read_source(WorldEntry& entry) {
  const auto source = find(entry.order.from_world);
  const auto world = source.and_then([&](const Listing& found) { return use(found.entry.id); });
  if (!world) return fail(world.error());
  entry.template_name = source->entry.template_name;
  entry.seed = source->entry.seed;
  std::optional<storage::Save> save;
  const auto read = [&](storage::Tables& tables) { save = tables.read_save(entry.order.from_save); };
  if (!(*world)->store().run(read, storage::Access::read))
    return refuse(refused::kStorageFailed, "the save cannot be read");
  if (!save) return fail(runtime::no_such_save(entry.order.from_save));
  return runtime::check_save(*save, *(*world)->runtime().town()).map([&] { return std::move(*save); });
}

Answer<> Worlds::write_state(const WorldEntry& entry, const storage::Save& save) {
  const auto write = [&](const std::unique_ptr<storage::Store>& store) {
    return store->run([&](storage::Tables& tables) { tables.replace_world(save.parts); }, storage::Access::write);
  };
  return registry_.note_litter(entry.file).and_then([&] {
    return storage::sqlite::open_store(registry_.path_of(entry.file), entry.id, lent_.storage_threads)
        .and_then(write)
        .map_error([&](const std::string& why) {
          log::error(fmt::format("the world {} cannot be made: {}", in_quotes(entry.id), why));
          return Refusal{refused::kStorageFailed, "nothing was changed, because storage is failing"};
        });
  });
}

Answer<bool> Worlds::create(const std::string& id, const WorldOrder& order) {
  // A repeat is one even if its source has gone since.
  const auto earlier = registry_.find(id);
  if (!earlier) return fail(earlier.error());
  if (*earlier) return as_a_repeat(**earlier, order);

  WorldEntry entry{id, order, order.template_name, order.seed.value_or(lent_.settings.seed),
                   Registry::draw_file_name()};
  entry.has_state = !order.from_world.empty();
  // Before this world is held, so that no call holds two.
  const auto save =
      entry.has_state ? read_source(entry)
                      : templates_.find(order.template_name).map([](const auto& /*town*/) { return storage::Save(); });
  if (!save) return fail(save.error());

  Held held(*this, id);
  if (const auto read = held.read(); !read) return fail(read.error());
  if (held->entry) return as_a_repeat(*held->entry, order);
  const auto made = (entry.has_state ? write_state(entry, *save) : Answer<>()).and_then([&] {
    return registry_.put(entry, lent_.settings.max_worlds);
  });
  if (!made && entry.has_state) registry_.clear_litter(entry.file);
  if (made) ++counts_.all;
  return made.map([] { return true; });
}

Answer<> Worlds::remove(const std::string& id) {
  Held held(*this, id);
  if (auto removed = held.require().and_then([&] { return registry_.remove(*held->entry); }); !removed) return removed;
  --counts_.all;
  const std::string file = std::exchange(held->entry, {})->file;
  if (held->world) {
    held->world->runtime().stop();
    held->world->runtime().lock()->presences.turn_out("");
    // A call that is using it may be waiting for this slot, and will find no world there.
    std::unique_ptr<HostedWorld> going = std::move(held->world);
    const std::shared_ptr<Users> users = std::exchange(held->users, std::make_shared<Users>());
    put_to_sleep(*held.slot);
    held.release();
    std::unique_lock lock(users->mutex);
    users->none_left.wait(lock, [&] { return users->count == 0; });
  }
  registry_.clear_litter(file);
  return {};
}

Answer<> Worlds::set_member(const std::string& id, const std::string& user_id, bool is_one) {
  Held held(*this, id);
  return held.require().and_then([&] { return registry_.set_member(*held->entry, user_id, is_one); }).map([&] {
    if (is_one) return;
    held->known_members.erase(user_id);
    if (held->world) held->world->runtime().lock()->presences.turn_out(user_id);
  });
}

}  // namespace world_npc::hosting
