#include "run/examples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::run {

const std::vector<Example>& examples() {
  // clang-format off
  static const std::vector<Example> all{
      {"oil-field", "reservoir", "A tilted field with a gas cap, depleted and then flooded with water", {"DEMO.DATA"}},
      {"co2-aquifer", "reservoir", "CO2 stored in a saline aquifer", {"CO2_AQUIFER.DATA"}},
      {"hydrogen", "reservoir", "Hydrogen stored and drawn again", {"HYDROGEN.DATA"}},
      {"doublet", "reservoir", "A geothermal doublet", {"DOUBLET.DATA"}},
      {"gas-flood", "reservoir", "A gas flood, with an equation of state", {"GAS_FLOOD.DATA"}},
      {"waterflood", "optimize", "The injection rates that earn most", {"WATERFLOOD.DATA", "waterflood.toml"}},
      {"match", "optimize", "A permeability field, matched to the history of its wells", {"MATCH.DATA", "match.toml"},
       {"observed.csv"}},
      {"twin", "ensemble", "Fifty permeability fields, matched to one history, and two forecasts of each",
       {"TWIN.DATA", "twin.toml"}, {"twin.csv"}},
      {"valley", "flood", "A flood wave in a valley, with rain and a dye", {"valley.toml"},
       {"valley.asc", "gauges.csv", "hydrograph.csv", "storm.csv"}},
      {"neuron", "ode", "A spiking neuron, swept over its input and its adaptation", {"neuron.toml"},
       {"neuron.txt", "background.csv"}},
      {"outbreak", "ode", "An epidemic, fitted to counts of cases, with confidence intervals", {"outbreak.toml"},
       {"outbreak.txt", "cases.csv"}},
      {"outbreak-abc", "ode", "The posterior of the same epidemic", {"outbreak_abc.toml"},
       {"outbreak.txt", "cases.csv"}},
      {"dosing", "ode", "Patients with doses of their own, in a model from SBML", {"dosing.toml"},
       {"drug.xml", "patients.csv", "doses.csv"}},
      {"bump", "cfd", "Subsonic flow over a bump", {"bump.msh", "bump.ini"}},
      {"wing", "cfd", "Steady viscous flow round an aerofoil, by implicit steps", {"wing.msh", "wing.ini"}},
      {"field-loop", "mhd", "A magnetic loop carried across a periodic box", {"field_loop.toml"}},
      {"torus", "mhd", "A magnetised torus round a spinning black hole", {"torus.toml"}},
      {"jet", "mhd", "A magnetised relativistic jet that bores through dense gas", {"jet.toml"}},
      {"disc", "mhd", "A thin, cooled disc in which the magnetorotational instability grows", {"disc.toml"}},
  };
  // clang-format on
  return all;
}

const Example& write_example(const std::string& name, const std::filesystem::path& folder, bool force) {
  const auto example = std::ranges::find(examples(), name, &Example::name);
  if (example == examples().end()) {
    std::vector<std::string> names;
    for (const Example& known : examples()) names.push_back(known.name);
    const std::string hint = suggestion(name, names);
    throw InputError(fmt::format("there is no example \"{}\"{}", name,
                                 hint.empty() ? "; the examples are " + join(names, ", ") : hint));
  }
  std::map<std::filesystem::path, std::string_view> files;
  for (const EmbeddedFile& file : example_files()) {
    const std::string own_name = std::filesystem::path(file.path).filename();
    if (std::ranges::count(example->inputs, own_name) + std::ranges::count(example->others, own_name) > 0)
      files[folder / own_name] = file.text;
  }
  for (const auto& [file, text] : files) {
    if (!force && std::filesystem::exists(file) && read_file(file) != text)
      throw InputError(
          {file.string()},
          "this file is not the example's; choose another folder with --out, or replace it with --force");
  }
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw InputError({folder.string()}, "cannot make the folder: " + failure.message());
  for (const auto& [file, text] : files) write_file(file, text);
  return *example;
}

}  // namespace fluvia::run
