#include "dream/compiler/schema.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace world_npc::dream {
namespace {

constexpr double kAny = Field::kAny;

constexpr Field number(std::string_view name, double low = -kAny, double high = kAny) {
  return {.name = name, .shape = Shape::number, .low = low, .high = high};
}
constexpr Field whole(std::string_view name, double low, double high) {
  return {.name = name, .shape = Shape::number, .is_whole = true, .low = low, .high = high};
}
constexpr Field numbers(std::string_view name, std::size_t count, double low = -kAny, double high = kAny) {
  return {.name = name, .shape = Shape::numbers, .low = low, .high = high, .count = count};
}
constexpr Field wholes(std::string_view name, std::size_t count, double low, double high) {
  return {.name = name, .shape = Shape::numbers, .is_whole = true, .low = low, .high = high, .count = count};
}
constexpr Field text(std::string_view name, double longest) {
  return {.name = name, .shape = Shape::text, .low = 1, .high = longest};
}
constexpr Field shaped(std::string_view name, Shape shape, std::string_view words = {}) {
  return {.name = name, .shape = shape, .words = words};
}
constexpr Field word(std::string_view name, std::string_view words) { return shaped(name, Shape::word, words); }
constexpr Field name(std::string_view name, std::string_view kind = {}) { return shaped(name, Shape::name, kind); }
constexpr Field names(std::string_view name, std::string_view kind = {}) { return shaped(name, Shape::names, kind); }
constexpr Field flag(std::string_view name) { return shaped(name, Shape::flag); }
constexpr Field maybe(Field field) {
  field.is_required = false;
  return field;
}

constexpr std::string_view kMeasureKinds =
    "car pickup truck bicycle skateboard bench table train bus tram boat food person tree building lamp plane custom";

constexpr Field kAt = numbers("at", 3);
constexpr Field kRotation = maybe(numbers("rot_deg", 3));
constexpr Field kScale = maybe(number("scale"));
constexpr Field kHeading = number("heading_deg", -360, 360);
constexpr Field kLabel = text("label", 40);
constexpr Field kMaterial = name("material", "material");
constexpr Field kMode = shaped("mode", Shape::mode, "bounce break topple");
constexpr Field kMotion = maybe(shaped("motion", Shape::mode, "walk roam"));
constexpr Field kSeed = whole("seed", 0, 65535);

constexpr std::array kLet{number("value")};
constexpr std::array kRepeat{name("index"), number("count")};
constexpr std::array kComponent{maybe(names("params")), maybe(names("materials"))};
constexpr std::array kUse{name("component", "component"),
                          maybe(numbers("args", 0)),
                          maybe(names("materials", "material")),
                          maybe(kAt),
                          kRotation,
                          kScale};
constexpr std::array kInclude{name("module")};
constexpr std::array kAsset{name("module"), name("object")};

constexpr std::array kWorld{wholes("size", 2, 1, 16384), shaped("spawn", Shape::point_or_name), number("heading_deg"),
                            maybe(flag("damage_pool"))};
constexpr std::array kDaylight{number("cycle_s", 120, 3600), number("start_hour", 0, 24)};
constexpr std::array kSurface{shaped("points", Shape::points), maybe(flag("walkable"))};

constexpr std::array kObjectFields{kLabel};
constexpr std::array kBody{word("interaction", "solid knockable decor"), number("radius", 4, 30),
                           number("height", 4, 160), maybe(number("friction", 0.5, 5)),
                           maybe(number("clearance", 4, 128))};
constexpr std::array kMeasure{word("kind", kMeasureKinds), word("axis", "x y z"), number("meters")};
constexpr std::array kContact{kAt, number("height", 0, 160), maybe(number("radius", 1, 64)),
                              maybe(numbers("size", 2, 0.1, 128)), maybe(number("heading_deg"))};
constexpr std::array kSeat{kAt, numbers("approach", 2), number("heading_deg")};
constexpr std::array kPart{word("shape", "box sphere cylinder cone pyramid icosphere capsule torus prism"), kMaterial,
                           kAt, numbers("size", 3), kRotation};
constexpr std::array kBeam{word("shape", "box cylinder capsule"),
                           kMaterial,
                           numbers("from", 3),
                           numbers("to", 3),
                           number("width"),
                           number("depth")};
constexpr std::array kVoxelFields{
    kMaterial, kAt, numbers("size", 3), wholes("grid", 3, 1, 32), maybe(wholes("chunks", 3, 1, 32)), kRotation};
constexpr std::array kCells{wholes("from", 3, 0, 32), wholes("to", 3, 0, 32), maybe(name("shape"))};
constexpr std::array kGroup{maybe(kAt), kRotation, kScale};
constexpr std::array kJoint{maybe(kAt), kRotation, maybe(name("bone"))};
constexpr std::array kMount{maybe(kAt), kRotation, name("bone")};

constexpr std::array kImpact{kMode};
constexpr std::array kZone{kAt, number("radius", 1, 64), number("height", 1, 160), kMode};
constexpr std::array kRule{word("kind", kMeasureKinds), kMode};
constexpr std::array kBounce{number("restitution", 0.1, 0.9), number("lift", 0.05, 0.8)};
constexpr std::array kBreak{number("speed", 40, 400), number("scatter", 0, 160),
                            number("lift", 0, 180),   number("spin", 0, 8),
                            number("lifetime", 2, 8), maybe(word("pattern", "scatter splinter crumble"))};
constexpr std::array kTopple{number("speed", 40, 400), number("duration", 0.25, 2), number("lifetime", 2, 8)};

constexpr std::array kRouteFields{word("kind", "ambient walk rail path water air street tram"),
                                  word("mode", "loop shuttle"), number("speed", 0.5, 160),
                                  maybe(number("wait_s", 0, 12)), maybe(number("altitude", 60, 300))};
constexpr std::array kPoint{numbers("at", 2)};
constexpr std::array kStop{numbers("at", 2), number("wait_s", 0.1, 30)};
constexpr std::array kPlace{name("object", "object"),
                            maybe(numbers("at", 2)),
                            maybe(name("route", "route")),
                            maybe(number("offset", 0, 2048)),
                            maybe(number("phase_s", 0, 3600)),
                            maybe(number("scale", 0.5, 2)),
                            maybe(kHeading),
                            maybe(word("role", "prop npc controllable ambient")),
                            maybe(name("behavior", "behavior")),
                            kMotion,
                            maybe(flag("parked"))};

constexpr std::array kWalk{number("speed", 4, 24), maybe(number("wait_s", 0, 5))};
constexpr std::array kRoam{number("radius", 20, 180),
                           number("speed", 2, 16),
                           number("alert", 20, 180),
                           number("flee_speed", 8, 60),
                           maybe(number("recover_s", 0.5, 10)),
                           maybe(word("gait", "walk hop"))};
constexpr std::array kFurnish{names("objects", "object"),
                              maybe(names("streets")),
                              maybe(names("sites")),
                              maybe(whole("count", 1, 12)),
                              number("spacing", 12, 800),
                              number("setback", 0, 120),
                              kSeed,
                              maybe(number("jitter", 0, 0.3)),
                              maybe(word("side", "both left right")),
                              maybe(word("facing", "along street varied")),
                              maybe(word("on", "verge sidewalk")),
                              maybe(word("role", "prop controllable")),
                              maybe(word("pose", "rest")),
                              kMotion,
                              maybe(names("grounds")),
                              maybe(names("omit")),
                              maybe(shaped("paving", Shape::colour))};
constexpr std::array kFlock{name("object", "object"),
                            numbers("at", 2),
                            numbers("radius", 2, 40, 1200),
                            whole("count", 1, 32),
                            number("altitude", 60, 300),
                            number("speed", 5, 80),
                            kSeed,
                            maybe(number("flap_hz", 0, 6)),
                            maybe(number("flap_deg", 0, 25))};

constexpr std::array kBehaviorFields{name("start")};
constexpr std::array kStateFields{word("action", "idle patrol perform"), maybe(word("face", "none player")),
                                  maybe(text("say", 240))};
constexpr std::array kOn{word("event", "after near_player far_player interact"),
                         name("to"),
                         maybe(number("seconds", 0.1, 300)),
                         maybe(number("radius", 10, 240)),
                         maybe(flag("familiar")),
                         maybe(name("requires")),
                         maybe(whole("shared_meals", 1, 1e9))};

constexpr Field kCredits = whole("credits", 0, 1e6);
constexpr Field kPay = whole("pay", 1, 1e6);
constexpr Field kSeconds = number("seconds", 1, 120);
constexpr Field kEffort = number("effort", 1, 50);
constexpr Field kEatSeconds = number("eat_s", 1, 12);
constexpr Field kCrew = whole("capacity", 1, 4);
constexpr Field kGrounds = maybe(names("grounds"));

constexpr std::array kGood{kLabel, maybe(number("food", 0, 100))};
constexpr std::array kAccount{name("actor"),
                              kCredits,
                              whole("capacity", 1, 32),
                              number("satiety", 0, 100),
                              number("drain_s", 0, 0.25),
                              maybe(flag("shop")),
                              maybe(name("work")),
                              maybe(names("works")),
                              maybe(name("repair")),
                              maybe(names("repairs")),
                              maybe(names("deliveries")),
                              maybe(name("meal")),
                              maybe(name("shift")),
                              maybe(name("social"))};
constexpr std::array kMarketFields{kLabel, name("actor"), kCredits, number("radius", 20, 80),
                                   maybe(numbers("hours", 2, 0, 24))};
constexpr std::array kLot{name("good"), whole("quantity", 0, 10000), whole("limit", 1, 10000),
                          maybe(whole("price", 1, 10000))};
constexpr std::array kWorkFields{kLabel,
                                 name("market"),
                                 maybe(name("input")),
                                 maybe(whole("take", 1, 10000)),
                                 maybe(name("output")),
                                 maybe(whole("make", 1, 10000)),
                                 kSeconds,
                                 kPay,
                                 kEffort,
                                 kCrew,
                                 maybe(whole("target", 0, 10000)),
                                 maybe(name("requires"))};
constexpr std::array kIngredient{name("good"), whole("take", 1, 10000)};
constexpr std::array kDelivery{
    kLabel, name("from"),      name("to"), name("good"), whole("quantity", 1, 32), kPay, maybe(whole("price", 0, 1e6)),
    kCrew,  maybe(name("on")), kGrounds};
constexpr std::array kRepair{kLabel,
                             name("market"),
                             name("on"),
                             kGrounds,
                             maybe(word("kind", kMeasureKinds)),
                             maybe(shaped("kinds", Shape::word_list, kMeasureKinds)),
                             name("input"),
                             whole("take", 1, 32),
                             kSeconds,
                             kPay,
                             kEffort,
                             maybe(number("dispatch_s", 0, 120))};
constexpr std::array kMeal{name("good"), names("markets"), name("on"), kGrounds, kEatSeconds, maybe(names("seats"))};
constexpr std::array kShift{name("market"), numbers("rest", 2), name("on"), kGrounds, maybe(number("lead_s", 0, 120))};
constexpr std::array kSocial{name("good"),
                             names("seats"),
                             name("on"),
                             kGrounds,
                             kEatSeconds,
                             maybe(number("cooldown_s", 30, 86400)),
                             maybe(number("max_fullness", 0, 100))};
constexpr std::array kMilestone{kLabel, word("kind", "work delivery repair shared_meal"), name("task"),
                                whole("count", 1, 1e9)};

constexpr Keyword carried(std::string_view name, unsigned in, Naming naming = Naming::named, Block opens = kNoBlock) {
  return {.name = name, .in = in, .opens = opens, .naming = naming, .use = Use::carried};
}

constexpr unsigned kShapes = kObject | kVisual;

constexpr auto kKeywords = std::to_array<Keyword>({
    {"let", ~0U, kLet},
    {"repeat", kShapes | kVoxels | kRoute | kOutline | kInterior | kGesture, kRepeat, kVisual},
    {"component", kTop, kComponent, kVisual},
    {"use", kShapes, kUse},
    {"include", kTop, kInclude},
    {.name = "asset", .fields = kAsset, .carried_fields = "control"},
    {.name = "world", .fields = kWorld, .naming = Naming::once, .carried_fields = "player"},
    {.name = "daylight", .fields = kDaylight, .naming = Naming::once},
    {.name = "surface", .fields = kSurface, .carried_fields = "color finish"},

    {"object", kTop, kObjectFields, kObject},
    {"body", kObject, kBody, kNoBlock, Naming::once},
    {"measure", kObject, kMeasure, kNoBlock, Naming::once},
    {"contact", kObject, kContact},
    {"seat", kObject, kSeat},
    {.name = "part", .in = kShapes, .fields = kPart, .carried_fields = "outline taper faceted deform motion cutaway"},
    {.name = "beam", .in = kShapes, .fields = kBeam, .carried_fields = "taper faceted deform motion"},
    {.name = "voxels", .in = kShapes, .fields = kVoxelFields, .opens = kVoxels, .carried_fields = "cutaway"},
    {"fill", kVoxels, kCells},
    {"cut", kVoxels, kCells},
    {"group", kShapes, kGroup, kVisual},
    {.name = "joint", .in = kShapes, .fields = kJoint, .opens = kVisual, .carried_fields = "motion"},
    {.name = "mount", .in = kObject, .fields = kMount, .opens = kVisual, .carried_fields = "motion"},
    {"fragment", kShapes, {}, kVisual},
    {"impact", kObject, kImpact, kNoBlock, Naming::once},
    {"zone", kObject, kZone, kVisual},
    {"rule", kTop, kRule, kNoBlock},

    {.name = "route", .fields = kRouteFields, .opens = kRoute, .carried_fields = "width surface gauge"},
    {"point", kRoute, kPoint, kNoBlock, Naming::repeated},
    {.name = "stop", .in = kRoute, .fields = kStop, .carried_fields = "site"},
    {.name = "place", .fields = kPlace, .carried_fields = "pose floor"},
    {"furnish", kTop, kFurnish},
    {"flock", kTop, kFlock},
    {"behavior", kTop, kBehaviorFields, kBehavior},
    {"state", kBehavior, kStateFields, kState},
    {"on", kState, kOn},

    {"economy", kTop, {}, kEconomy, Naming::once},
    {"good", kEconomy, kGood},
    {.name = "account",
     .in = kEconomy,
     .fields = kAccount,
     .carried_fields = "rest company commute attendance on grounds ration"},
    {.name = "market", .in = kEconomy, .fields = kMarketFields, .opens = kMarket, .carried_fields = "on owner sale"},
    {"lot", kMarket, kLot},
    {.name = "work",
     .in = kEconomy,
     .fields = kWorkFields,
     .opens = kWork,
     .carried_fields = "kind period_s requires_any equipment station gesture"},
    {"ingredient", kWork, kIngredient, kNoBlock, Naming::repeated},
    {"delivery", kEconomy, kDelivery},
    {.name = "repair",
     .in = kEconomy,
     .fields = kRepair,
     .carried_fields = "streets verge dry recover amount regrow_s seed_scale gesture"},
    {"meal", kEconomy, kMeal},
    {"shift", kEconomy, kShift},
    {.name = "social", .in = kEconomy, .fields = kSocial, .carried_fields = "peers markets"},
    {.name = "milestone", .in = kEconomy, .fields = kMilestone, .carried_fields = "peer"},

    carried("material", kTop),
    carried("road", kTop),
    carried("street", kTop),
    carried("junction", kTop),
    carried("crossing", kTop),
    carried("site", kTop),
    carried("hill", kTop),
    carried("tint", kTop),
    carried("bridge", kTop),
    carried("water", kTop),
    carried("effect", kTop),
    carried("checkpoint", kTop),
    carried("unresolved", kTop),
    carried("floor", kTop),
    carried("weather", kTop, Naming::once),
    carried("voxel_world", kTop, Naming::once),
    carried("strike", kTop, Naming::once),
    carried("marking", kTop, Naming::named, kOutline),
    carried("watercourse", kTop, Naming::named, kOutline),
    carried("sport", kTop, Naming::named, kSport),
    carried("scenario", kTop, Naming::named, kScenario),
    carried("ground", kObject, Naming::once),
    carried("foundation", kObject, Naming::once),
    carried("rideable", kObject, Naming::once),
    carried("lamp", kObject, Naming::once),
    carried("emit", kObject, Naming::once),
    carried("stairs", kObject),
    carried("interior", kObject, Naming::once, kInterior),
    carried("portal", kInterior),
    carried("team", kSport),
    carried("point", kOutline, Naming::repeated),
    carried("item", kScenario),
    carried("location", kScenario),
    carried("link", kScenario),
    carried("stock", kScenario),
    carried("service", kScenario),
    carried("agent", kScenario),
    carried("objective", kScenario),
    carried("ration", kEconomy),
    carried("rest", kEconomy),
    carried("station", kEconomy),
    carried("gesture", kEconomy, Naming::named, kGesture),
    carried("key", kGesture, Naming::repeated),
});

}  // namespace

