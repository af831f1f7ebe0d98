#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "dream/compile.h"

namespace world_npc::dream {

// A porter who paces a quay and answers when hailed, and a stack of three boards that breaks.
inline constexpr std::string_view kQuay = R"(dream 2;
material oak(style=grain,colors=[#8a6a44,#5c4428]);
object porter(label="Porter"){
  body(interaction=decor,radius=5,height=18);
  part coat(shape=box,material=oak,at=[0,9,0],size=[4,18,4]);
}
object stack(label="Stack of boards"){
  body(interaction=solid,radius=10,height=12);
  impact(mode=break(speed=100,scatter=40,lift=80,spin=2,lifetime=4));
  repeat layers(index=n,count=3){
    part board(shape=box,material=oak,at=[0,2+n*4,0],size=[16,4,16]);
  }
}
route quay(kind=ambient,mode=shuttle,speed=10,wait_s=2){
  point(at=[100,100]);
  point(at=[200,100]);
}
behavior rounds(start=walking){
  state walking(action=patrol){ on greet(event=interact,to=answering,radius=40); }
  state answering(action=idle,face=player,say="Mind the ropes."){ on resume(event=after,to=walking,seconds=10); }
}
place ivo(object=porter,route=quay,role=npc,behavior=rounds);
place timber(object=stack,at=[300,300]);
)";

inline constexpr std::string_view kWorld = "world(size=[2000,2000],spawn=[10,10],heading_deg=0);";

using Modules = std::map<std::string, std::string, std::less<>>;

// Replaces the first `from`, which must be there; an empty `from` appends.
inline std::string edited(std::string_view source, std::string_view from, std::string_view to) {
  std::string text(source);
  return text.replace(from.empty() ? text.size() : text.find(from), from.size(), to);
}

// `pattern` once for each number from 0, which stands for {0}; {1} is the next number.
inline std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

inline auto compile_with(std::string_view source, const Modules& modules) {
  return compile(source, [&](std::string_view name) {
    const auto found = modules.find(name);
    return found == modules.end() ? std::nullopt : std::optional(found->second);
  });
}

// "ok", or the error's code and message.
inline std::string verdict(std::string_view source, const Modules& modules = {}) {
  const auto scene = compile_with(source, modules);
  return scene ? "ok" : fmt::format("{}: {}", to_string(scene.error().code), scene.error().message);
}

inline std::shared_ptr<const Scene> compiled(std::string_view source, const Modules& modules = {}) {
  auto scene = compile_with(source, modules);
  if (!scene) throw std::runtime_error(to_string(to_diagnostic(scene.error(), "test.dream")));
  return *scene;
}

}  // namespace world_npc::dream
