// Waking and sleeping.

#include "hosting/worlds.h"

#include <fmt/format.h>

#include <thread>

#include "base/log.h"
#include "base/text.h"
#include "base/unique_number.h"
#include "model/budget.h"

namespace world_npc::hosting {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStoppingThreads = 8;  // They mostly wait for the disk.

Refusal no_such_world(const std::string& id) { return {refused::kNotFound, "there is no world " + in_quotes(id)}; }

}  // namespace

Worlds::Held::Held(Worlds& worlds, std::string id) : worlds_(worlds), id_(std::move(id)) {
  {
    const std::scoped_lock lock(worlds.mutex_);
    std::shared_ptr<Slot>& found = worlds.slots_[id_];
    if (!found) found = std::make_shared<Slot>();
    slot = found;
    ++slot->holders;
  }
  slot->changing.lock();
}

void Worlds::Held::release() {
  if (!slot) return;
  slot->changing.unlock();
  const std::scoped_lock lock(worlds_.mutex_);
  if (--slot->holders == 0 && !slot->is_awake) worlds_.slots_.erase(id_);
  slot = nullptr;
}

Answer<> Worlds::Held::read() {
  if (slot->world) return {};
  return worlds_.registry_.find(id_).map([&](std::optional<WorldEntry> entry) { slot->entry = std::move(entry); });
}

Answer<> Worlds::Held::require() {
  return read().and_then([&] { return slot->entry ? Answer<>() : fail(no_such_world(id_)); });
}

Worlds::Worlds(Lent lent)
    : lent_(std::move(lent)),
      list_reader_(lent_.fleet != nullptr ? lent_.fleet->cluster().open_shared() : nullptr),
      registry_(*lent_.setup.store, fs::path(lent_.setup.state_name).parent_path(), list_reader_.get()),
      states_(lent_.fleet != nullptr ? WorldStates::in_database(registry_, *lent_.fleet)
                                     : WorldStates::in_files(registry_, lent_.storage_threads)),
      templates_(lent_.settings.templates, !lent_.settings.record.empty()) {}

Result<std::unique_ptr<Worlds>> Worlds::open(Lent lent) {
  std::error_code error;
  if (!lent.settings.templates.empty() && !fs::is_directory(lent.settings.templates, error))
    return fail(fmt::format("--templates names {}, which is no folder", in_quotes(lent.settings.templates)));
  if (!lent.settings.record.empty() && !fs::is_directory(lent.settings.record, error))
    return fail(
        fmt::format("with many worlds, --record names a folder, and {} is none", in_quotes(lent.settings.record)));
  std::unique_ptr<Worlds> worlds(new Worlds(std::move(lent)));
  const auto count = worlds->registry_.count();
  if (!count)
    return fail(fmt::format("cannot read {}: {}", worlds->lent_.setup.state_name,
                            worlds->lent_.setup.store->health().last_error));
  worlds->counts_.all = *count;
  worlds->stamps_ = worlds->registry_.template_stamps().value_or(Registry::Stamps());
  worlds->clear_all_litter();
  return worlds;
}

Worlds::~Worlds() {
  for_all_slots_at_once([&](const std::string& /*id*/, Slot& slot) { put_to_sleep(slot); });
}

void Worlds::clear_all_litter() {
  for (const std::string& file : registry_.litter()) states_->clear_litter(file);
}

void Worlds::for_all_slots_at_once(const std::function<void(const std::string& id, Slot&)>& work) {
  const auto slots = all_slots();
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(std::min(kStoppingThreads, slots.size()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t taken = next++; taken < slots.size(); taken = next++)
        work(slots[taken].first, *slots[taken].second);
    });
  }
}

std::vector<std::pair<std::string, std::shared_ptr<Worlds::Slot>>> Worlds::all_slots() {
  const std::scoped_lock lock(mutex_);
  return {slots_.begin(), slots_.end()};
}

