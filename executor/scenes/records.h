#pragma once

#include <map>
#include <string>
#include <string_view>

#include "dream/commerce/commerce.h"
#include "executor/belongings.h"

namespace world_npc::executor {

// What is stored of one map's scene. It goes by ids, and passes over what an edit has left no place for.
class SceneRecords {
 public:
  static constexpr std::string_view kTask = "task";

  SceneRecords(Journal& journal, const std::string& map_id, const dream::Scene& scene)
      : journal_(journal), map_id_(map_id), scene_(scene) {}

  // Whether the record holds credits, goods or what they are paid for. Those stand or fall together.
  [[nodiscard]] static bool is_in_the_ledger(const Record& record);
  // Also those on maps that have lost their economy.
  static void erase_tasks_of(Journal& journal, const std::string& user_id);
  // Gives residents back what they put into tasks whose economy an edit has removed. What a market put in stays
  // stored, with the market, in case it comes back.
  static void refund_orphans(Stage& stage, Belongings& belongings);

  void load(dream::Wreckage& wreckage) const;
  void load(dream::Commerce& commerce, dream::Millis now) const;

  void store(const dream::Blow& blow);
  void store(const dream::Ball& ball);
  void store(const dream::Commerce& commerce);
  void store_task(const dream::Commerce& commerce, const std::string& user_id);
  void erase_damage(std::size_t collider);
  void erase_all();

 private:
  // No id of a map holds a line break.
  [[nodiscard]] std::string key(std::string_view name) const { return map_id_ + "\n" + std::string(name); }
  [[nodiscard]] std::string damage_key(std::size_t collider) const;
  // This map's records of one kind, by the rest of their keys.
  [[nodiscard]] std::map<std::string, Json> all(std::string_view kind) const;

  Journal& journal_;
  const std::string& map_id_;
  const dream::Scene& scene_;
};

}  // namespace world_npc::executor
