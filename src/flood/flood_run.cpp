#include "flood/flood_run.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "flood/input/read_case.hpp"
#include "flood/output/audit.hpp"
#include "flood/output/units.hpp"

namespace fluvia::flood {
namespace {

bool is_of_fluxos(const std::filesystem::path& file) {
  return to_lower(file.extension().string()) == ".json";
}

Case read(const CaseKeys& keys, run::Session& session) {
  const auto timer = session.phases()("input");
  Case model = (is_of_fluxos(keys.file) ? read_fluxos_case : read_case)(keys, session.settings().take_rest());
  session.print(model.describe());
  for (const std::string& note : model.notes) session.note(note);
  return model;
}

void report(const std::vector<Closure>& closures, device::Precision precision, run::Session& session) {
  const bool single = precision == device::Precision::single;
  for (const Closure& closure : closures) {
    const double error = closure.relative_error();
    session.set_figure(closure.name + "_balance_error", error);
    session.print(fmt::format("Balance of {}: {:.7g} supplied, {:.7g} stored, relative error {:.1e}",
                              closure.name, closure.supplied, closure.stored, error));
    if (std::abs(error) <= (single ? 1e-4 : 1e-9)) continue;
    session.note(fmt::format("{} does not balance: the error is {:.2g} of the supply{}", closure.name, error,
                             single ? "; run in double precision" : ""));
  }
}

/// A run may go on with another future, so the files of its series count only up to the time that it has
/// reached.
std::map<std::string, std::string> series_until(const Case& model, double time) {
  std::map<std::string, std::string> past;
  for (const SeriesFile& source : model.series_files) {
    const std::vector<double> points = source.series.points_until(time);
    past["the series of " + source.key].append(reinterpret_cast<const char*>(points.data()),
                                               points.size() * sizeof(double));
  }
  return past;
}

run::Job job_of(const CaseKeys& given, const Case& model, device::Precision precision) {
  run::Job job{.demand = Solver::demand(model, precision),
               .files = model.files,
               .parts = model.raster_parts,
               .case_file = is_of_fluxos(given.file) ? "" : given.file,
               .keys = model.keys,
               .free_keys = {"time.end", "scheme.*", "output.every", "output.times", "output.formats",
                             "output.cell_size", "output.flooded_depth", "gauges.every"},
               .past = [&model](double time) { return series_until(model, time); },
               .end = model.end,
               .results = result_names(model),
               .has_program_data = !given.changes.empty()};
  for (const SeriesFile& source : model.series_files) job.free_files.push_back(source.file);
  for (const auto& [key, value] : model.keys) {
    const bool is_series = value.starts_with("a table") && key != "gauges.file" &&
                           key != "land_cover.table" && !key.ends_with(".rating");
    if (is_series) job.free_keys.push_back(key);
  }
  return job;
}

void record_layout(const Case& model, run::Session& session) {
  for (const auto& [quantity, unit] : result_units()) session.set_unit(quantity, unit);
  session.set_count("cells", model.terrain.active_cells());
  if (const auto& grid = model.ground().grid) {
    session.set_count("cells_i", grid->columns);
    session.set_count("cells_j", grid->rows);
  }
}

}  // namespace

FloodRun::FloodRun(run::Session& session, const Model& model)
    : session_(session),
      model_(std::make_shared<Case>(read(model, session))),
      precision_(session.precision(model_->numerics.single_precision ? device::Precision::single
                                                                     : device::Precision::double_)) {
  job_ = job_of(model, *model_, precision_);
}

bool FloodRun::start() {
  session_.allow_ranks();
  if (!session_.start(job_)) return false;
  const auto setting_up = session_.phases()("setup");
  record_layout(*model_, session_);
  solver_ =
      std::make_unique<Solver>(*model_, session_.device(), precision_, session_.state(), session_.ranks());
  model_->shed(session_.ranks().root());
  marks_.enter(session_.state());
  session_.state().add_later("journal", journal_.held(), {});
  const bool resumed = session_.resume();
  journal_.replay(*model_);
  if (!resumed) {
    solver_->start();
  } else if (const auto note = solver_->resume()) {
    session_.note(*note);
  }
  const auto writing = session_.phases()("output");
  run::Destination& destination = session_.destination();
  output_ = std::make_unique<Output>(*model_, *solver_, destination,
                                     resumed ? std::optional(marks_) : std::nullopt);
  destination.recording.write_fields = [model = model_](const run::Recording& recording,
                                                        run::Folder& folder) {
    save_maps(*model, recording, folder);
  };
  return true;
}

run::Position FloodRun::position() const {
  const double time = solver_->time();
  return {.time = time,
          .fraction = (time - model_->start) / (model_->end - model_->start),
          .finished = time >= model_->end || solver_->steady()};
}

std::string FloodRun::label() const { return fmt::format("t = {:.6g} s", solver_->time()); }

long long FloodRun::step(double latest) {
  const auto stepping = session_.phases()("steps");
  solver_->step(std::min(latest, output_->next_time()));
  return 1;
}

void FloodRun::write_due() { output_->write_due(); }

void FloodRun::flush() { marks_ = output_->flush(); }

void FloodRun::end(bool) {
  output_->finish();
  const double time = solver_->time();
  session_.set_figure("time", time);
  if (solver_->steady()) {
    session_.note(fmt::format("the flow is steady at t = {:.6g} s", time));
  } else if (model_->steady && time >= model_->end) {
    session_.note("the flow is not yet steady at the end");
  }
  for (std::size_t k = 0; k < model_->breaches.size(); ++k) {
    const double start = solver_->breach_starts()[k];
    const std::string& name = model_->breaches[k].name;
    session_.note(start < time ? fmt::format("{} opened at t = {:.6g} s", name, start)
                               : name + " has not opened");
  }
  report(closures_of(*model_, *solver_), precision_, session_);
  const std::vector<Finding> findings = audit(*model_, *solver_);
  if (session_.ranks().root()) write_audit(findings, session_.destination());
  if (findings.empty()) return;
  session_.print(
      fmt::format("Audit: places to look at: {}; audit.csv and the report list them", findings.size()));
}

double FloodRun::next_output_time() const { return output_->next_maps_time(); }

std::map<std::string, double> FloodRun::values() {
  std::map<std::string, double> all = output_->gauge_values();
  all["stored"] = solver_->stored()[Balances::water];
  return all;
}

run::Fields FloodRun::fields() {
  return fields_of(model_->ground(), [&](const MapVisit& visit) {
    present_maps(*model_, *solver_, true)(visit);
    summary_maps(*model_, *solver_)(visit);
  });
}

}  // namespace fluvia::flood
