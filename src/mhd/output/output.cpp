#include "mhd/output/output.hpp"

#include <fmt/core.h>

namespace fluvia::mhd {

Output::Output(const Case& model, const Solver& solver, std::filesystem::path folder,
               const std::optional<OutputMarks>& kept)
    : model_(model), solver_(solver), folder_(std::move(folder)), frames_(kept ? kept->frames : 0) {
  solver.ranks().on_root([&] {
    history_ = formats::CsvWriter(folder_ / "history.csv",
                                  {"t", "step", "mass", "momentum_x", "momentum_y", "momentum_z", "energy",
                                   "magnetic_energy", "div_b", "accretion_rate", "horizon_flux", "mass_lost",
                                   "mass_added", "mass_error", "floors", "ceilings", "failures", "low_order"},
                                  kept ? std::optional(kept->history_bytes) : std::nullopt);
    if (model.output.vtk) series_.emplace(folder_ / "mhd.pvd", frames_);
  });
}

double Output::next_time() const {
  return frames_ < std::ssize(model_.output.times) ? model_.output.times[frames_] : model_.end;
}

void Output::write_due(long long step) {
  const bool snapshot = solver_.time() >= next_time();
  if (snapshot || step % model_.output.history_steps == 0) write_history(step);
  if (snapshot) write_snapshot();
}

void Output::finish(long long step) {
  if (last_history_ != solver_.time()) write_history(step);
  if (last_snapshot_ != solver_.time()) write_snapshot();
  if (model_.output.csv) write_table(folder_ / "final.csv", model_, solver_);
}

void Output::write_snapshot() {
  const std::string label = fmt::format("{:04}", frames_++);
  if (model_.output.vtk) {
    const formats::VtkData data = vtk_data(solver_);
    solver_.ranks().on_root([&] {
      if (!vtu_) vtu_.emplace(vtk_mesh(model_), formats::VtkEncoding::compressed);
      const std::string file = "mhd_" + label + ".vtu";
      vtu_->write(folder_ / file, data);
      series_->add(solver_.time(), file);
    });
  }
  if (model_.output.bov) write_bricks(folder_, label, model_, solver_);
  last_snapshot_ = solver_.time();
}

void Output::write_history(long long step) {
  const Integrals now = solver_.integrals();
  const Ledger& ledger = solver_.ledger();
  last_history_ = solver_.time();
  if (!history_) return;
  history_->number(solver_.time()).integer(step);
  for (const double value : {now.mass, now.momentum[0], now.momentum[1], now.momentum[2], now.energy,
                             now.magnetic_energy, now.divergence, now.accretion_rate, now.horizon_flux,
                             ledger.mass_lost, ledger.mass_added, ledger.imbalance(now.mass)}) {
    history_->number(value);
  }
  history_->integer(ledger.floors)
      .integer(ledger.ceilings)
      .integer(ledger.failures)
      .integer(ledger.low_order);
  history_->end_row();
  history_->flush();
}

}  // namespace fluvia::mhd
