#include "flood/output/output.hpp"

namespace fluvia::flood {

void OutputMarks::enter(run::StateSet& state) {
  state.add("gauge_bytes", gauge_bytes);
  state.add("balance_bytes", balance_bytes);
  state.add("frames", frames);
  state.add("fluxos_frames", fluxos_frames);
  state.add_later("last_maps", last_maps, double{NAN});
  state.add_later("last_gauges", last_gauges, double{NAN});
}

std::vector<std::string> result_names(const Case& model) {
  const OutputOptions& output = model.output;
  std::vector<std::string> names = {"balance.csv"};
  if (!model.gauges.empty()) names.insert(names.end(), {"gauges.csv", "peaks.csv"});
  if (output.geotiff)
    names.insert(names.end(), {"max_depth.tif", "max_speed.tif", "max_hazard.tif", "arrival_time.tif"});
  if (output.geotiff && model.infiltration.law != InfiltrationLaw::none)
    names.emplace_back("infiltrated.tif");
  if (output.vtk) names.insert(names.end(), {"flood.pvd", "maxima.vtu"});
  if (output.fluxos && !model.terrain.grid) names.emplace_back("timeseries.pvd");
  return names;
}

Output::Output(const Case& model, const Solver& solver, run::Folder& folder,
               const std::optional<OutputMarks>& kept)
    : model_(model),
      solver_(solver),
      maps_(model, solver, folder, kept ? kept->frames : 0),
      balance_(model, solver, folder, kept ? std::optional(kept->balance_bytes) : std::nullopt),
      next_maps_(model.output.maps.next(solver.time())),
      next_gauges_(model.gauges.empty() ? INFINITY : model.output.gauges.next(solver.time())),
      last_maps_(kept ? kept->last_maps : NAN),
      last_gauges_(kept ? kept->last_gauges : NAN) {
  if (model.output.fluxos) fluxos_.emplace(model, solver, folder, kept ? kept->fluxos_frames : 0);
  if (!model.gauges.empty()) {
    gauges_.emplace(model, solver, folder, kept ? std::optional(kept->gauge_bytes) : std::nullopt);
  }
  if (kept) return;
  if (model.output.gauges.starts_at_zero()) write_gauges();
  if (model.output.maps.starts_at_zero()) {
    write_maps();
  } else {
    balance_.write_rows();
  }
}

void Output::write_maps() {
  last_maps_ = solver_.time();
  next_maps_ = model_.output.maps.next(last_maps_);
  balance_.write_rows();
  flush();
  maps_.write_frame();
  if (fluxos_) fluxos_->write_frame();
}

void Output::write_gauges() {
  if (!gauges_) return;
  last_gauges_ = solver_.time();
  next_gauges_ = model_.output.gauges.next(last_gauges_);
  gauges_->write_rows();
}

void Output::write_due() {
  if (solver_.time() >= next_gauges_) write_gauges();
  if (solver_.time() >= next_maps_) write_maps();
}

void Output::finish() {
  if (last_gauges_ != solver_.time()) write_gauges();
  if (last_maps_ != solver_.time()) write_maps();
  if (gauges_) gauges_->write_peaks();
  flush();
  maps_.write_maxima();
}

OutputMarks Output::flush() {
  return {.gauge_bytes = gauges_ ? gauges_->flush() : 0,
          .balance_bytes = balance_.flush(),
          .frames = maps_.frames(),
          .fluxos_frames = fluxos_ ? fluxos_->frames() : 0,
          .last_maps = last_maps_,
          .last_gauges = last_gauges_};
}

}  // namespace fluvia::flood
