#pragma once

#include "reservoir/deck/read_case.hpp"
#include "reservoir/output/writer.hpp"
#include "reservoir/simulation/simulator.hpp"
#include "run/settings.hpp"

namespace fluvia::reservoir {

/// What `--set` says about the numerical method. docs/reservoir.md lists the keys.
SimulatorOptions simulator_options(run::Settings& settings, SimulatorOptions options = {});
OutputOptions output_options(run::Settings& settings);
ReadOptions read_options(run::Settings& settings, const std::vector<std::string>& allow);

}  // namespace fluvia::reservoir
