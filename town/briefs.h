#pragma once

#include <memory>
#include <string>
#include <vector>

#include "town/plan.h"
#include "town/town.h"

// What the executor knows at one moment, copied out for a prompt. Plan and encounter briefs have no field that could
// hold a resident's words or id: keep it so.
namespace world_npc {

struct TopicCount {
  TopicId topic{};
  int count = 0;
};

struct Meeting {
  NpcId with{};
  LocationId at{};
};

struct PlanBrief {
  std::shared_ptr<const Town> town;
  NpcId npc{};
  bool revision = false;
  int from_minute = 0;  // The model plans from here to 24:00.
  Plan today;           // As it stands.
  Plan yesterday;
  std::vector<std::string> notices;
  std::vector<LocationId> closed;  // By a notice, for the rest of the day.
  std::vector<Meeting> meetings;   // The latest last.
  std::vector<TopicCount> asked;   // What residents have lately asked this NPC about, most first.
};

// An NPC as it is found when talk begins.
struct Speaker {
  NpcId npc{};
  Label goal;
  Activity activity;
  bool walking = false;  // On the way to the activity's place.
};

struct EncounterBrief {
  std::shared_ptr<const Town> town;
  CalendarTime time;
  LocationId location{};
  std::array<Speaker, 2> speakers;
  std::vector<std::string> notices;
  std::vector<TopicCount> asked;
};

struct ChatBrief {
  std::shared_ptr<const Town> town;
  CalendarTime time;
  Speaker speaker;
  std::vector<Activity> later;  // What is left of its day.
  std::vector<std::string> notices;
  std::string resident_name;  // May be empty.
  Language language;          // The one to answer in.
  bool is_familiar = false;   // The resident has met the NPC's dialog tree or behavior.
};

// One line of talk between two NPCs.
struct Line {
  std::uint8_t speaker = 0;  // 0 or 1.
  std::string text;
};

}  // namespace world_npc
