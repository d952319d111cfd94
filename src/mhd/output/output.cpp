#include "mhd/output/output.hpp"

#include <fmt/core.h>

namespace fluvia::mhd {
namespace {

struct HistoryColumn {
  std::string name;
  double value;
  bool whole = false;
};

std::vector<HistoryColumn> history_row(const Case& model, double time, long long step, const Integrals& now,
                                       const Ledger& ledger) {
  const auto count = [](const char* name, long long value) {
    return HistoryColumn{name, static_cast<double>(value), true};
  };
  std::vector<HistoryColumn> row = {{"t", time},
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
  if (!model.sources.empty())
    row.insert(row.end(),
               {{"mass_supplied", ledger.mass.supplied}, {"energy_supplied", ledger.energy.supplied}});
  for (std::size_t k = 0; k < model.spheres.radii.size(); ++k) {
    const std::array<double, 3> fluxes = k < now.spheres.size() ? now.spheres[k] : std::array<double, 3>{};
    for (int q = 0; const char* quantity : {"mass", "energy", "magnetic"})
      row.push_back({fmt::format("{}_flux_{}", quantity, k + 1), fluxes[q++]});
  }
  return row;
}

}  // namespace

std::vector<std::string> result_names(const Case& model) {
  std::vector<std::string> names = {"history.csv"};
  if (model.output.vtk) names.insert(names.end(), {"mhd.pvd", "repairs.vtu"});
  if (model.output.bov) names.insert(names.end(), {"repairs.bov", "repairs.dat"});
  if (model.output.csv) names.emplace_back("final.csv");
  return names;
}

std::map<std::string, double> history_values(const Solver& solver, long long step) {
  std::map<std::string, double> values;
  for (const HistoryColumn& column :
       history_row(solver.model(), solver.time(), step, solver.integrals(), solver.ledger()))
    values[column.name] = column.value;
  return values;
}

void save_snapshots(const Case& model, const run::Recording& recording, run::Folder& folder) {
  formats::VtuWriter writer(vtk_mesh(model), formats::VtkEncoding::compressed);
  formats::VtkSeries series(folder.file("mhd.pvd"));
  for (const run::Frame& frame : recording.frames()) {
    const std::string file = fmt::format("mhd_{:04}.vtu", series.frames());
    writer.write(folder.file(file), vtk_data(*frame.fields));
    series.add(frame.time, file);
  }
}

Output::Output(const Case& model, const Solver& solver, run::Destination& destination,
               const std::optional<OutputMarks>& kept)
    : model_(model),
      solver_(solver),
      destination_(destination),
      folder_(destination.folder),
      marks_(kept.value_or(OutputMarks())),
      slack_(1e-12 * model.end) {
  std::vector<std::string> names;
  for (const HistoryColumn& column : history_row(model, 0, 0, {}, {})) names.emplace_back(column.name);
  if (!kept) marks_.history_columns = static_cast<int>(names.size());
  // The former end of a run that is extended may be the time of a snapshot.
  const bool has_snapshot = marks_.last_snapshot >= solver.time();
  next_snapshot_ = snapshot_from(has_snapshot ? solver.time() + slack_ : solver.time() - slack_);
  solver.ranks().on_root([&] {
    history_ = destination.growing_table("history.csv", names, marks_.history_bytes);
    if (folder_ == nullptr) return;
    const int listed =
        marks_.listed_frames == INT_MAX ? (model.output.vtk ? marks_.frames : 0) : marks_.listed_frames;
    if (model.output.vtk || listed > 0) series_.emplace(folder_->file("mhd.pvd"), listed);
  });
}

double Output::snapshot_from(double time) const {
  const auto next = std::ranges::lower_bound(model_.output.times, time);
  return next == model_.output.times.end() ? INFINITY : *next;
}

void Output::write_due(long long step) {
  const bool snapshot = is_snapshot_due();
  if (snapshot || step % model_.output.history_steps == 0) write_history(step);
  if (snapshot) write_snapshot();
}

OutputMarks Output::flush() {
  marks_.history_bytes = history_ ? history_->flush() : 0;
  marks_.listed_frames = series_ ? series_->frames() : 0;
  return marks_;
}

void Output::finish(long long step) {
  write_history(step);
  if (marks_.last_snapshot != solver_.time()) write_snapshot();
  write_repairs();
  if (model_.output.csv) write_table(destination_, model_, solver_);
}

formats::VtuWriter& Output::vtu() {
  return vtu_ ? *vtu_ : vtu_.emplace(vtk_mesh(model_), formats::VtkEncoding::compressed);
}

void Output::write_repairs() {
  const Ledger& ledger = solver_.ledger();
  if (ledger.floors + ledger.ceilings + ledger.failures == 0 || folder_ == nullptr) return;
  if (model_.output.bov)
    write_brick(*folder_, "repairs", "repairs", solver_.values(Quantity::repairs), model_, solver_);
  if (!model_.output.vtk) return;
  formats::VtkData data;
  data.cells.push_back({"repairs", solver_.values(Quantity::repairs)});
  solver_.ranks().on_root([&] { vtu().write(folder_->file("repairs.vtu"), data); });
}

void Output::write_snapshot() {
  const std::string label = fmt::format("{:04}", marks_.frames++);
  marks_.last_snapshot = solver_.time();
  next_snapshot_ = snapshot_from(solver_.time() + slack_);
  if (folder_ == nullptr) {
    if (model_.output.vtk || model_.output.bov)
      destination_.recording.add_frame(solver_.time(), snapshot_fields(model_, solver_));
    return;
  }
  if (model_.output.vtk) {
    const formats::VtkData data = vtk_data(snapshot_fields(model_, solver_));
    solver_.ranks().on_root([&] {
      const std::string file = "mhd_" + label + ".vtu";
      vtu().write(folder_->file(file), data);
      series_->add(solver_.time(), file);
    });
  }
  if (model_.output.bov) write_bricks(*folder_, label, model_, solver_);
}

void Output::write_history(long long step) {
  if (std::exchange(marks_.last_history, solver_.time()) == solver_.time()) return;
  const Integrals now = solver_.integrals();
  if (!history_) return;
  std::vector<HistoryColumn> row = history_row(model_, solver_.time(), step, now, solver_.ledger());
  row.resize(std::min<std::size_t>(row.size(), marks_.history_columns));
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