Answer<> Worlds::wake(Slot& slot) {
  WorldEntry& entry = *slot.entry;
  if (counts_.awake >= lent_.settings.max_awake_worlds)
    return refuse(refused::kOverloaded, "as many worlds are awake as may be (WORLD_NPC_MAX_AWAKE_WORLDS)");
  const auto town = templates_.find(entry.template_name);
  if (!town) return refuse(refused::kConflict, town.error().message);
  runtime::Setup setup = lent_.setup;
  setup.town = *town;
  setup.state_name = states_->name_of(entry);
  setup.counts = &counts_;
  setup.world_id = entry.id;
  setup.is_in_a_fleet = lent_.fleet != nullptr;
  setup.daily_token_cap = entry.order.daily_token_cap;
  setup.settings.seed = entry.seed;
  setup.settings.event_backlog = lent_.settings.world_event_backlog;
  if (!setup.settings.record.empty()) setup.settings.record += "/" + entry.file + ".jsonl";
  auto store = states_->open(entry);
  if (!store) return fail(store.error());
  auto world = HostedWorld::open(std::move(setup), std::move(*store), lent_.match_options);
  if (!world) {
    log::error(fmt::format("the world {} cannot wake: {}", in_quotes(entry.id), world.error()));
    return refuse(refused::kStorageFailed,
                  "the world cannot wake, because its state cannot be opened: the log says why");
  }
  if (!entry.has_state) {
    WorldEntry begun = entry;
    begun.has_state = true;
    if (auto noted = registry_.put(begun); !noted) return noted;
    entry = begun;
  }
  slot.world = std::move(*world);
  slot.is_awake = true;
  count_awake(1);
  slot.world->start(lent_.clock_threads);
  return {};
}

void Worlds::put_to_sleep(Slot& slot) {
  slot.world.reset();
  slot.known_members.clear();
  if (slot.is_awake.exchange(false)) count_awake(-1);
}

void Worlds::count_awake(int change) {
  counts_.awake += change;
  if (lent_.fleet != nullptr) lent_.fleet->add_load(change);
}

void Worlds::close(Held& held, const Refusal& why) {
  held->world->runtime().stop();
  held->world->runtime().lock()->presences.turn_all_out(why);
  // A call that is using it may be waiting for this slot, and will find no world there.
  const std::unique_ptr<HostedWorld> going = std::move(held->world);
  const std::shared_ptr<Users> users = std::exchange(held->users, std::make_shared<Users>());
  put_to_sleep(*held.slot);
  held.release();
  std::unique_lock lock(users->mutex);
  users->none_left.wait(lock, [&] { return users->count == 0; });
}

WorldInUse Worlds::lend(const Slot& slot, bool counts_as_use) {
  const std::scoped_lock lock(slot.users->mutex);
  ++slot.users->count;
  return {slot.world.get(), [this, users = slot.users, counts_as_use](HostedWorld* /*world*/) {
            const std::scoped_lock leaving(users->mutex);
            if (counts_as_use) users->last_ms = lent_.setup.clock.steady_ms();
            if (--users->count == 0) users->none_left.notify_all();
          }};
}

Answer<> Worlds::check_member(Slot& slot, const std::string& user_id) {
  if (user_id.empty() || slot.known_members.contains(user_id)) return {};
  const auto is_one = slot.entry ? registry_.is_member(*slot.entry, user_id) : false;
  if (!is_one) return fail(is_one.error());
  // The same for a world that does not exist, which is not theirs to know.
  if (!*is_one) return refuse(refused::kForbidden, "this resident is no member of the world");
  // While it sleeps, another node may change its members.
  if (slot.world) slot.known_members.insert(user_id);
  return {};
}

Answer<WorldInUse> Worlds::use(const std::string& id, const std::string& member) {
  Held held(*this, id);
  if (const auto let_in = held.read().and_then([&] { return check_member(*held.slot, member); }); !let_in)
    return fail(let_in.error());
  if (!held->entry) return fail(no_such_world(id));
  if (is_stopping_) return refuse(refused::kOverloaded, "the service is stopping");
  if (!held->world) {
    if (const auto woke = wake(*held.slot).and_then([&] { return check_member(*held.slot, member); }); !woke)
      return fail(woke.error());
  }
  if (held->world->is_lost()) return fail(changing_hands());
  return lend(*held.slot, true);
}

bool Worlds::is_idle(const Slot& slot) const {
  const std::scoped_lock lock(slot.users->mutex);
  return slot.users->count == 0 && lent_.setup.clock.steady_ms() - slot.users->last_ms >= lent_.settings.world_idle_ms;
}

