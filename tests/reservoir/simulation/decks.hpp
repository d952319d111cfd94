#pragma once

#include <string>

#include "reservoir/simulation/simulator.hpp"

// Two families of decks. Each has one set of features, so that its kernels are compiled once.

namespace fluvia::reservoir {

inline constexpr double day = 86400;
inline constexpr double bar = 1e5;
inline constexpr double millidarcy = 9.869232667160130e-16;

/// Oil and water in a row of cells, in metric units: 100 mD, porosity 0.25, 200 bar, no water at first.
/// Both liquids have B = 1 and straight relative permeabilities.
struct RowDeck {
  int cells = 10;
  double length = 100;  ///< The cross-section is 10 m by 10 m.
  double compressibility = 1e-9;
  double water_saturation = 0;
  std::string solution;
  std::string schedule;

  std::string text() const;
};

/// Three phases in 3 x 2 x 6 cells, with every feature that changes a kernel. Water lies below 2050 m and gas
/// above 2010 m.
std::string layered_deck(const std::string& schedule);
/// A segmented producer under tubing-head control, and injectors of water and gas.
std::string layered_wells();

Case case_of(const std::string& deck);

/// A simulator with all that it needs.
struct TestRun {
  TestRun(device::Device& device, const std::string& deck, const SimulatorOptions& options = {})
      : model(case_of(deck)), simulator(device, model, options, state, phases) {}

  Readings next_report();
  Readings finish();
  std::vector<double> field(CellField field) { return simulator.results().cell_values(field, {}); }

  Case model;
  run::StateSet state;
  run::PhaseTimes phases;
  Simulator simulator;
};

/// Runs to the next report time, and holds the Jacobian near there against finite differences.
void expect_exact_jacobian(TestRun& simulation);

/// Tolerances that leave only the error of the discretisation.
SimulatorOptions strict_options(double longest_step_days = 365);

}  // namespace fluvia::reservoir
