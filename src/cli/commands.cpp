#include "cli/commands.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "device/open_device.hpp"
#include "fluvia/adjoint.hpp"
#include "fluvia/error.hpp"
#include "fluvia/reservoir.hpp"
#include "fluvia/solvers.hpp"
#include "run/examples.hpp"
#include "run/folder.hpp"
#include "run/report/report.hpp"

namespace fluvia::cli {

std::string example_command(const std::string& name, std::filesystem::path folder, bool force) {
  std::string text;
  if (name.empty()) {
    for (const run::Example& example : run::examples())
      text += fmt::format("  {:<14}{:<11}{}\n", example.name, example.command, example.description);
    return text + "\n`fluvia example NAME` writes one into the folder NAME.\n";
  }
  if (folder.empty()) folder = name;
  const run::Example& example = run::write_example(name, folder, force);
  for (const std::string& input : example.inputs) {
    const std::string file = folder / input;
    text += file.find(' ') == std::string::npos ? " " + file : " '" + file + "'";
  }
  return fmt::format("{}. Run it with\n\n  fluvia {}{}\n", example.description, example.command, text);
}

std::string report_command(const Inputs& folders, std::filesystem::path file) {
  const std::string page = run::report::page_of(folders);
  if (file.empty() && folders.size() == 1) {
    file = folders.front() / run::report_name;
  } else {
    if (file.empty()) file = "comparison.html";
    if (std::filesystem::exists(file) && !run::report::is_report(file))
      throw InputError({file.string()}, "this is not a report, and stays; name another file with --out");
  }
  write_file(file, page);
  return file.string() + "\n";
}

std::vector<SolverCommand> solver_commands() {
  return {
      {"reservoir",
       "Simulate a reservoir, from a deck in the ECLIPSE format",
       {"DECK.DATA"},
       [](const Inputs& files, const RunOptions& options) { return reservoir::simulate(files[0], options); }},
      {"gradient",
       "Differentiate an objective of a reservoir by its parameters",
       {"DECK.DATA", "STUDY.toml"},
       [](const Inputs& files, const RunOptions& options) {
         return reservoir::gradient(files[0], files[1], options);
       }},
      {"optimize",
       "Match a reservoir's history, or find its best controls",
       {"DECK.DATA", "STUDY.toml"},
       [](const Inputs& files, const RunOptions& options) {
         return reservoir::optimize(files[0], files[1], options);
       }},
      {"ensemble",
       "Match and forecast many realisations of a reservoir",
       {"DECK.DATA", "STUDY.toml"},
       [](const Inputs& files, const RunOptions& options) {
         return reservoir::ensemble(files[0], files[1], options);
       }},
      {"flood",
       "Simulate a flood, from a case file or the modset.json of FLUXOS",
       {"CASE.toml"},
       [](const Inputs& files, const RunOptions& options) { return flood::simulate(files[0], options); }},
      {"ode",
       "Integrate many runs of a system of differential equations",
       {"CASE.toml"},
       [](const Inputs& files, const RunOptions& options) { return ode::simulate(files[0], options); }},
      {"cfd",
       "Simulate compressible flow, from a Gmsh mesh and a configuration in PyFR's format",
       {"MESH.msh", "CASE.ini"},
       [](const Inputs& files, const RunOptions& options) {
         return cfd::simulate(files[0], files[1], options);
       }},
      {"mhd",
       "Simulate a magnetised plasma, from a case file or a .par file of DPEcho",
       {"CASE.toml"},
       [](const Inputs& files, const RunOptions& options) { return mhd::simulate(files[0], options); }},
  };
}

std::vector<QueryCommand> query_commands() {
  return {{"devices", "List what can run here, and why the rest cannot", device::describe_devices}};
}

}  // namespace fluvia::cli
