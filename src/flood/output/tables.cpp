#include "flood/output/tables.hpp"

namespace fluvia::flood {
namespace {

std::vector<int> gauge_cells(const Case& model) {
  std::vector<int> cells;
  for (const Gauge& gauge : model.gauges) cells.push_back(gauge.cell);
  return cells;
}

std::vector<std::string> gauge_columns(const Case& model) {
  std::vector<std::string> columns = {"t", "id", "level", "depth", "u", "v"};
  for (const Solute& solute : model.solutes) columns.push_back("concentration_" + solute.name);
  return columns;
}

}  // namespace

GaugeTables::GaugeTables(const Case& model, const Solver& solver, run::Destination& destination,
                         long long kept_bytes)
    : model_(model), solver_(solver), destination_(destination), probe_(solver.probe(gauge_cells(model))) {
  if (solver.ranks().root())
    rows_ = destination.growing_table("gauges.csv", gauge_columns(model), kept_bytes);
}

std::vector<std::vector<double>> GaugeTables::readings() const {
  const std::vector<double> depths = probe_(solver_.view(Quantity::depth));
  std::vector<std::vector<double>> others = {probe_(solver_.view(Quantity::u)),
                                             probe_(solver_.view(Quantity::v))};
  for (int s = 0; s < std::ssize(model_.solutes); ++s) others.push_back(probe_(solver_.concentration(s)));
  std::vector<std::vector<double>> rows;
  for (std::size_t k = 0; rows_ && k < depths.size(); ++k) {
    const bool wet = depths[k] > dry_depth<double>();
    const Gauge& gauge = model_.gauges[k];
    const double depth = wet ? model_.depth_on(gauge.pixel, model_.pool(gauge.cell, depths[k]).height) : 0;
    rows.push_back({model_.ground().bed[gauge.pixel] + depth, depth});
    for (const std::vector<double>& values : others) rows.back().push_back(depth > 0 ? values[k] : 0);
  }
  return rows;
}

std::map<std::string, double> GaugeTables::values() const {
  const std::vector<std::string> columns = gauge_columns(model_);
  const std::vector<std::vector<double>> rows = readings();
  std::map<std::string, double> named;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto names = std::span(columns).last(rows[k].size());
    for (std::size_t column = 0; column < names.size(); ++column)
      named[names[column] + ":" + model_.gauges[k].id] = rows[k][column];
  }
  return named;
}

void GaugeTables::write_rows() {
  const std::vector<std::vector<double>> rows = readings();
  for (std::size_t k = 0; rows_ && k < rows.size(); ++k) {
    rows_->number(solver_.time()).text(model_.gauges[k].id);
    for (const double value : rows[k]) rows_->number(value);
    rows_->end_row();
  }
}

void GaugeTables::write_peaks() const {
  const std::vector<double> depths = probe_(solver_.view(Quantity::max_depth));
  const std::vector<double> arrivals = probe_(solver_.view(Quantity::arrival));
  if (!rows_) return;
  run::TableWriter peaks =
      destination_.whole_table("peaks.csv", {"id", "max_level", "max_depth", "arrival_time"});
  for (std::size_t k = 0; k < depths.size(); ++k) {
    const Gauge& gauge = model_.gauges[k];
    const double depth = model_.depth_on(gauge.pixel, depths[k]);
    peaks.text(gauge.id).number(model_.ground().bed[gauge.pixel] + depth).number(depth);
    if (arrivals[k] >= 0 && depth > model_.output.arrival_depth) {
      peaks.number(arrivals[k]);
    } else {
      peaks.text("");
    }
    peaks.end_row();
  }
  peaks.flush();
}

DischargeTable::DischargeTable(const Case& model, const Solver& solver, run::Destination& destination,
                               long long kept_bytes)
    : solver_(solver) {
  for (const CrossSection& section : model.sections) names_.push_back(section.name);
  for (const Culvert& culvert : model.culverts) names_.push_back(culvert.name);
  for (const Pump& pump : model.pumps) names_.push_back(pump.name);
  if (solver.ranks().root() && !names_.empty())
    rows_ = destination.growing_table("discharges.csv", {"t", "id", "discharge", "volume"}, kept_bytes);
}

void DischargeTable::add_values(std::map<std::string, double>& named) const {
  for (std::size_t k = 0; k < names_.size(); ++k) {
    named["discharge:" + names_[k]] = solver_.meters().discharges()[k];
    named["volume:" + names_[k]] = solver_.meters().volumes()[k];
  }
}

void DischargeTable::write_rows() {
  const Meters& meters = solver_.meters();
  for (std::size_t k = 0; rows_ && k < names_.size(); ++k)
    rows_->number(solver_.time())
        .text(names_[k])
        .number(meters.discharges()[k])
        .number(meters.volumes()[k])
        .end_row();
}

BalanceTable::BalanceTable(const Case& model, const Solver& solver, run::Destination& destination,
                           long long kept_bytes)
    : model_(model), solver_(solver) {
  if (!solver.ranks().root()) return;
  rows_ = destination.growing_table("balance.csv",
                                    {"t", "quantity", "stored", "initial", "rain", "inflow", "boundary_in",
                                     "boundary_out", "infiltrated", "decayed", "error"},
                                    kept_bytes);
}

std::vector<Closure> closures_of(const Case& model, const Solver& solver) {
  const Balances balances = solver.balances();
  const std::vector<double> stored = solver.stored();
  std::vector<Closure> closures;
  for (int k = 0; k < std::ssize(stored); ++k) {
    closures.push_back({.name = k == Balances::water ? "water" : model.solutes[k - 1].name,
                        .supplied = balances.supplied(k),
                        .stored = stored[k],
                        .error = stored[k] - balances.expected(k)});
  }
  return closures;
}

void BalanceTable::write_rows() {
  const Balances balances = solver_.balances();
  const std::vector<Closure> closures = closures_of(model_, solver_);
  if (!rows_) return;
  for (int k = 0; k < std::ssize(closures); ++k) {
    rows_->number(solver_.time()).text(closures[k].name).number(closures[k].stored);
    for (int term = 0; term < Balances::terms; ++term) rows_->number(balances(k, Balances::Term(term)));
    rows_->number(closures[k].error).end_row();
  }
}

}  // namespace fluvia::flood
