#include "service/auth/key_set.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/log.h"

namespace world_npc::auth {
namespace {

constexpr std::int64_t kReadEveryMs = 300'000;
constexpr std::int64_t kRetryAfterMs = 15'000;
// For unknown keys, which anyone can name: a few reads at once, and then one in each interval.
constexpr std::int64_t kExtraReadsAtOnce = 3;
constexpr std::int64_t kExtraReadEveryMs = 10'000;
constexpr std::size_t kMaxWaiters = 4096;
constexpr std::chrono::seconds kLongestSleep{1};

}  // namespace

std::vector<PublicKey> keys_for(const KeySet::Snapshot& keys, std::string_view key_id) {
  if (!keys) return {};
  if (keys->size() == 1 && (key_id.empty() || keys->front().id.empty())) return *keys;
  std::vector<PublicKey> found;
  std::ranges::copy_if(*keys, std::back_inserter(found), [&](const PublicKey& key) { return key.id == key_id; });
  return found;
}

KeySet::KeySet(KeySetSource source, std::function<std::int64_t()> steady_ms)
    : source_(std::move(source)),
      steady_ms_(std::move(steady_ms)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

KeySet::Snapshot KeySet::keys() const {
  const std::scoped_lock lock(mutex_);
  return keys_;
}

bool KeySet::take_extra_read() {
  const std::int64_t now = steady_ms_();
  const std::int64_t paid_off_ms = std::max(extra_reads_paid_off_ms_, now) + kExtraReadEveryMs;
  if (paid_off_ms > now + kExtraReadsAtOnce * kExtraReadEveryMs) return false;
  extra_reads_paid_off_ms_ = paid_off_ms;
  next_read_ms_ = now;
  return true;
}

bool KeySet::look_for(std::string key_id, std::function<void()> then) {
  const std::scoped_lock lock(mutex_);
  const bool is_on_its_way = is_reading_ || next_read_ms_ <= steady_ms_();
  if (waiters_.size() == kMaxWaiters || !(is_on_its_way || take_extra_read())) return false;
  waiters_.push_back({std::move(key_id), std::move(then), is_reading_});
  wake_.notify_one();
  return true;
}

void KeySet::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    {
      std::unique_lock lock(mutex_);
      if (!wake_.wait_for(lock, stop, kLongestSleep, [&] { return next_read_ms_ <= steady_ms_(); })) continue;
      is_reading_ = true;
    }
    for (const Waiter& waiter : finish_read(read(stop))) waiter.then();
  }
}

bool KeySet::read(const std::stop_token& stop) {
  const auto text = source_.read(stop);
  auto read = text.and_then(read_key_set);
  if (stop.stop_requested()) return false;
  if (read) {
    if (!std::exchange(last_error_, "").empty()) log::info("the key set can be read again");
    const Snapshot before = keys();
    replace(*std::move(read));
    if (keys() != before && source_.save_copy) source_.save_copy(*text);
    return true;
  }
  if (!keys() && source_.read_copy) {
    if (auto copy = read_key_set(source_.read_copy())) replace(*std::move(copy));
  }
  if (std::exchange(last_error_, read.error()) != read.error()) {
    log::warn(fmt::format("cannot read the key set at WORLD_NPC_JWT_JWKS, so {}: {}",
                          keys() ? "the keys last read stay in use" : "its tokens are refused for now", read.error()));
  }
  return false;
}

void KeySet::replace(std::vector<PublicKey> keys) {
  if (const Snapshot before = this->keys(); before && *before == keys) return;
  if (keys.empty()) log::warn("the key set at WORLD_NPC_JWT_JWKS has no RS256 or ES256 key");
  const std::scoped_lock lock(mutex_);
  keys_ = std::make_shared<const std::vector<PublicKey>>(std::move(keys));
}

// Gives those who are done waiting. A read that began before a waiter came may be older than the waiter's key.
std::vector<KeySet::Waiter> KeySet::finish_read(bool succeeded) {
  const std::scoped_lock lock(mutex_);
  is_reading_ = false;
  next_read_ms_ = steady_ms_() + (succeeded ? kReadEveryMs : kRetryAfterMs);
  std::vector<Waiter> done;
  for (Waiter& waiter : std::exchange(waiters_, {})) {
    const bool reads_again = std::exchange(waiter.came_during_the_read, false) && succeeded &&
                             keys_for(keys_, waiter.key_id).empty() && (!waiters_.empty() || take_extra_read());
    (reads_again ? waiters_ : done).push_back(std::move(waiter));
  }
  return done;
}

}  // namespace world_npc::auth
