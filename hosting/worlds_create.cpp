// Making, forking and deleting worlds, and letting residents in.

#include <fmt/format.h>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "hosting/worlds.h"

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

// Gives the world that has that id, if another call made one first.
Answer<std::optional<WorldEntry>> Worlds::add(const WorldEntry& entry, const storage::Save& save) {
  if (!entry.has_state) return registry_.add(entry, lent_.settings.max_worlds);
  const auto store = states_->create(entry);
  if (!store) return fail(store.error());
  const auto write = [&](storage::Tables& tables) { tables.replace_world(save.parts); };
  if (const auto written = save.parts.empty() ? Result<void>() : (*store)->run(write, storage::Access::write);
      !written) {
    log::error(fmt::format("the world {} cannot be made: {}", in_quotes(entry.id), written.error()));
    return refuse(refused::kStorageFailed, "nothing was changed, because storage is failing");
  }
  return registry_.add(entry, lent_.settings.max_worlds);
}

Answer<bool> Worlds::create(const std::string& id, const WorldOrder& order) {
  // A repeat is one even if its source has gone since.
  const auto earlier = registry_.find(id);
  if (!earlier) return fail(earlier.error());
  if (*earlier) return as_a_repeat(**earlier, order);

  WorldEntry entry{id, order, order.template_name, order.seed.value_or(lent_.settings.seed),
                   Registry::draw_file_name()};
  const bool is_a_fork = !order.from_world.empty();
  // A claim needs a state to be made on.
  entry.has_state = is_a_fork || lent_.fleet != nullptr;
  // Before this world is held, so that no call holds two.
  const auto save =
      is_a_fork ? read_source(entry)
                : templates_.find(order.template_name).map([](const auto& /*town*/) { return storage::Save(); });
  if (!save) return fail(save.error());

  const Held held(*this, id);
  const auto rival = add(entry, *save);
  if (entry.has_state && (!rival || *rival)) states_->clear_litter(entry.file);
  if (!rival) return fail(rival.error());
  if (*rival) return as_a_repeat(**rival, order);
  ++counts_.all;
  return true;
}

WorldStates::Opened Worlds::keep_others_out(Held& held) {
  return held.require().and_then([&]() -> WorldStates::Opened {
    if (!held->world) return states_->reserve(*held->entry);
    return held->world->is_lost() ? WorldStates::Opened(fail(changing_hands())) : nullptr;
  });
}

Answer<> Worlds::remove(const std::string& id) {
  Held held(*this, id);
  auto removed = keep_others_out(held).and_then([&](const auto& /*claim*/) { return registry_.remove(*held->entry); });
  // The database may have taken it all the same, which the next wake finds out.
  if (!removed && held->world && lent_.fleet != nullptr) close(held, changing_hands());
  if (!removed) return removed;
  --counts_.all;
  const std::string file = std::exchange(held->entry, {})->file;
  if (held->world) close(held, {refused::kNotFound, "the world has been deleted"});
  states_->clear_litter(file);
  return {};
}

Answer<> Worlds::set_member(const std::string& id, const std::string& user_id, bool is_one) {
  Held held(*this, id);
  // Whatever the outcome, it is read again.
  held->known_members.erase(user_id);
  const auto set = [&](const auto& /*claim*/) { return registry_.set_member(*held->entry, user_id, is_one); };
  return keep_others_out(held).and_then(set).map([&] {
    if (!is_one && held->world) held->world->runtime().lock()->presences.turn_out(user_id);
  });
}

}  // namespace world_npc::hosting
