#pragma once

#include <filesystem>
#include <variant>

#include "fluvia/keys.hpp"
#include "fluvia/simulation.hpp"

namespace fluvia::cfd {

struct Model {
  std::variant<std::filesystem::path, MeshArrays> mesh;  ///< A Gmsh file, or arrays.
  /// A file in PyFR's format, and keys such as "solver.order". docs/cfd.md lists them.
  CaseKeys configuration;
};

/// Its values are "mass" and "mass_lost". Its fields are "Density", "Velocity" and "Pressure", and the
/// "Points" that they are at.
class Simulation : public BasicSimulation {
 public:
  /// Throws InputError if the model is at fault.
  explicit Simulation(const Model& model, const RunOptions& options = {});

  Simulation fork(const RunOptions& options = {});

 private:
  explicit Simulation(std::unique_ptr<run::LiveRun> live);
};

/// Runs a model as `fluvia cfd` does.
RunOutcome simulate(const Model& model, const RunOptions& options = {});
RunOutcome simulate(const std::filesystem::path& mesh, const std::filesystem::path& configuration,
                    const RunOptions& options = {});

}  // namespace fluvia::cfd