std::span<const Keyword> keywords() { return kKeywords; }

std::span<const Field> mode_fields(std::string_view mode) {
  if (mode == "bounce") return kBounce;
  if (mode == "break") return kBreak;
  if (mode == "walk") return kWalk;
  if (mode == "roam") return kRoam;
  return kTopple;
}

const Field* find_field(std::span<const Field> fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

std::vector<std::string_view> split_words(std::string_view words) {
  std::vector<std::string_view> result;
  while (!words.empty()) {
    result.push_back(words.substr(0, words.find(' ')));
    words.remove_prefix(std::min(words.size(), result.back().size() + 1));
  }
  return result;
}

bool has_word(std::string_view words, std::string_view word) {
  return std::ranges::count(split_words(words), word) > 0;
}

std::string describe(const Field& field) {
  const std::string range = field.high == kAny ? "" : fmt::format(" from {} to {}", field.low, field.high);
  const std::string_view whole = field.is_whole ? "whole " : "";
  const std::string choices = fmt::format("{}", fmt::join(split_words(field.words), ", "));
  switch (field.shape) {
    case Shape::number: return fmt::format("a {}number{}", whole, range);
    case Shape::numbers:
      return field.count == 0 ? "an array of numbers"
                              : fmt::format("an array of {} {}numbers{}", field.count, whole, range);
    case Shape::points: return "an array of [x,y] points";
    case Shape::text: return fmt::format("a string of 1 to {} characters, not blank", field.high);
    case Shape::flag: return "true or false";
    case Shape::colour: return "a colour, as #rrggbb";
    case Shape::word: return "one of " + choices;
    case Shape::word_list: return "an array of words from " + choices;
    case Shape::name: return "a name";
    case Shape::names: return "an array of names";
    case Shape::point_or_name: return "[x,y] or a junction's name";
    case Shape::mode: return fmt::format("one of {}(...)", fmt::join(split_words(field.words), "(...), "));
    case Shape::carried: break;
  }
  return "any value";
}

}  // namespace world_npc::dream
