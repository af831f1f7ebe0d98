#pragma once

#include "base/json.h"
#include "storage/tables.h"

namespace world_npc::storage {

// That a resident was erased, for a restore or an imported save to have done again. It holds a hash of their id.
struct Erasure {
  std::int64_t resident = 0;
  bool is_whole = false;  // Otherwise only their talk.
  std::int64_t stamp = 0;
};

// What an erase reaches and what note it leaves, which is the same in every database.
class ErasingTables : public Tables {
 public:
  std::vector<HeldTalk> export_talk(std::string_view user_id) final;
  void erase_again(Save& save) final;
  void forget_talk(const Forgetting& part, bool had_notes) final;
  void erase_talk(std::string_view user_id) final;
  void erase_whole(std::string_view user_id) final;

  [[nodiscard]] virtual std::vector<Erasure> erasures() = 0;

 protected:
  // Owns the notes that part of someone's talk was forgotten. No user id holds a line break.
  static constexpr std::string_view kForgottenOwner = "forgotten\n";

  [[nodiscard]] static std::int64_t hash_of(std::string_view user_id);
  [[nodiscard]] static Forgetting forgetting_in(const Json& note, std::string user_id);
  [[nodiscard]] static SavePart part_in(const std::string& json) {
    return save_part_in(Json::parse(json).value_or(Json()));
  }
  // False if no save held any of it.
  bool forget_in_saves(const Forgetting& part);
  [[nodiscard]] std::vector<std::string> erasure_stamps();

  [[nodiscard]] virtual std::vector<SavedTalk> saved_talks_of(std::string_view user_id) = 0;
  virtual void put_part(std::string_view save_name, const SavePart& part) = 0;
  // Replaces the resident's earlier one of that kind.
  virtual void put_erasure(const Erasure& erasure) = 0;
  // These three leave talk in saves alone. The first is false if no turn or summary went.
  virtual bool drop_part(const Forgetting& part) = 0;
  virtual void drop_talk(std::string_view user_id) = 0;
  // Their receipts, records, kept events and parts of saves.
  virtual void drop_what_is_owned(std::string_view user_id) = 0;
};

}  // namespace world_npc::storage
