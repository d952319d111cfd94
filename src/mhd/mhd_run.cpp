#include "mhd/mhd_run.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "mhd/input/read_case.hpp"
#include "mhd/scheme/initial_values.hpp"

namespace fluvia::mhd {
namespace {

Case read(const CaseKeys& keys, run::Session& session) {
  const auto timer = session.phases()("input");
  const Overrides overrides = session.settings().take_rest();
  Case model = to_lower(keys.file.extension().string()) == ".par"
                   ? read_dpecho_case(keys, overrides)
                   : read_case(formats::read_toml_case(keys, overrides));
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

run::Job job_of(const CaseKeys& given, const Case& model, const device::Demand& demand) {
  run::Job job{.demand = demand,
               .files = model.initial.table.files,
               .case_file = given.file,
               .keys = model.keys,
               .free_keys = {"time.*", "scheme.*", "output.*", "precision"},
               .end = model.end,
               .results = result_names(model),
               .has_program_data = !given.changes.empty()};
  if (!given.file.empty()) job.files.insert(job.files.begin(), given.file);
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
    const std::string supplied =
        model.sources.empty() ? "" : fmt::format("{:.7g} from sources, ", balance.supplied);
    session.print(
        fmt::format("{}: {:.7g} at first, {}{:.7g} lost through boundaries, {:.7g} added by repairs, "
                    "relative error {:.1e}",
                    name, balance.initial, supplied, balance.lost, balance.added, error));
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

}  // namespace

MhdRun::MhdRun(run::Session& session, const Model& model)
    : session_(session),
      model_(std::make_shared<const Case>(read(model, session))),
      precision_(session.precision(model_->numerics.single_precision ? device::Precision::single
                                                                     : device::Precision::double_)) {
  job_ = job_of(model, *model_, Solver::demand(*model_, precision_, session.ranks()));
}

bool MhdRun::start() {
  const comm::Communicator& ranks = session_.ranks();
  session_.allow_ranks();
  session_.require_room(job_.demand);
  ranks.together([&] { InitialValues(*model_).check(Layout(*model_, ranks)); });
  if (!session_.start(job_)) return false;

  const auto setting_up = session_.phases()("setup");
  solver_ = std::make_unique<Solver>(*model_, session_.device(), precision_, session_.state(), ranks);
  marks_.enter(session_.state());
  const bool resumed = session_.resume();
  if (resumed) {
    solver_->resume();
  } else {
    solver_->start();
    judge_divergence(solver_->integrals().divergence, precision_, session_);
  }
  const auto writing = session_.phases()("output");
  run::Destination& destination = session_.destination();
  output_ = std::make_unique<Output>(*model_, *solver_, destination,
                                     resumed ? std::optional(marks_) : std::nullopt);
  if (!resumed || output_->is_snapshot_due()) write_due();
  destination.recording.write_fields = [model = model_](const run::Recording& recording,
                                                        run::Folder& folder) {
    save_snapshots(*model, recording, folder);
  };
  return true;
}

run::Position MhdRun::position() const {
  const std::optional<long long>& last_step = model_->steps;
  const double share_of_steps = last_step ? (session_.steps() + 1.0) / *last_step : 0;
  return {.time = solver_->time(),
          .fraction = std::max(solver_->time() / model_->end, share_of_steps),
          .finished = solver_->time() >= model_->end || (last_step && session_.steps() >= *last_step)};
}

std::string MhdRun::label() const { return fmt::format("t = {:.6g}", solver_->time()); }

long long MhdRun::step(double latest) {
  const auto stepping = session_.phases()("steps");
  solver_->step(std::min(latest, output_->next_time()));
  return 1;
}

void MhdRun::write_due() { output_->write_due(session_.steps()); }

void MhdRun::flush() { marks_ = output_->flush(); }

void MhdRun::end(bool) {
  output_->finish(session_.steps());
  report(*model_, *solver_, precision_, session_);
}

double MhdRun::next_output_time() const { return output_->next_time(); }

std::map<std::string, double> MhdRun::values() { return history_values(*solver_, session_.steps()); }

run::Fields MhdRun::fields() { return snapshot_fields(*model_, *solver_); }

}  // namespace fluvia::mhd
