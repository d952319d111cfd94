#include "fluvia/solvers.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "flood/input/read_case.hpp"
#include "flood/output/output.hpp"
#include "flood/output/units.hpp"
#include "formats/toml_case.hpp"
#include "run/drive.hpp"

namespace fluvia::flood {
namespace {

bool is_of_fluxos(const std::filesystem::path& file) {
  return to_lower(file.extension().string()) == ".json";
}

Case read(const std::filesystem::path& file, const Overrides& overrides, run::Session& session) {
  const auto timer = session.phases()("input");
  Case model = (is_of_fluxos(file) ? read_fluxos_case : read_case)(file, overrides);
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

run::Job job_of(const Case& model, const Overrides& overrides, device::Precision precision) {
  run::Job job{.demand = Solver::demand(model, precision),
               .files = model.files,
               .parts = model.raster_parts,
               .free_keys = {"time.end", "scheme.*", "output.*", "gauges.every"},
               .past = [&model](double time) { return series_until(model, time); },
               .end = model.end,
               .results = result_names(model)};
  for (const SeriesFile& source : model.series_files) job.free_files.push_back(source.file);
  if (is_of_fluxos(model.files.front())) return job;
  job.case_file = model.files.front();
  job.keys = formats::read_toml_case(job.case_file, overrides).flattened();
  return job;
}

void run_case(const std::filesystem::path& file, run::Session& session) {
  const Overrides overrides = session.settings().take_rest();
  Case model = read(file, overrides, session);
  const device::Precision precision = session.precision(
      model.numerics.single_precision ? device::Precision::single : device::Precision::double_);
  session.allow_ranks();
  if (!session.start(job_of(model, overrides, precision))) return;

  const auto setting_up = session.phases()("setup");
  Solver solver(model, session.device(), precision, session.state(), session.ranks());
  model.shed(session.ranks().root());
  OutputMarks marks;
  marks.enter(session.state());
  const bool resumed = session.resume();
  if (!resumed) {
    solver.start();
  } else if (const auto note = solver.resume()) {
    session.note(*note);
  }
  const auto writing = session.phases()("output");
  Output output(model, solver, session.folder(), resumed ? std::optional(marks) : std::nullopt);

  const auto position = [&] {
    return run::Position{.time = solver.time(),
                         .fraction = (solver.time() - model.start) / (model.end - model.start),
                         .finished = solver.time() >= model.end || solver.steady()};
  };
  const auto step = [&](double latest) {
    solver.step(std::min(latest, output.next_time()));
    return 1;
  };
  run::drive(session, {.position = position,
                       .label = [&] { return fmt::format("t = {:.6g} s", solver.time()); },
                       .step = step,
                       .write_due = [&] { output.write_due(); },
                       .flush = [&] { marks = output.flush(); },
                       .write_last = [&](bool) { output.finish(); }});
  for (const auto& [quantity, unit] : result_units()) session.set_unit(quantity, unit);
  session.set_count("cells", model.terrain.active_cells());
  if (const auto& grid = model.terrain.grid) {
    session.set_count("cells_i", grid->columns);
    session.set_count("cells_j", grid->rows);
  }
  session.set_figure("time", solver.time());
  if (solver.steady()) session.note(fmt::format("the flow is steady at t = {:.6g} s", solver.time()));
  if (model.steady && !solver.steady() && solver.time() >= model.end)
    session.note("the flow is not yet steady at the end");
  report(closures_of(model, solver), precision, session);
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options) {
  return run::Session::execute("flood", case_file, options,
                               [&](run::Session& session) { run_case(case_file, session); });
}

}  // namespace fluvia::flood
