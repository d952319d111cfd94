#include "mhd/output/output.hpp"

#include <fmt/core.h>

namespace fluvia::mhd {
namespace {

struct HistoryColumn {
  const char* name;
  double value;
  bool whole = false;
};

std::vector<HistoryColumn> history_row(double time, long long step, const Integrals& now,
                                       const Ledger& ledger) {
  const auto count = [](const char* name, long long value) {
    return HistoryColumn{name, static_cast<double>(value), true};
  };
  return {{"t", time},
          count("step", step),
          {"mass", now.mass},
          {"momentum_x", now.momentum[0]},
          {"momentum_y", now.momentum[1]},
          {"momentum_z", now.momentum[2]},
          {"energy", now.energy},
          {"magnetic_energy", now.magnetic_energy},
          {"div_b", now.divergence},
          {"accretion_rate", now.accretion_rate},
          {"horizon_flux", now.horizon_flux},
          {"mass_lost", ledger.mass.lost},
          {"mass_added", ledger.mass.added},
          {"mass_error", ledger.mass.error(now.mass)},
          count("floors", ledger.floors),
          count("ceilings", ledger.ceilings),
          count("failures", ledger.failures),
          count("low_order", ledger.low_order),
          count("retries", ledger.retries),
          {"energy_lost", ledger.energy.lost},
          {"energy_added", ledger.energy.added},
          {"energy_error", ledger.energy_error(now)}};
}

}  // namespace

Output::Output(const Case& model, const Solver& solver, std::filesystem::path folder,
               const std::optional<OutputMarks>& kept)
    : model_(model), solver_(solver), folder_(std::move(folder)), frames_(kept ? kept->frames : 0) {
  std::vector<std::string> names;
  for (const HistoryColumn& column : history_row(0, 0, {}, {})) names.emplace_back(column.name);
  history_columns_ = kept ? kept->history_columns : static_cast<int>(names.size());
  solver.ranks().on_root([&] {
    history_ = formats::CsvWriter(folder_ / "history.csv", names,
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
  write_repairs();
  if (model_.output.csv) write_table(folder_ / "final.csv", model_, solver_);
}

void Output::write_repairs() {
  const Ledger& ledger = solver_.ledger();
  if (ledger.floors + ledger.ceilings + ledger.failures == 0) return;
  if (model_.output.bov) write_brick(folder_, "repairs", "repairs", Quantity::repairs, model_, solver_);
  if (!model_.output.vtk) return;
  formats::VtkData data;
  data.cells.push_back({"repairs", solver_.values(Quantity::repairs)});
  solver_.ranks().on_root([&] { vtu_->write(folder_ / "repairs.vtu", data); });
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
  last_history_ = solver_.time();
  if (!history_) return;
  std::vector<HistoryColumn> row = history_row(solver_.time(), step, now, solver_.ledger());
  row.resize(std::min<std::size_t>(row.size(), history_columns_));
  for (const HistoryColumn& column : row) {
    if (column.whole) {
      history_->integer(std::llround(column.value));
    } else {
      history_->number(column.value);
    }
  }
  history_->end_row();
  history_->flush();
}

}  // namespace fluvia::mhd