void Worlds::do_chores(Workers& helpers) {
  for (const auto& [id, slot] : all_slots()) {
    const std::unique_lock lock(slot->changing, std::try_to_lock);
    if (!lock || !slot->world) continue;
    const bool is_due = is_idle(*slot) || slot->world->is_lost();
    if ((!is_due && !slot->world->has_matches()) || slot->has_a_chore.exchange(true)) continue;
    helpers.post([this, id = id, slot = slot] {
      do_chore(id);
      slot->has_a_chore = false;
    });
  }
}

void Worlds::do_chore(const std::string& id) {
  WorldInUse world;
  {
    Held held(*this, id);
    if (!held->world) return;
    if (held->world->is_lost()) return close(held, changing_hands());
    if (is_idle(*held.slot)) {
      const auto is_needed = [](const runtime::Runtime::Lock& locked) {
        // While writes fail, the world's copy of its records may be the only one.
        return locked->world->census().residents > 0 || locked->chats.open() > 0 || locked->outbox.failing();
      };
      if (!is_needed(held->world->runtime().lock())) return put_to_sleep(*held.slot);
    }
    world = lend(*held.slot, is_idle(*held.slot));
  }
  world->save_matches();
}

void Worlds::stop() {
  is_stopping_ = true;
  for (const auto& entry : all_slots()) {
    const Held held(*this, entry.first);
    if (held->world) held->world->runtime().stop();
  }
}

config::LoadedWorld Worlds::reload(const std::string& id) {
  const auto own = find(id);
  if (!own) return {nullptr, {{.code = "unreadable", .message = own.error().message}}};
  const std::string& name = own->entry.template_name;
  config::LoadedWorld loaded = reload_template(name, id);
  if (!loaded.town || lent_.fleet == nullptr) return loaded;
  const std::scoped_lock lock(stamps_mutex_);
  stamps_[name] = std::to_string(unique_number());
  if (!registry_.stamp_template(name, stamps_[name])) {
    loaded.problems.push_back({.severity = Severity::warning,
                               .code = "unreadable",
                               .message = "the other nodes could not be told, since the database cannot be written",
                               .hint = "reload again"});
  }
  return loaded;
}

config::LoadedWorld Worlds::reload_template(const std::string& name, const std::string& asking_id) {
  config::LoadedWorld loaded = templates_.reload(name);
  for (const auto& entry : loaded.town ? all_slots() : decltype(all_slots())()) {
    const Held held(*this, entry.first);
    if (!held->world || held->entry->template_name != name) continue;
    // The latest, in case another reload has overtaken this one.
    const auto warnings = held->world->runtime().reload(templates_.find(name).value());
    if (warnings && entry.first == asking_id)
      loaded.problems.insert(loaded.problems.end(), warnings->begin(), warnings->end());
  }
  return loaded;
}

Worlds::Listing Worlds::listing(WorldEntry entry) {
  Listing found{std::move(entry)};
  const std::int64_t today = lent_.setup.clock.utc_ms() / kMsPerDay;
  const auto read = [&](storage::Tables& tables) {
    found.tokens_today = tables.spent(today, model::key_of_world(found.entry.id));
  };
  if (lent_.setup.model != nullptr) (void)lent_.setup.store->run(read, storage::Access::read);
  if (lent_.fleet != nullptr)
    found.node_url = lent_.fleet->cluster().owner_of(found.entry.file).value_or(std::nullopt).value_or(Node()).url;
  found.is_awake = lent_.fleet != nullptr ? !found.node_url.empty() : is_awake_here(found.entry.id);
  return found;
}

bool Worlds::is_awake_here(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const auto slot = slots_.find(id);
  return slot != slots_.end() && slot->second->is_awake;
}

Answer<Worlds::Listing> Worlds::find(const std::string& id) {
  return registry_.find(id).and_then([&](std::optional<WorldEntry> entry) {
    return entry ? Answer<Listing>(listing(std::move(*entry))) : fail(no_such_world(id));
  });
}

Answer<std::vector<Worlds::Listing>> Worlds::list(const std::string& after, std::size_t limit) {
  return registry_.list(after, limit).map([&](const std::vector<WorldEntry>& entries) {
    std::vector<Listing> found(entries.size());
    std::ranges::transform(entries, found.begin(), [&](const WorldEntry& entry) { return listing(entry); });
    return found;
  });
}

}  // namespace world_npc::hosting
