#pragma once

#include <memory>
#include <string>
#include <vector>

#include "town/conditions/reading.h"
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

// A happening, as one NPC knows it.
struct Rumor {
  enum class About : std::uint8_t { no_resident, them, another };

  Label text;  // It may hold {player}.
  About about = About::no_resident;
  bool was_seen = false;
  NpcId teller = kNo<NpcId>;  // None if it was seen, or the teller has left the world file.
  bool spreads = true;
  int liking = 0;  // What it has done to the liking for them.
  CalendarTime since;
};

// A gathering that an NPC knows of.
struct Occasion {
  std::string text;
  LocationId location{};
  CalendarTime start;
  CalendarTime end;
  bool attends = false;
};

// What an NPC has of the town's society.
struct Outlook {
  Year::Day day;
  std::vector<Relation> acquaintances;  // Those that have grown from meetings, the best liked first.
  std::vector<Rumor> rumors;            // The most pressing first.
  std::vector<Occasion> occasions;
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
  Outlook outlook;                 // With nothing that is about a resident.
};

// An NPC as it is found when talk begins.
struct Speaker {
  NpcId npc{};
  Label goal;
  Activity activity;
  bool walking = false;  // On the way to the activity's place.
  MapId map{};

  // Away from any location, its map's name serves.
  [[nodiscard]] const std::string& place_name(const Town& town) const {
    return activity.location == kNo<LocationId> ? town.graph.map(map).name : town.location(activity.location).name;
  }
};

struct EncounterBrief {
  std::shared_ptr<const Town> town;
  CalendarTime time;
  LocationId location{};
  std::array<Speaker, 2> speakers;
  std::vector<std::string> notices;
  std::vector<TopicCount> asked;
  Year::Day day;
  std::array<int, 2> likings{};  // Each speaker's, for the other.
  std::optional<Rumor> told;     // By the first speaker.
};

// Something other than a message that has passed between an NPC and a resident.
struct Note {
  enum class Kind : std::uint8_t { npc_said, they_chose, acted, kept, missed, broken };

  Kind kind = Kind::npc_said;
  std::string text;  // A dialog's line or choice, an act's description, or a promise's place.
  WorldTime at = 0;
  CalendarTime said;
  bool is_private = false;
};

// How one NPC stands with one resident. It holds no position in a town's tables, so it outlasts a reload.
struct Regard {
  struct Offer {
    std::string name;
    std::string description;
    ActChoices args;
  };
  struct Promise {
    std::string place;
    CalendarTime at;
    bool is_private = false;
  };

  int liking = 0;
  std::vector<std::string> secrets;  // Those whose conditions hold. A prompt with any gives a private reply.
  std::vector<Offer> offers;
  std::vector<Promise> promises;
  std::vector<Note> notes;  // The latest last.
};

struct ChatBrief {
  std::shared_ptr<const Town> town;
  CalendarTime time;
  Speaker speaker;
  Day day;  // Today's plan. Empty for a placement.
  std::vector<std::string> notices;
  std::string resident_name;  // May be empty.
  Language language;          // The one to answer in.
  bool is_familiar = false;   // The resident has met the NPC's dialog tree or behavior.
  std::vector<NpcId> beside;
  Outlook outlook;
  std::shared_ptr<const conditions::Facts> facts;  // Null unless a stock line could need them.
  Regard regard;
};

// What small talk may mention besides the two speakers and their place. Only those that a line uses are looked up.
struct Mentions {
  std::array<LocationId, 2> earlier{kNo<LocationId>, kNo<LocationId>};
  std::array<LocationId, 2> next{kNo<LocationId>, kNo<LocationId>};
  std::array<NpcId, 2> friends{kNo<NpcId>, kNo<NpcId>};
};

// One line of talk between two NPCs.
struct Line {
  std::uint8_t speaker = 0;  // 0 or 1.
  std::string text;
};

}  // namespace world_npc
