#include "fluvia/solvers.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "mhd/input/read_case.hpp"
#include "mhd/output/output.hpp"
#include "mhd/scheme/initial_values.hpp"
#include "run/drive.hpp"

namespace fluvia::mhd {
namespace {

Case read(const std::filesystem::path& file, run::Session& session) {
  const auto timer = session.phases()("input");
  const Overrides overrides = session.settings().take_rest();
  Case model = to_lower(file.extension().string()) == ".par"
                   ? read_dpecho_case(file, overrides)
                   : read_case(formats::read_toml_case(file, overrides));
  const Numerics& numerics = model.numerics;
  session.print(
      fmt::format("{} MHD on {} x {} x {} cells, metric {}, to t = {:.6g}: {}, derivatives of order {}, RK{}",
                  model.relativistic ? "Relativistic" : "Newtonian", model.axes[0].cells, model.axes[1].cells,
                  model.axes[2].cells, model.spacetime.name, model.end,
                  reconstruction_names[static_cast<int>(numerics.reconstruction)], numerics.derivative_order,
                  numerics.stages));
  for (const std::string& note : model.notes) session.note(note);
  return model;
}

run::Job job_of(const std::filesystem::path& file, const Case& model, const device::Demand& demand) {
  run::Job job{.demand = demand,
               .files = {file},
               .case_file = file,
               .keys = model.keys,
               .free_keys = {"time.*", "scheme.*", "output.*", "precision"},
               .end = model.end,
               .results = result_names(model)};
  if (!model.initial.table.file.empty()) job.files.push_back(model.initial.table.file);
  // The field is free of divergence only as this order measures it.
  job.keys["the order of derivatives"] = std::to_string(model.numerics.derivative_order);
  return job;
}

/// What rounding alone may do to a relative measure.
double rounding(device::Precision precision) { return precision == device::Precision::single ? 1e-3 : 1e-10; }

void judge_divergence(double divergence, device::Precision precision, run::Session& session) {
  if (divergence <= rounding(precision)) return;
  session.note(
      fmt::format("the initial field has a divergence of {:.2g} B/dx, which the scheme keeps; "
                  "a field given as Ax, Ay and Az has none",
                  divergence));
}

void report(const Case& model, const Solver& solver, device::Precision precision, run::Session& session) {
  const Ledger& ledger = solver.ledger();
  const Integrals now = solver.integrals();
  const double imbalance = ledger.mass.error(now.mass);
  const double energy_error = ledger.energy_error(now);
  session.set_count("cells", model.cells());
  for (int axis = 0; axis < 3; ++axis)
    session.set_count(fmt::format("cells_{}", "ijk"[axis]), model.axes[axis].cells);
  session.set_count("device_bytes", static_cast<long long>(session.device().counters().peak_bytes_held));
  session.set_count("floors", ledger.floors);
  session.set_count("ceilings", ledger.ceilings);
  session.set_count("failures", ledger.failures);
  session.set_count("low_order", ledger.low_order);
  session.set_count("retries", ledger.retries);
  session.set_figure("time", solver.time());
  session.set_figure("div_b", now.divergence);
  session.set_figure("mass_balance_error", imbalance);
  session.set_figure("energy_balance_error", energy_error);
  session.set_figure("mass_added", ledger.mass.added);
  session.set_figure("energy_added", ledger.energy.added);
  const auto print = [&](const char* name, const Balance& balance, double error) {
    session.print(fmt::format(
        "{}: {:.7g} at first, {:.7g} lost through boundaries, {:.7g} added by repairs, relative error {:.1e}",
        name, balance.initial, balance.lost, balance.added, error));
  };
  print("Mass", ledger.mass, imbalance);
  print("Energy", ledger.energy, energy_error);
  session.print(fmt::format("Largest div B: {:.1e} B/dx", now.divergence));
  if (ledger.floors + ledger.ceilings + ledger.failures > 0) {
    session.note(
        fmt::format("cells were repaired: {} times at a floor, {} at a ceiling, and {} for want of a "
                    "physical state. That added {:.3g} of mass and {:.3g} of energy",
                    ledger.floors, ledger.ceilings, ledger.failures, ledger.mass.added, ledger.energy.added));
  }
  if (ledger.inflow > 0.01 * ledger.mass.initial) {
    session.note(
        fmt::format("{:.3g} times the initial mass has entered through outflow sides, which copy their "
                    "last cells; a stream that is meant to stay as it began takes a fixed side",
                    ledger.inflow / ledger.mass.initial));
  }
  if (std::abs(imbalance) > rounding(precision)) {
    session.note(fmt::format("mass does not balance: the relative error is {:.2g}", imbalance));
  }
}

void run_case(const std::filesystem::path& file, run::Session& session) {
  const Case model = read(file, session);
  const device::Precision precision = session.precision(
      model.numerics.single_precision ? device::Precision::single : device::Precision::double_);
  session.allow_ranks();
  const device::Demand demand = Solver::demand(model, precision, session.ranks());
  session.require_room(demand);
  session.ranks().together([&] { InitialValues(model).check(Layout(model, session.ranks())); });
  if (!session.start(job_of(file, model, demand))) return;

  const auto setting_up = session.phases()("setup");
  Solver solver(model, session.device(), precision, session.state(), session.ranks());
  OutputMarks marks;
  marks.enter(session.state());
  const bool resumed = session.resume();
  if (resumed) {
    solver.resume();
  } else {
    solver.start();
    judge_divergence(solver.integrals().divergence, precision, session);
  }
  const auto writing = session.phases()("output");
  Output output(model, solver, session.folder(), resumed ? std::optional(marks) : std::nullopt);
  if (!resumed || output.is_snapshot_due()) output.write_due(session.steps());

  const auto position = [&] {
    const double share_of_steps = model.steps ? (session.steps() + 1.0) / *model.steps : 0;
    return run::Position{
        .time = solver.time(),
        .fraction = std::max(solver.time() / model.end, share_of_steps),
        .finished = solver.time() >= model.end || (model.steps && session.steps() >= *model.steps)};
  };
  const auto step = [&](double latest) {
    solver.step(std::min(latest, output.next_time()));
    return 1;
  };
  run::drive(session, {.position = position,
                       .label = [&] { return fmt::format("t = {:.6g}", solver.time()); },
                       .step = step,
                       .write_due = [&] { output.write_due(session.steps()); },
                       .flush = [&] { marks = output.flush(); },
                       .write_last = [&](bool) { output.finish(session.steps()); }});
  report(model, solver, precision, session);
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options) {
  return run::Session::execute("mhd", case_file, options,
                               [&](run::Session& session) { run_case(case_file, session); });
}

}  // namespace fluvia::mhd
