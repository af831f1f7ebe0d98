#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include <gmock/gmock.h>

#include "base/random.h"
#include "tests/dream/fixtures.h"

namespace world_npc::dream {
namespace {

using testing::StartsWith;

std::string object_with(const std::string& shapes, std::string_view id = "o") {
  return fmt::format(
      "object {}(label=\"O\"){{body(interaction=solid,radius=5,height=5);part "
      "p(shape=box,material=m,at=[0,0,0],size=[1,1,1]);{}}}",
      id, shapes);
}

std::string file_with(const std::string& statements) { return "dream 2; material m();" + statements; }

std::string nested(int depth, std::string_view open, std::string_view middle, std::string_view close) {
  return repeated(depth, open) + std::string(middle) + repeated(depth, close);
}

// m0 includes m1, and so on; the last holds an object.
Modules module_chain(int length, int includes_each = 1) {
  Modules modules;
  for (int i = 0; i < length; ++i) {
    const std::string includes = repeated(includes_each, fmt::format("include i{{0}}(module=m{});", i + 1));
    modules[fmt::format("m{}", i)] = file_with(i + 1 < length ? includes : object_with(""));
  }
  return modules;
}

TEST(Budgets, EachAllowsItsLimitAndRefusesOneMore) {
  const struct {
    const char* what;
    int limit;
    std::string (*statements)(int);
  } budgets[] = {
      {"characters", 65536, [](int n) { return "road r();//" + std::string(n - 35, 'x') + "😀"; }},
      {"objects", 16,
       [](int n) {
         return repeated(n, edited(edited(edited(object_with("", "o@"), "{", "{{"), "}", "}}"), "@", "{0}"));
       }},
      {"placements", 64, [](int n) { return object_with("") + repeated(n, "place p{0}(object=o,at=[0,0]);"); }},
      {"nesting", 15, [](int n) { return "road r(a=" + nested(n, "[", "", "]") + ");"; }},
      {"items", 256, [](int n) { return "road r(a=[" + repeated(n, "1,") + "]);"; }},
      {"expression", 32, [](int n) { return "road r(a=" + nested(n, "(", "1", ")") + ");"; }},
      {"chain forward", 64,
       [](int n) {
         return repeated(n - 1, "let k{0}(value=k{1});") + fmt::format("let k{}(value=1);road r();", n - 1);
       }},
      {"chain backward", 64,
       [](int n) { return "let k0(value=1);road r();" + repeated(n - 1, "let k{1}(value=k{0});"); }},
      {"parts", 32,
       [](int n) { return object_with(repeated(n - 1, "part p{0}(shape=box,material=m,at=[0,0,0],size=[1,1,1]);")); }},
      {"joints", 12, [](int n) { return object_with(repeated(n, "joint j{0}(){{}}")); }},
      {"joint depth", 4, [](int n) { return object_with(nested(n, "joint j(){{", "", "}}")); }},
      {"contacts", 8, [](int n) { return object_with(repeated(n, "contact c{0}(at=[0,0,0],radius=1,height=1);")); }},
      {"contacts indoors", 32,
       [](int n) { return object_with("interior(){}" + repeated(n, "contact c{0}(at=[0,0,0],radius=1,height=1);")); }},
      {"seats", 4,
       [](int n) { return object_with(repeated(n, "seat s{0}(at=[0,0,0],approach=[0,0],heading_deg=0);")); }},
      {"routes", 12,
       [](int n) {
         return "road r();" +
                repeated(n, "route r{0}(kind=walk,mode=shuttle,speed=1){{point(at=[0,0]);point(at=[9,0]);}}");
       }},
      {"behaviors", 16, [](int n) { return repeated(n, "behavior b{0}(start=s){{state s(action=idle){{}}}}"); }},
      {"statements", 2048,
       [](int n) {
         return object_with("repeat r(index=i,count=32){" + repeated(63, "group g{0}(){{}}") + "}") +
                repeated(n - 2021, "road r{0}();");
       }},
  };
  for (const auto& budget : budgets) {
    SCOPED_TRACE(budget.what);
    EXPECT_EQ(verdict(file_with(budget.statements(budget.limit))), "ok");
    EXPECT_THAT(verdict(file_with(budget.statements(budget.limit + 1))), StartsWith("E_BUDGET"));
  }
}

TEST(Budgets, BoundAProjectsModules) {
  const std::string entry = "dream 2; include a(module=m0);";
  EXPECT_EQ(verdict(entry, module_chain(8)), "ok");
  EXPECT_THAT(verdict(entry, module_chain(9)), StartsWith("E_BUDGET"));
  EXPECT_THAT(verdict("dream 2; include near(module=m4); include far(module=m0);", module_chain(9)),
              StartsWith("E_BUDGET"));
  EXPECT_THAT(verdict("dream 2;" + repeated(17, "include i{0}(module=m0);"), module_chain(1)), StartsWith("E_BUDGET"));

  const auto wide = [](int hubs, const std::string& leaf) {
    return compile("dream 2;" + repeated(hubs, "include i{0}(module=hub{0});"), [&](std::string_view name) {
      return name.starts_with("hub")
                 ? "dream 2;" + repeated(9, fmt::format("include i{{0}}(module=in_{}_{{0}});", name))
                 : file_with(leaf);
    });
  };
  const std::string five =
      object_with("", "a") + object_with("", "b") + object_with("", "c") + object_with("", "d") + object_with("", "e");
  EXPECT_TRUE(wide(4, object_with("")));
  EXPECT_EQ(wide(5, object_with("")).error().message, "there are more than 40 modules");
  EXPECT_EQ(wide(4, five).error().message, "there are more than 144 objects in the project");
  EXPECT_EQ(wide(1, object_with("") + std::string(60000, ' ')).error().message,
            "there are more than 524288 characters in the project");
}

struct Bomb {
  const char* what;
  std::string source;
  const char* verdict = "E_BUDGET";
  Modules modules;
};

std::vector<Bomb> bombs() {
  const std::string start = object_with("use u(component=c0);");
  const std::string entry = "dream 2; include a(module=m0);";
  const std::string many_repeats = "repeat a(index=i,count=32){repeat b(index=j,count=32){";
  Modules ring = module_chain(5);
  ring["m4"] = entry;
  return {
      {"nested repeats", file_with(object_with(nested(14, "repeat r(index=i,count=32){{", "", "}}")))},
      {"nested repeats in Dream 1", "dream 1; object \"O\" {" + nested(14, "repeat i 32 {{", "", "}}") + "}"},
      {"doubling components",
       file_with(start + repeated(14, "component c{0}(){{use a(component=c{1});use b(component=c{1});}}") +
                 "component c14(){}")},
      {"a chain of components",
       file_with(start + repeated(800, "component c{0}(){{use a(component=c{1});}}") + "component c800(){}")},
      {"a chain of constants", file_with(repeated(1100, "let k{0}(value=k{1}+k{1});") + "let k1100(value=0);")},
      {"brackets", "dream 2; road r(a=" + std::string(11000, '[')},
      {"parentheses", "dream 2; road r(a=" + std::string(11000, '(')},
      {"signs", "dream 2; road r(a=" + std::string(11000, '-')},
      {"constructors", "dream 2; road r(a=" + repeated(2900, "spin(a=")},
      {"blocks", "dream 1;" + repeated(5000, "group {{")},
      {"tokens", "dream 2; road r(a=" + repeated(7000, "1+")},
      {"a long sum in repeats", file_with(object_with(many_repeats + "let k(value=" + repeated(5000, "i+") + "1);}}"))},
      {"a large array in repeats", file_with(object_with(many_repeats + "joint j(motion=[" +
                                                         repeated(20, "[" + repeated(250, "1,") + "],") + "]){}}}"))},
      {"size", std::string(8 << 20, ' ')},
      {"a ring of modules", entry, "E_CYCLE", ring},
      {"diamonds of modules, too deep", entry, "E_BUDGET", module_chain(30, 16)},
      {"diamonds of modules, each merged once", entry, "ok", module_chain(8, 16)},
  };
}

// Relative to what the process has mapped already, which under a sanitizer is a great deal.
[[noreturn]] void compile_under_caps(const Bomb& bomb) {
  rlim_t mapped_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages;
  const rlim_t bytes = mapped_pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + (rlim_t{64} << 20);
  const rlimit memory{bytes, bytes};
  const rlimit cpu_seconds{2, 2};
  if (setrlimit(RLIMIT_AS, &memory) != 0 || setrlimit(RLIMIT_CPU, &cpu_seconds) != 0) std::_Exit(2);
  std::fputs(verdict(bomb.source, bomb.modules).c_str(), stderr);
  std::_Exit(0);
}

TEST(BudgetsDeathTest, SourceBuiltToBlowUpIsSettledWithin64MegabytesAndTwoSeconds) {
  for (const Bomb& bomb : bombs()) {
    EXPECT_EXIT(compile_under_caps(bomb), testing::ExitedWithCode(0), std::string("^") + bomb.verdict) << bomb.what;
  }
}

TEST(Budgets, MangledSourceGivesAnErrorWithAPlaceAndAHint) {
  Random random{1};
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string source(kQuay);
    const std::string moved = source.substr(random.below(source.size()), random.below(20));
    source.replace(random.below(source.size()), random.below(20), moved);
    const auto scene = compile(source);
    if (scene) continue;
    ++refused;
    const CompileError& error = scene.error();
    ASSERT_TRUE(error.line >= 1 && error.column >= 1 && !error.hint.empty() && error.path.starts_with("dream"))
        << source;
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace world_npc::dream
