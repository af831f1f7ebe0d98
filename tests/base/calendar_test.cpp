#include "base/calendar.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/random.h"

namespace world_npc {
namespace {

CalendarTime reading(std::string_view text) { return parse_iso_time(text)->reading; }
WorldTime utc(std::string_view text) { return TimeZone().parse(text)->instant; }

TEST(Time, ReadsTimesOfDayAsPeopleWriteThem) {
  for (const char* text : {"08:30", "8:30", " 8.30 ", "08:30:00", "8:30 AM", "８：３０"})
    EXPECT_EQ(parse_minute(text), 510) << text;
  EXPECT_EQ(parse_minute("12am"), 0);
  EXPECT_EQ(parse_minute("9 p.m."), 1260);
  EXPECT_EQ(parse_minute("24:00"), 1440);
  for (const char* text : {"", "8", "25:70", "24:01", "8:3", "13pm", "noon"})
    EXPECT_EQ(parse_minute(text), std::nullopt) << text;
}

TEST(TimeZone, ReadsMomentsWithAndWithoutAnOffset) {
  const TimeZone zone = *TimeZone::find("america/los_angeles");
  for (const char* text :
       {"2026-03-05T08:00", "2026-03-05 8:00:00.000", "2026-03-05T16:00Z", "2026-03-05T17:00+01:00", "1772726400000"}) {
    EXPECT_EQ(zone.parse(text)->instant, 1'772'726'400'000) << text;
    EXPECT_EQ(zone.parse(text)->reading, reading("2026-03-05T08:00")) << text;
  }
  for (const char* text : {"", "soon", "2026-02-30", "-5", "3000-01-02", "99999999999999999999"})
    EXPECT_FALSE(zone.parse(text)) << text;
}

TEST(TimeZone, KeepsDaylightSavingForEveryYear) {
  const Calendar calendar(*TimeZone::find("Europe/Lisbon"));
  for (int year = 2030; year < 3000; ++year) {
    ASSERT_EQ(calendar.reading(utc(fmt::format("{}-01-15T12:00", year))).minute(), 12 * 60) << year;
    ASSERT_EQ(calendar.reading(utc(fmt::format("{}-07-15T12:00", year))).minute(), 13 * 60) << year;
    ASSERT_EQ(calendar.when(reading(fmt::format("{}-07-16T13:00", year))), utc(fmt::format("{}-07-16T12:00", year)));
  }
  // Mexico gave it up in 2022.
  EXPECT_EQ(Calendar(*TimeZone::find("America/Mexico_City")).reading(utc("2027-07-15T12:00")).minute(), 6 * 60);
}

TEST(Calendar, ASkippedTimeMovesToTheGapsEndAndARepeatedOneTakesTheFirst) {
  const Calendar calendar(*TimeZone::find("America/Los_Angeles"));
  for (const char* cached : {"2026-01-01", "2026-07-01", "2026-12-01"}) {
    (void)calendar.reading(utc(cached));
    EXPECT_EQ(calendar.when(reading("2026-03-08T02:30")), utc("2026-03-08T10:00"));
    EXPECT_EQ(calendar.when(reading("2026-11-01T01:30")), utc("2026-11-01T08:30"));
  }
  EXPECT_EQ(calendar.reading(utc("2026-11-01T09:30")).minute(), 90);
  EXPECT_EQ(calendar.progress(utc("2026-11-01T09:30")).minute(), 119);
}

TEST(Calendar, AGameClockReachesEachReadingNoEarlierAndNoLaterThanItSays) {
  Random random{1};
  for (int round = 0; round < 2000; ++round) {
    const GameClock clock{0.1 + random.unit() * 3000, utc("2026-01-01"), reading("2030-01-01T06:00")};
    const Calendar calendar({}, clock);
    const CalendarTime target{clock.reading.ms + random.between(1, 100'000) * kMsPerMinute};
    ASSERT_GE(calendar.reading(calendar.when(target)), target);
    ASSERT_LT(calendar.reading(calendar.when(target) - 1), target);
  }
}

TEST(Calendar, APausedClockNeverArrives) {
  const Calendar calendar({}, GameClock{20, 1000, {5000}, true});
  EXPECT_EQ(calendar.reading(99'000).ms, 5000);
  EXPECT_EQ(calendar.when({5001}), kNever);
}

}  // namespace
}  // namespace world_npc
