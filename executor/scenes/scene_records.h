#pragma once

#include <map>
#include <string>
#include <string_view>

#include "dream/commerce/commerce.h"
#include "executor/core/resident_records.h"

namespace world_npc::executor {

// What is stored of one map's scene. It goes by ids, and passes over what an edit has left no place for.
class SceneRecords {
 public:
  SceneRecords(WorldContext& context, const std::string& map_id, const dream::Scene& scene)
      : context_(context), map_id_(map_id), scene_(scene) {}

  // Also those on maps that have lost their economy.
  static void erase_tasks_of(RecordCache& records, const std::string& user_id);
  // Gives residents back what they put into tasks whose economy an edit has removed. What a market put in stays
  // stored, with the market, in case it comes back.
  static void refund_orphans(WorldContext& context, ResidentRecords& resident_records);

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

  WorldContext& context_;
  const std::string& map_id_;
  const dream::Scene& scene_;
};

}  // namespace world_npc::executor
