#include "runtime/saves.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "executor/records.h"

namespace world_npc::runtime {
namespace {

using executor::SavedClock;
using storage::Save;
using storage::SavePart;
namespace kind = executor::kind;

// Not a resident's, so that a load leaves these receipts alone.
constexpr std::string_view kReceiptOwner = "saves\n";
constexpr std::size_t kMaxWaiting = 64;
constexpr std::uint64_t kLargestSeq = std::uint64_t{1} << 52;

bool is_one_of(std::span<const std::string_view> kinds, const Record& record) {
  return std::ranges::count(kinds, record.kind) > 0;
}

std::vector<std::string> residents_needed_by(const Save& save) {
  std::vector<std::string> needed;
  for (const SavePart& part : save.parts | std::views::drop(1)) {
    if (std::ranges::any_of(part.records,
                            [](const Record& each) { return is_one_of(executor::kKindsThatKeepLoaded, each); }))
      needed.push_back(part.owner);
  }
  return needed;
}

// The world's records, with these in place of any of their kinds.
void put_in(SavePart& world, std::initializer_list<Record> records) {
  for (const Record& record : records) {
    std::erase_if(world.records, [&](const Record& each) { return each.kind == record.kind; });
    if (!record.value.empty()) world.records.push_back(record);
  }
}

}  // namespace

struct Saves::Load {
  Receipts::Key key;
  std::string name;
  Word word;
  Respond finish;
  std::shared_ptr<std::optional<Save>> save = std::make_shared<std::optional<Save>>();
};

Refusal no_such_save(std::string_view name) { return {refused::kNotFound, "there is no save " + in_quotes(name)}; }

Answer<> check_save(const Save& save, const Town& town) {
  if (save.info.town_id != town.id) {
    return refuse(refused::kConflict, fmt::format("the save is of the town {}, and this world is of {}",
                                                  in_quotes(save.info.town_id), in_quotes(town.id)));
  }
  const auto is_a_time = [](std::int64_t ms) { return ms >= 0 && ms <= kLatestTime; };
  const auto clock = save.parts.empty() ? std::nullopt : SavedClock::find_in(save.parts[0].records);
  if (!clock || !save.parts[0].owner.empty() || !is_a_time(clock->now) || !is_a_time(save.info.reading.ms) ||
      !is_a_time(clock->game_reading.value_or(CalendarTime{}).ms) || clock->seq_ceiling > kLargestSeq)
    return refuse(refused::kInvalidRequest, "the save has no sound clock");
  for (const SavePart& part : save.parts) {
    for (const Record& record : part.records) {
      if (!is_one_of(executor::kKindsInASave, record))
        return refuse(refused::kInvalidRequest, "a save holds no record of the kind " + in_quotes(record.kind));
    }
  }
  return {};
}

void Saves::in_turn(Receipts::Key key, Respond respond, Work work) {
  key.owner = kReceiptOwner;
  receipts_.once(key, std::move(respond), [this, key, work = std::move(work)](const Respond& finish) {
    if (waiting_.size() >= kMaxWaiting)
      return finish(refuse(refused::kOverloaded, "too many saves and loads are waiting"));
    const auto finish_turn = [this, finish](const Answer<Answered>& answer) {
      finish(answer);
      waiting_.pop_front();
      if (!waiting_.empty()) std::function(waiting_.front())();
    };
    waiting_.emplace_back([=] { work(key, finish_turn); });
    if (waiting_.size() == 1) std::function(waiting_.front())();
  });
}

void Saves::with_room_for(const std::string& name, const Respond& finish, std::function<void(std::int64_t)> then) {
  const auto found = std::make_shared<std::pair<std::vector<storage::SaveInfo>, std::int64_t>>();
  const auto read = [found](storage::Tables& tables) { *found = {tables.saves(), tables.world_bytes()}; };
  core_.outbox.read(read, [this, name, finish, found, then = std::move(then)](bool ok) {
    if (const auto allowed = ok ? core_.outbox.may_write() : fail(core_.outbox.storage_failed()); !allowed)
      return finish(fail(allowed.error()));
    if (found->first.size() >= kMaxSaves && std::ranges::count(found->first, name, &storage::SaveInfo::name) == 0)
      return finish(
          refuse(refused::kConflict, fmt::format("the world has {} saves, which is the limit: delete one", kMaxSaves)));
    then(found->second);
  });
}

void Saves::save(Receipts::Key key, std::string name, Word word, Respond respond) {
  in_turn(std::move(key), std::move(respond),
          [this, name = std::move(name), word = std::move(word)](const Receipts::Key& key, const Respond& finish) {
            with_room_for(name, finish, [=, this](std::int64_t bytes) {
              core_.time.follow_through();
              const Record checkpoint = core_.world.apply(executor::TakeCheckpoint{});
              if (bytes + std::ssize(checkpoint.value) > kMaxBytes)
                return finish(refuse(refused::kTooLarge, fmt::format("a save would be over {} MiB", kMaxBytes >> 20)));
              const executor::World& world = *core_.world;
              SavedClock clock = *SavedClock::find_in({world.record(kind::kClock, executor::kWorldKey), 1});
              clock.frozen = false;  // It is the menu that is open, which is no part of the game.
              const storage::SaveInfo info{name, world.town()->id, world.calendar().reading(world.now()),
                                           core_.time.utc_ms()};
              receipts_.commit(key, {word(info)}, finish, [info, checkpoint, clock](storage::Tables& tables) {
                std::vector<SavePart> parts = tables.read_world();
                put_in(parts[0], {clock.to_record(), checkpoint});
                tables.put_save(info, parts);
              });
            });
          });
}

void Saves::take_in(Receipts::Key key, std::shared_ptr<Save> file, Word word, Respond respond) {
  in_turn(std::move(key), std::move(respond),
          [this, file = std::move(file), word = std::move(word)](const Receipts::Key& key, const Respond& finish) {
            with_room_for(file->info.name, finish, [=, this](std::int64_t /*bytes*/) {
              receipts_.commit(key, {word(file->info)}, finish, [file](storage::Tables& tables) {
                tables.erase_again(*file);
                tables.put_save(file->info, file->parts);
              });
            });
          });
}

void Saves::remove(Receipts::Key key, std::string name, Respond respond) {
  in_turn(std::move(key), std::move(respond),
          [this, name = std::move(name)](const Receipts::Key& key, const Respond& finish) {
            const auto exists = std::make_shared<bool>();
            const auto read = [name, exists](storage::Tables& tables) {
              *exists = std::ranges::count(tables.saves(), name, &storage::SaveInfo::name) > 0;
            };
            core_.outbox.read(read, [=, this](bool ok) {
              if (!ok || !*exists) return finish(fail(ok ? no_such_save(name) : core_.outbox.storage_failed()));
              receipts_.commit(key, {}, finish, [name](storage::Tables& tables) { tables.drop_save(name); });
            });
          });
}

void Saves::load(Receipts::Key key, std::string name, Word word, Respond respond) {
  in_turn(std::move(key), std::move(respond),
          [this, name = std::move(name), word = std::move(word)](const Receipts::Key& key, const Respond& finish) {
            read_to_load(std::make_shared<Load>(Load{key, name, word, finish}));
          });
}

void Saves::read_to_load(const std::shared_ptr<Load>& load) {
  const auto read = [load](storage::Tables& tables) { *load->save = tables.read_save(load->name); };
  core_.outbox.read(read, [this, load, erases = erases_](bool ok) {
    if (!ok || !*load->save) return load->finish(fail(ok ? no_such_save(load->name) : core_.outbox.storage_failed()));
    if (const auto sound = check_save(**load->save, *core_.world->town()); !sound)
      return load->finish(fail(sound.error()));
    // As they are now, so that a load that cannot be stored can be taken back.
    residents_.load(residents_needed_by(**load->save), [this, load, erases](const Answer<>& loaded) {
      if (erases != erases_) return read_to_load(load);
      const auto allowed = loaded.and_then([&] { return core_.outbox.may_write(); });
      allowed ? go_back(*load) : load->finish(fail(allowed.error()));
    });
  });
}

void Saves::go_back(const Load& load) {
  Save& save = **load.save;
  const WorldTime saved_now = SavedClock::find_in(save.parts[0].records)->now;
  executor::LoadSave command{with_stored_edits(core_.world->town(), save.parts[0].records).town};
  // In production a wall clock is never wrong, and no clock is ahead of the machine's.
  command.keeps_time = core_.setup.is_production && (!command.town->clock || saved_now > core_.time.utc_ms());
  for (const SavePart& part : save.parts) {
    const bool is_loaded = part.owner.empty() || residents_.is_loaded(part.owner);
    std::ranges::copy_if(part.records, std::back_inserter(command.records), [&](const Record& record) {
      return is_loaded || is_one_of(executor::kKindsAlwaysLoaded, record);
    });
  }
  chats_.cancel_all();
  summaries_.cancel_all();
  residents_.read_again();
  core_.outbox.flush();
  core_.world.apply(command);
  core_.time.go_on_from_here();
  core_.prepare_directory();
  put_in(save.parts[0], {*core_.world->record(kind::kClock, executor::kWorldKey), {std::string(kind::kCheckpoint)}});
  core_.outbox.begin_commit_with([save = load.save](storage::Tables& tables) { tables.replace_world((*save)->parts); });
  receipts_.commit(load.key, {load.word(save.info)}, [this, finish = load.finish](const Answer<Answered>& stored) {
    core_.recall.forget("");
    if (!stored) {
      core_.time.go_on_from_here();
      edits_.follow_the_records();
    }
    finish(stored);
  });
}

}  // namespace world_npc::runtime
