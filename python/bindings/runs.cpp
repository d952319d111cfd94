#include <csignal>

#include "bindings.hpp"
#include "fluvia/adjoint.hpp"

namespace fluvia::python {
namespace {

constexpr double seconds_between_handlers = 0.05;

/// Python handles a signal only while its own code runs.
void run_signal_handlers() {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Keeps the exception of a signal's handler or of a callback until the run has stopped with a checkpoint.
class Interruption {
 public:
  void watch(RunOptions& options) {
    options.on_message = guarded(options.on_message);
    options.on_progress = guarded(options.on_progress);
    options.stop_requested = [this] {
      if (since_asked_.seconds() < seconds_between_handlers) return raised_ != nullptr;
      since_asked_ = {};
      guarded(std::function(run_signal_handlers))();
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

}  // namespace

RunOptions options_of(nb::handle launch) {
  RunOptions options;
  if (!launch.attr("out").is_none()) take(launch, "out", options.out);
  take(launch, "in_scratch", options.exact_fields);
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

void run_signal_handlers_now_and_then(Stopwatch& since_asked) {
  if (since_asked.seconds() < seconds_between_handlers || std::uncaught_exceptions() > 0) return;
  since_asked = {};
  run_signal_handlers();
}

Interruptible raising_signals() {
  return Interruptible([since_asked = Stopwatch()]() mutable {
    run_signal_handlers_now_and_then(since_asked);
    return false;
  });
}

void exit_if_terminated(int signal) {
  if (signal != SIGTERM) return;
  PyErr_SetObject(PyExc_SystemExit, nb::int_(128 + signal).ptr());
  throw nb::python_error();
}

void bind_runs(nb::module_& module) {
  const auto add = [&](const char* name, auto model_from) {
    module.def(name, [=](nb::handle given, nb::handle launch) {
      const auto model = model_from(given);
      run_watched(launch, [&](const RunOptions& options) { return simulate(model, options); });
    });
  };
  add("reservoir", reservoir_model_of);
  add("flood", model_of<flood::Model>);
  add("ode", model_of<ode::Model>);
  add("mhd", model_of<mhd::Model>);
  add("cfd", cfd_model_of);
  module.def("ensemble", [](nb::handle given, const path& study, nb::handle launch, const nb::list& rows) {
    const reservoir::Model model = reservoir_model_of(given);
    std::vector<std::vector<double>> values;
    for (const nb::handle row : rows) {
      const auto own = nb::cast<Numbers>(row);
      values.emplace_back(own.data(), own.data() + own.size());
    }
    run_watched(launch, [&](const RunOptions& options) {
      return reservoir::ensemble(model, study, options, values);
    });
  });
  for (const auto& [name, command] :
       {std::pair("gradient", &reservoir::gradient), std::pair("optimize", &reservoir::optimize)}) {
    module.def(name, [run_study = command](nb::handle given, const path& study, nb::handle launch) {
      const reservoir::Model model = reservoir_model_of(given);
      run_watched(launch, [&](const RunOptions& options) { return run_study(model, study, options); });
    });
  }
}

}  // namespace fluvia::python
