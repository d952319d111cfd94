#include <algorithm>

#include "reservoir/output/eclipse_files.hpp"
#include "reservoir/output/eclipse_headers.hpp"

namespace fluvia::reservoir {
namespace {

void write_test_head(formats::EclipseFile& file, const Case& model, const FormationTest& test, double time) {
  const units::System& unit = model.reporting.units;
  const auto name = [&](Measure measure) { return result_unit(measure, unit).name; };
  const Date date = Date{}.after(static_cast<double>(model.start) + time);
  const std::string grid = test.local_grid < 0 ? "" : model.grid.local_grids[test.local_grid].name;
  file.reals("TIME", single({time}, unit.time));
  file.integers("DATE", std::array{date.day, date.month, date.year});
  file.texts("WELLETC",
             std::array<std::string, 16>{name(Measure::time), model.schedule.well_names[test.well], grid,
                                         std::array{"METRES", "FEET", "CM"}[system_code(unit) - 1],
                                         name(Measure::pressure), test.with_flows ? "RP" : "R", "STANDARD",
                                         name(Measure::liquid_rate), name(Measure::gas_rate),
                                         name(Measure::reservoir_rate)});
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<int> places;
    for (const Connection& connection : test.connections) places.push_back(connection.position[axis] + 1);
    file.integers(std::string("CON") + "IJK"[axis] + "POS", places);
  }
  file.texts("HOSTGRID", std::vector(test.connections.size(), grid));
}

void write_test_flows(formats::EclipseFile& file, const Case& model, const FormationTest& test,
                      const WellResult& well) {
  const units::System& unit = model.reporting.units;
  std::vector<double> depths;
  std::vector<double> pressures;
  PerPhase<std::vector<double>> rates;
  for (const Connection& connection : test.connections) {
    const ConnectionResult& result =
        *std::ranges::find(well.connections, connection.cell, &ConnectionResult::cell);
    depths.push_back(connection.depth);
    pressures.push_back(result.pressure);
    for (int phase = 0; phase < phase_count; ++phase) rates[phase].push_back(result.rate[phase]);
  }
  file.reals("CONDEPTH", single(depths, unit.length));
  file.reals("CONPRES", single(pressures, unit.pressure));
  for (const Phase phase : {oil, water, gas})
    file.reals(std::string("CON") + "WOG"[phase] + "RAT",
               single(rates[phase], unit_of(unit, rate_control(phase))));
}

}  // namespace

void append_formation_test(formats::EclipseFile& file, const Case& model, const FormationTest& test,
                           const Readings& results) {
  write_test_head(file, model, test, results.time);
  std::vector<int> cells;
  std::vector<double> depths;
  for (const Connection& connection : test.connections) {
    cells.push_back(connection.cell);
    depths.push_back(model.grid.depth[connection.cell]);
  }
  const units::System& unit = model.reporting.units;
  file.reals("DEPTH", single(depths, unit.length));
  file.reals("PRESSURE", single(results.cell_values(CellField::pressure, cells), unit.pressure));
  file.reals("SWAT", single(results.cell_values(CellField::water_saturation, cells)));
  file.reals("SGAS", single(results.cell_values(CellField::gas_saturation, cells)));
  if (test.with_flows) write_test_flows(file, model, test, results.wells[test.well]);
  file.flush();
}

}  // namespace fluvia::reservoir
