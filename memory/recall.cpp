#include "memory/recall.h"

#include <algorithm>

#include "memory/index_cache.h"

namespace world_npc::memory {
namespace {

Session session_of(storage::Talk& talk) {
  Session session{.have_met = talk.id != storage::TalkId::none};
  for (storage::Thread& thread : talk.threads) {
    if (!session.summary.empty() && !thread.summary.empty()) session.summary += '\n';
    session.summary += thread.summary;
    std::ranges::move(thread.turns, std::back_inserter(session.recent));
  }
  std::ranges::sort(session.recent, {}, &Turn::number);
  if (std::ssize(session.recent) > Recall::kRecentTurns)
    session.recent.erase(session.recent.begin(), session.recent.end() - Recall::kRecentTurns);
  return session;
}

std::uintptr_t key_of(const Recall* recall) { return reinterpret_cast<std::uintptr_t>(recall); }

// The turns since the last message are as a rule among the recent ones, which spares a query.
std::optional<std::vector<Turn>> recent_turns_after(const std::vector<Turn>& recent, std::int64_t number) {
  if (recent.empty() || recent.front().number > number) return std::nullopt;
  return std::vector(std::ranges::upper_bound(recent, number, {}, &Turn::number), recent.end());
}

}  // namespace

struct Recall::Job {
  Pair pair;
  std::string query;
  Language language;
  bool with_private = false;
  bool is_for_a_reply = false;  // Then recent and withheld turns are passed over.
  std::size_t limit = 0;
  Done done;

  storage::Talk talk;
  Session session;
  std::shared_ptr<IndexCache::Entry> index;  // Null if there is nothing to search.
  std::vector<Turn> unindexed;
};

Recall::Recall(storage::Store& store, Workers& workers, std::shared_ptr<IndexCache> indexes)
    : store_(store), workers_(workers), indexes_(indexes ? std::move(indexes) : std::make_shared<IndexCache>()) {}

Recall::~Recall() { forget(""); }

void Recall::session(Pair pair, std::string message, bool private_reply, Language language, Done done) {
  start(std::make_shared<Job>(Job{std::move(pair), std::move(message), std::move(language), private_reply, true,
                                  kRecalledTurns, std::move(done)}));
}

void Recall::search(Pair pair, std::string query, std::size_t limit, Language language, Done done) {
  start(std::make_shared<Job>(
      Job{std::move(pair), std::move(query), std::move(language), true, false, limit, std::move(done)}));
}

void Recall::have_met(Pair pair, Done done) {
  const auto session = std::make_shared<Session>();
  store_.submit(
      [session, pair = std::move(pair)](storage::Tables& tables) {
        session->have_met = tables.read_talk(pair, {}).id != storage::TalkId::none;
      },
      [session, done = std::move(done)](bool ok) { done(ok ? std::optional(*session) : std::nullopt); },
      storage::Access::read);
}

void Recall::forget(const std::string& user_id) { indexes_->drop(key_of(this), user_id); }

void Recall::start(const std::shared_ptr<Job>& job) {
  const auto read = [this, job](storage::Tables& tables) {
    job->talk = tables.read_talk(job->pair, {job->with_private, kRecentTurns});
    job->session = session_of(job->talk);
    const bool has_older = !job->session.summary.empty() || std::ssize(job->session.recent) == kRecentTurns;
    job->index = nullptr;
    if (job->talk.oldest_turn == 0 || (job->is_for_a_reply && !has_older)) return;
    job->index = indexes_->use({key_of(this), job->pair.user_id, job->talk.id, job->with_private},
                               job->talk.oldest_turn, job->language);
    const std::int64_t indexed = job->index->last_number;
    // With two threads, a summary of one may hide turns that lie among the other's recent ones.
    auto at_hand = job->with_private ? std::nullopt : recent_turns_after(job->session.recent, indexed);
    job->unindexed = at_hand ? std::move(*at_hand) : tables.turns_after(job->talk.id, job->with_private, indexed);
  };
  const auto then = [this, job](bool ok) {
    if (!ok || !job->index) return job->done(ok ? std::optional(std::move(job->session)) : std::nullopt);
    workers_.post([this, job] { rank(job); });
  };
  store_.submit(read, then, storage::Access::read);
}

void Recall::rank(const std::shared_ptr<Job>& job) {
  std::vector<std::int64_t> numbers;
  {
    const std::scoped_lock lock(job->index->mutex);
    TurnIndex& index = job->index->index;
    std::erase_if(job->unindexed, [&](const Turn& turn) { return turn.number <= index.last_number(); });
    index.add(job->unindexed);
    job->index->last_number = index.last_number();
    indexes_->note_growth(*job->index);
    numbers = index.search(job->query, job->talk.oldest_turn, !job->is_for_a_reply,
                           2 * job->limit + job->session.recent.size());
  }
  std::erase_if(numbers, [&](std::int64_t number) {
    return job->is_for_a_reply && std::ranges::binary_search(job->session.recent, number, {}, &Turn::number);
  });
  // A few more than are wanted, as a full store drops stock replies that an index still has.
  numbers.resize(std::min(numbers.size(), 2 * job->limit));
  if (numbers.empty()) return job->done(std::move(job->session));
  const auto read = [job, numbers](storage::Tables& tables) {
    std::vector<Turn>& recalled = job->session.recalled;
    const auto spare = numbers.begin() + static_cast<std::ptrdiff_t>(std::min(numbers.size(), job->limit));
    recalled = tables.turns_numbered(job->talk.id, {numbers.begin(), spare});
    if (recalled.size() < job->limit && spare != numbers.end()) recalled = tables.turns_numbered(job->talk.id, numbers);
    recalled.resize(std::min(recalled.size(), job->limit));
  };
  const auto then = [job](bool ok) { job->done(ok ? std::optional(std::move(job->session)) : std::nullopt); };
  store_.submit(read, then, storage::Access::read);
}

}  // namespace world_npc::memory
