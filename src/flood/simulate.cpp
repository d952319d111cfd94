#include "fluvia/solvers.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "flood/input/read_case.hpp"
#include "flood/output/output.hpp"
#include "flood/output/units.hpp"
#include "run/session.hpp"

namespace fluvia::flood {
namespace {

Case read(const std::filesystem::path& file, run::Session& session) {
  const auto timer = session.phases()("input");
  const bool fluxos = to_lower(file.extension().string()) == ".json";
  Case model = (fluxos ? read_fluxos_case : read_case)(file, session.settings().take_rest());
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

void run_case(const std::filesystem::path& file, run::Session& session) {
  Case model = read(file, session);
  const device::Precision precision = session.precision(
      model.numerics.single_precision ? device::Precision::single : device::Precision::double_);
  session.allow_ranks();
  if (!session.start(Solver::demand(model, precision), model.files)) return;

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
  Output output(model, solver, session.out(), resumed ? std::optional(marks) : std::nullopt);

  const double until = session.options().until.value_or(INFINITY);
  while (true) {
    {
      const auto stepping = session.phases()("steps");
      const double next = output.next_time();
      solver.step(until > solver.time() ? std::min(until, next) : next);
      session.count_step((solver.time() - model.start) / (model.end - model.start),
                         [&] { return fmt::format("t = {:.6g} s", solver.time()); });
    }
    if (solver.time() >= model.end || solver.steady()) break;
    output.write_due();
    const bool stopping = session.should_stop(solver.time());
    if (stopping || session.checkpoint_due()) {
      marks = output.flush();
      stopping ? session.stop() : session.checkpoint();
    }
    if (stopping) break;
  }
  output.finish();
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
  report(output.closures(), precision, session);
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options) {
  return run::Session::execute("flood", case_file, options,
                               [&](run::Session& session) { run_case(case_file, session); });
}

}  // namespace fluvia::flood
