#include <csignal>

#include "base/stopwatch.hpp"
#include "bindings.hpp"
#include "fluvia/adjoint.hpp"
#include "fluvia/solvers.hpp"

namespace fluvia::python {
namespace {

/// Python handles a signal only while its own code runs. This lets it, and keeps the exception of a
/// handler or a callback until the run has stopped with a checkpoint.
class Interruption {
 public:
  void watch(RunOptions& options) {
    options.on_message = guarded(options.on_message);
    options.on_progress = guarded(options.on_progress);
    options.stop_requested = [this] {
      if (since_asked_.seconds() < 0.05) return raised_ != nullptr;
      since_asked_ = {};
      guarded(std::function([] {
        const nb::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      }))();
      return raised_ != nullptr;
    };
  }

  void rethrow() const {
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  template <class... Arguments>
  std::function<void(Arguments...)> guarded(std::function<void(Arguments...)> callback) {
    return [this, callback](Arguments... arguments) {
      try {
        callback(arguments...);
      } catch (const nb::python_error&) {
        if (!raised_) raised_ = std::current_exception();
      }
    };
  }

  Stopwatch since_asked_;
  std::exception_ptr raised_;
};

template <class Run>
void run_watched(nb::handle launch, const Run& run) {
  RunOptions options = options_of(launch);
  Interruption interruption;
  interruption.watch(options);
  RunOutcome outcome;
  {
    const nb::gil_scoped_release release;
    outcome = run(options);
  }
  interruption.rethrow();
  exit_if_terminated(outcome.signal);
}

template <class Curve>
Curve curve_of(nb::handle given) {
  Curve curve;
  take(given, "residual", curve.residual);
  if (!nb::getattr(given, "full").is_none()) take(given, "full", curve.full);
  take(given, "end_point", curve.end_point);
  return curve;
}

}  // namespace

RunOptions options_of(nb::handle launch) {
  RunOptions options;
  take(launch, "out", options.out);
  if (!launch.attr("start_from").is_none()) take(launch, "start_from", options.from);
  take(launch, "device", options.device);
  take(launch, "threads", options.threads);
  take(launch, "force", options.force);
  take(launch, "resume", options.resume);
  take(launch, "steps", options.steps);
  take(launch, "until", options.until);
  take(launch, "precision", options.precision);
  take(launch, "allow", options.allow);
  take(launch, "settings", options.settings);
  options.on_message = [launch](const std::string& line) {
    const nb::gil_scoped_acquire gil;
    launch.attr("on_message")(text_of(line));
  };
  options.on_progress = [launch](double fraction, const std::string& line) {
    const nb::gil_scoped_acquire gil;
    launch.attr("on_progress")(fraction, text_of(line));
  };
  // SIGINT stays Python's, and so does any signal for which the script has a handler.
  options.stop_requested = [] { return false; };
  options.defer_termination = true;
  return options;
}

void exit_if_terminated(int signal) {
  if (signal != SIGTERM) return;
  PyErr_SetObject(PyExc_SystemExit, nb::int_(128 + signal).ptr());
  throw nb::python_error();
}

std::vector<reservoir::Property> properties_of(nb::handle launch) {
  std::vector<reservoir::Property> properties;
  for (const auto [name, given] : nb::cast<nb::dict>(launch.attr("properties"))) {
    auto& definition = properties.emplace_back(reservoir::Property{nb::cast<std::string>(name)}).definition;
    if (nb::isinstance<nb::str>(given)) {
      definition = nb::cast<std::string>(given);
    } else if (nb::hasattr(given, "exponent")) {
      auto corey = curve_of<reservoir::Corey>(given);
      take(given, "exponent", corey.exponent);
      definition = corey;
    } else {
      auto let = curve_of<reservoir::Let>(given);
      take(given, "L", let.l);
      take(given, "E", let.e);
      take(given, "T", let.t);
      definition = let;
    }
  }
  return properties;
}

void bind_runs(nb::module_& module) {
  const auto add = [&](const char* name, RunOutcome (*simulate)(const path&, const RunOptions&)) {
    module.def(name, [simulate](const path& file, nb::handle launch) {
      run_watched(launch, [&](const RunOptions& options) { return simulate(file, options); });
    });
  };
  const auto add_pair = [&](const char* name,
                            RunOutcome (*simulate)(const path&, const path&, const RunOptions&)) {
    module.def(name, [simulate](const path& first, const path& second, nb::handle launch) {
      run_watched(launch, [&](const RunOptions& options) { return simulate(first, second, options); });
    });
  };
  add("flood", flood::simulate);
  add("ode", ode::simulate);
  add("mhd", mhd::simulate);
  add_pair("cfd", cfd::simulate);
  add_pair("gradient", reservoir::gradient);
  add_pair("optimize", reservoir::optimize);
  module.def("reservoir", [](const path& deck, nb::handle launch) {
    const std::vector<reservoir::Property> properties = properties_of(launch);
    run_watched(launch,
                [&](const RunOptions& options) { return reservoir::simulate(deck, options, properties); });
  });
}

}  // namespace fluvia::python
