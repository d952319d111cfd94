#include "cli/commands.hpp"

#include "cfd/simulate.hpp"
#include "device/open_device.hpp"
#include "flood/simulate.hpp"
#include "fluvia/reservoir.hpp"
#include "mhd/simulate.hpp"
#include "ode/simulate.hpp"

namespace fluvia::cli {

std::vector<SolverCommand> solver_commands() {
  return {
      {"reservoir",
       "Simulate a reservoir, from a deck in the ECLIPSE format",
       {"DECK.DATA"},
       [](const Inputs& files, const RunOptions& options) { return reservoir::simulate(files[0], options); }},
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
