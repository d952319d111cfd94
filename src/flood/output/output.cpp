#include "flood/output/output.hpp"

namespace fluvia::flood {
namespace {

/// The other ranks take part in making each map, which hands their cells to the root.
void hand_to_root(const std::string&, const std::vector<double>&) {}

}  // namespace

void OutputMarks::enter(run::StateSet& state) {
  state.add("gauge_bytes", gauge_bytes);
  state.add("balance_bytes", balance_bytes);
  state.add_later("discharge_bytes", discharge_bytes, 0LL);
  state.add("frames", frames);
  state.add("fluxos_frames", fluxos_frames);
  state.add_later("last_maps", last_maps, double{NAN});
  state.add_later("last_gauges", last_gauges, double{NAN});
}

std::vector<std::string> result_names(const Case& model) {
  const OutputOptions& output = model.output;
  std::vector<std::string> names = {"balance.csv", "audit.csv"};
  if (!model.gauges.empty()) names.insert(names.end(), {"gauges.csv", "peaks.csv"});
  if (output.geotiff)
    names.insert(names.end(), {"max_depth.tif", "max_speed.tif", "max_hazard.tif", "arrival_time.tif",
                               "max_level.tif", "hazard_class.tif"});
  if (output.geotiff && output.duration) names.emplace_back("duration.tif");
  if (output.geotiff && output.direction) names.emplace_back("direction.tif");
  if (model.reports_discharges()) names.emplace_back("discharges.csv");
  if (output.geotiff && model.infiltration.law != InfiltrationLaw::none)
    names.emplace_back("infiltrated.tif");
  if (output.vtk) names.insert(names.end(), {"flood.pvd", "maxima.vtu"});
  if (output.fluxos && !model.ground().grid) names.emplace_back("timeseries.pvd");
  return names;
}

void save_maps(const Case& model, const run::Recording& recording, run::Folder& folder) {
  MapWriter writer(model, folder, 0, true);
  for (const run::Frame& frame : recording.frames())
    writer.write_frame(frame.time, maps_of(model.ground(), *frame.fields));
  writer.write_maxima(maps_of(model.ground(), *recording.timeless));
}

Output::Output(const Case& model, const Solver& solver, run::Destination& destination,
               const std::optional<OutputMarks>& kept)
    : model_(model),
      solver_(solver),
      destination_(destination),
      balance_(model, solver, destination, kept ? kept->balance_bytes : 0),
      discharges_(model, solver, destination, kept ? kept->discharge_bytes : 0),
      next_maps_(model.output.maps.next(solver.time())),
      next_gauges_(model.gauges.empty() && !model.reports_discharges()
                       ? INFINITY
                       : model.output.gauges.next(solver.time())),
      last_maps_(kept ? kept->last_maps : NAN),
      last_gauges_(kept ? kept->last_gauges : NAN) {
  if (run::Folder* const folder = destination.folder) {
    if (solver.ranks().root())
      maps_.emplace(model, *folder, kept ? kept->frames : 0, destination.exact_fields);
    if (model.output.fluxos) fluxos_.emplace(model, solver, *folder, kept ? kept->fluxos_frames : 0);
  }
  if (!model.gauges.empty()) gauges_.emplace(model, solver, destination, kept ? kept->gauge_bytes : 0);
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
  if (fluxos_) fluxos_->write_frame();
  if (!wants_maps()) return;
  const Maps maps = present_maps(model_, solver_, model_.output.vtk);
  if (maps_) {
    maps_->write_frame(last_maps_, maps);
  } else if (destination_.folder == nullptr) {
    destination_.recording.add_frame(last_maps_, fields_of(model_.ground(), maps));
  } else {
    maps(hand_to_root);
  }
}

void Output::write_gauges() {
  if (!gauges_ && !model_.reports_discharges()) return;
  last_gauges_ = solver_.time();
  next_gauges_ = model_.output.gauges.next(last_gauges_);
  if (gauges_) gauges_->write_rows();
  discharges_.write_rows();
}

std::map<std::string, double> Output::gauge_values() const {
  std::map<std::string, double> named = gauges_ ? gauges_->values() : std::map<std::string, double>();
  discharges_.add_values(named);
  return named;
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
  if (!wants_maps()) return;
  const Maps maps = summary_maps(model_, solver_);
  if (maps_) {
    maps_->write_maxima(maps);
  } else if (destination_.folder == nullptr) {
    destination_.recording.timeless = std::make_shared<const run::Fields>(fields_of(model_.ground(), maps));
  } else {
    maps(hand_to_root);
  }
}

OutputMarks Output::flush() {
  return {.gauge_bytes = gauges_ ? gauges_->flush() : 0,
          .balance_bytes = balance_.flush(),
          .discharge_bytes = discharges_.flush(),
          .frames = maps_ ? maps_->frames() : 0,
          .fluxos_frames = fluxos_ ? fluxos_->frames() : 0,
          .last_maps = last_maps_,
          .last_gauges = last_gauges_};
}

}  // namespace fluvia::flood
