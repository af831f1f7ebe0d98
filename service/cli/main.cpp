#include <csignal>
#include <functional>
#include <map>
#include <string>

#include <CLI/CLI.hpp>

#include "director/rule_table.h"
#include "service/cli/commands.h"

extern char** environ;

namespace world_npc::cli {
namespace {

std::map<std::string, std::string> read_environment() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string::npos) variables[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return variables;
}

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "world-npc " WORLD_NPC_VERSION);
    add_serve();
    add_simulate();
    add_check();
    add_token();
    add_new_town();
    add_import_card();
    add_copies();
    add_import_state();
    CLI::App& probe = add("doctor", "Try the configured model server with a plan and a line of dialogue",
                          "world-npc doctor --world harbor", doctor);
    add_world(probe);
  }

  int run(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kWrongUsage;
    }
    return commands_.at(app_.get_subcommands().front())();
  }

 private:
  CLI::App& add(const std::string& name, const std::string& summary, const std::string& example,
                std::function<int()> command) {
    CLI::App* added = app_.add_subcommand(name, summary)->footer("Example:\n  " + example);
    commands_[added] = std::move(command);
    return *added;
  }

  // For a command that reads the settings.
  CLI::App& add(const std::string& name, const std::string& summary, const std::string& example,
                const std::function<int(const config::Settings&)>& command) {
    CLI::App& added = add(name, summary, example, [this, command] {
      sources_.environment = read_environment();
      const auto [settings, problems] = config::load_settings(sources_);
      print_problems(problems);
      if (!has_errors(problems)) return command(settings);
      return problems.back().code == "bad_flag" ? kWrongUsage : kFailed;
    });
    added.add_option("--config", sources_.config_file, "A JSON file of settings")->type_name("FILE");
    return added;
  }

  // A flag that is also a setting, and is checked as one.
  CLI::Option* add_setting(CLI::App& command, const std::string& flag, const std::string& type,
                           const std::string& help) {
    return command.add_option(flag, sources_.flags[flag], help)->type_name(type);
  }

  void add_world(CLI::App& command) {
    add_setting(command, "--world", "WORLD",
                "A world.json, its folder, a .dream file or a bundled town (default: harbor)");
  }

  // They are too many to list in the help.
  template <class AnyRules>
  void add_rules(CLI::App& command, const std::string& prefix) {
    for (const std::string_view rule : director::rule_names<AnyRules>()) {
      const std::string flag = prefix + director::split_words(rule, '-');
      const std::string as_in_files = prefix + director::split_words(rule, '_');
      command.add_option(flag == as_in_files ? flag : flag + "," + as_in_files, sources_.flags[flag])->group("");
    }
  }

  void add_serve() {
    CLI::App& command = add("serve", "Run the service", "world-npc serve --world whale-town --time-scale 60",
                            [this](const config::Settings& settings) { return serve(settings, prints_token_); });
    command.add_flag("--print-token", prints_token_,
                     "Put a token in the console's link even if the output is redirected");
    add_world(command);
    add_setting(command, "--templates", "DIR",
                "Host many worlds, made from the towns in this folder and the bundled ones");
    add_setting(command, "--data", "DIR", "Host many worlds, and keep them in this folder (default: data)");
    add_setting(command, "--host", "HOST", "The address to listen on (default: 127.0.0.1)");
    add_setting(command, "--port", "PORT", "The HTTP port (default: 8080)");
    add_setting(command, "--gateway-port", "PORT", "The WebSocket port (default: 8081)");
    add_setting(command, "--state", "FILE", "The state file (default: data/<worldId>.db)");
    add_setting(command, "--time-scale", "X", "World time for each real second; 0 holds it still. Development only");
    add_setting(command, "--start-time", "TIME", "ISO 8601 or Unix milliseconds. Development only");
    add_setting(command, "--seed", "N", "Varies the days that no model plans (default: 1)");
    add_rules<director::Rules>(command, "--director-");
    add_rules<director::WaveRules>(command, "--waves-");
    command.footer(
        "Defaults for matches:\n  --director-RULE X, --waves-RULE X, such as --director-peak-per-player 9\n\n" +
        command.get_footer());
    add_setting(command, "--record", "FILE", "Add this run to a recording, for replay. Development only");
  }

  void add_simulate() {
    CLI::App& command = add("simulate", "Run some days as fast as possible, and print every event",
                            "world-npc simulate --start-time 2026-03-05T06:00 --days 1",
                            [this](const config::Settings& settings) { return simulate(settings, simulation_); });
    add_world(command);
    add_setting(command, "--start-time", "TIME", "ISO 8601 or Unix milliseconds")->required();
    command.add_option("--days", simulation_.days, "Calendar days to run")->required()->check(CLI::Range(1, 36'500));
    add_setting(command, "--seed", "N", "Varies the days that no model plans (default: 1)");
    command.add_option("--script", simulation_.script, "Timed API calls, one JSON object a line")->type_name("FILE");
    add_setting(command, "--record", "FILE", "Add this run to a recording, for replay");
    command.add_flag("--quiet", simulation_.quiet, "Print only the summary");
  }

  void add_check() {
    CLI::App& command = add("check", "Report every problem in a world, Dream or dialog file",
                            "world-npc check my-town/", [this] { return check(path_, as_json_, walls_); });
    command.add_option("path", path_, "A file, a world's folder or a bundled town")->required();
    command.add_flag("--json", as_json_, "Print one JSON object");
    command.add_option("--map", walls_.maps, "A Tiled map whose walls the world must keep clear of; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_wall_names(command);
  }

  void add_wall_names(CLI::App& command) {
    command.add_option("--walls", walls_.layers, "A tile or object layer that holds walls; may be repeated")
        ->type_name("LAYER")
        ->allow_extra_args(false);
    command.add_option("--wall-property", walls_.property, "The property that is true on wall tiles")
        ->type_name("NAME");
  }

  void add_token() {
    CLI::App& command =
        add("token", "Print a token for the API", "world-npc token --subject my-game --role backend --ttl 8h",
            [this](const config::Settings& settings) {
              token_.names_a_world = !sources_.flags["--world"].empty();
              return token(settings, token_);
            });
    command.add_option("--subject", token_.subject, "Whom it is for: a resident's userId, or any name")->required();
    command.add_option("--role", token_.role, "Leave out for a resident")
        ->transform(CLI::IsMember({"backend", "monitor", "resident"}, CLI::ignore_case));
    command.add_option("--ttl", token_.ttl, "How long it lasts, such as 90s, 15m, 1h or 7d (default: 1h)");
    add_setting(command, "--state", "FILE", "The state file whose development secret signs it");
    add_setting(command, "--data", "DIR", "The same, for a folder of many worlds");
    command.add_option("--world-id", token_.world_id, "The only one of many worlds that takes it")->type_name("ID");
    add_world(command);
  }

  void add_copies() {
    add("replay", "Run a recording again, with no model, and print its events", "world-npc replay run.jsonl",
        [this] { return replay(path_); })
        .add_option("file", path_, "Made by --record")
        ->required();
    CLI::App& command =
        add("backup", "Copy the state, even while it is being served",
            "world-npc backup monday.db --state data/harbor.db", [this](const config::Settings& settings) {
              return backup(settings, path_, !sources_.flags["--world"].empty());
            });
    command.add_option("file", path_, "The copy to make. An earlier copy of the same world is replaced")->required();
    add_setting(command, "--state", "FILE", "The state file to copy (default: data/<worldId>.db)");
    add_setting(command, "--data", "DIR", "A folder of many worlds, to copy into a folder");
    add_world(command);

    CLI::App& restoring =
        add("restore", "Put a backup in the place of a state that is not being served",
            "world-npc restore monday.db --state data/harbor.db",
            [this](const config::Settings& settings) { return restore(settings, path_, only_world_); });
    restoring.add_option("file", path_, "Made by backup or rescue")->required();
    add_setting(restoring, "--state", "FILE", "The state file to replace (default: data/<worldId>.db)");
    add_setting(restoring, "--data", "DIR", "A folder of many worlds, to restore from a folder");
    restoring.add_option("--world-id", only_world_, "Only this one of them")->type_name("ID");

    CLI::App& rescuing =
        add("rescue", "Copy what is sound of a damaged state into a new file",
            "world-npc rescue saved.db --state data/harbor.db", [this](const config::Settings& settings) {
              return rescue(settings, path_, !sources_.flags["--world"].empty());
            });
    rescuing.add_option("file", path_, "The new file")->required();
    add_setting(rescuing, "--state", "FILE", "The damaged state file (default: data/<worldId>.db)");
    add_world(rescuing);
  }

  void add_import_state() {
    CLI::App& command =
        add("import-state", "Copy a folder of worlds, or one state file, into the database",
            "WORLD_NPC_DATABASE_URL=postgresql://db/towns world-npc import-state data",
            [this](const config::Settings& settings) { return import_state(settings, path_, only_world_, template_); });
    command.add_option("source", path_, "What --data or --state named. It must not be being served")->required();
    command.add_option("--world-id", only_world_, "For a file: its id among the worlds (default: its town's)")
        ->type_name("ID");
    command.add_option("--template", template_, "For a file: its template (default: its town's id)")->type_name("NAME");
    add_setting(command, "--templates", "DIR", "For a file: the folder that holds that template");
    add_setting(command, "--seed", "N", "For a file: the seed that it was served with (default: 1)");
  }

  void add_new_town() {
    add("init", "Write a small commented town to start from", "world-npc init my-town", [this] { return init(path_); })
        .add_option("folder", path_, "Where to write it")
        ->required();
    CLI::App& command = add("import-tiled", "Make a town from Tiled maps, or bring one up to date with them",
                            "world-npc import-tiled village.tmx inn.tmx --out my-town",
                            [this] { return import_tiled(walls_, path_, radius_); });
    command.add_option("maps", walls_.maps, "TMX or JSON maps")->required();
    command.add_option("--out", path_, "The town's folder")->type_name("DIR")->required();
    add_wall_names(command);
    command
        .add_option("--radius", radius_, "The footprint to make room for, in pixels (default: the widest NPC's, or 12)")
        ->check(CLI::Range(0.0, 10'000.0));
  }

  void add_import_card() {
    CLI::App& command = add("import-card", "Add Character Cards to a town, as NPCs",
                            "world-npc import-card mira.png tomas.json --out my-town",
                            [this] { return import_card(cards_, path_, home_); });
    command.add_option("cards", cards_, "V1, V2 or V3 cards, as JSON or PNG")->required();
    command.add_option("--out", path_, "The town's folder")->type_name("DIR")->required();
    command.add_option("--home", home_, "Where they live: a place's id or name (default: an empty home, or an inn)")
        ->type_name("PLACE");
  }

  CLI::App app_{"Runs a game's townspeople.", "world-npc"};
  std::map<const CLI::App*, std::function<int()>> commands_;
  config::SettingSources sources_;
  SimulateOptions simulation_;
  TokenOptions token_;
  WallOptions walls_;
  std::optional<double> radius_;
  std::vector<std::string> cards_;
  std::string home_;
  std::string only_world_;
  std::string template_;
  std::string path_;
  bool as_json_ = false;
  bool prints_token_ = false;
};

}  // namespace
}  // namespace world_npc::cli

int main(int count, char** words) {
  // A closed socket or a file at its size limit is an error to report, not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return world_npc::cli::CommandLine().run(count, words);
}
