#include <mutex>
#include <variant>

#include "bindings.hpp"

namespace fluvia::python {
namespace {

/// The simulation of any solver, for one thread at a time.
class Stepper {
 public:
  using Any = std::variant<reservoir::Simulation, flood::Simulation, ode::Simulation, cfd::Simulation,
                           mhd::Simulation>;

  explicit Stepper(Any simulation) : simulation_(std::move(simulation)) {}

  /// Calls `action` with the solver's own simulation, without the GIL.
  template <class Action>
  auto with(const Action& action) {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return std::visit(action, simulation_);
  }

  void step(std::optional<double> duration) {
    const int signal = with([&](BasicSimulation& run) {
      run.step(duration,
               [since_asked = Stopwatch()]() mutable { run_signal_handlers_now_and_then(since_asked); });
      const int received = run.signal();
      if (received != 0) run.finish();
      return received;
    });
    exit_if_terminated(signal);
  }

  Stepper* fork(nb::handle launch) {
    const RunOptions options = options_of(launch);
    return new Stepper(with([&](auto& run) { return Any(run.fork(options)); }));
  }

  template <class Simulation, class Action>
  void change(const Action& action) {
    with([&](BasicSimulation&) { action(std::get<Simulation>(simulation_)); });
  }

 private:
  std::mutex mutex_;
  Any simulation_;
};

template <class Simulation, auto model_from>
Stepper* start(nb::handle given, nb::handle launch) {
  const auto model = model_from(given);
  const RunOptions options = options_of(launch);
  const nb::gil_scoped_release release;
  const Interruptible by_signals = raising_signals();
  return new Stepper(Simulation(model, options));
}

void apply_to_reservoir(Stepper& stepper, const nb::tuple& given) {
  std::vector<reservoir::Instruction> instructions;
  for (const nb::handle each : given) instructions.push_back(reservoir_instruction_of(each));
  stepper.change<reservoir::Simulation>(
      [&](reservoir::Simulation& run) { run.apply_together(instructions); });
}

void apply_to_flood(Stepper& stepper, nb::handle given) {
  flood::Instruction instruction;
  if (nb::hasattr(given, "side")) {
    auto& boundary = instruction.emplace<flood::SetBoundary>();
    take(given, "side", boundary.side);
    take(given, "discharge", boundary.discharge);
    take(given, "depth", boundary.depth);
    take(given, "level", boundary.level);
  } else if (nb::hasattr(given, "number")) {
    auto& inflow = instruction.emplace<flood::SetInflow>();
    take(given, "number", inflow.number);
    take(given, "discharge", inflow.discharge);
  } else {
    take(given, "mm_per_hour", instruction.emplace<flood::SetRain>().mm_per_hour);
  }
  stepper.change<flood::Simulation>([&](flood::Simulation& run) { run.apply(instruction); });
}

nb::dict values_of(Stepper& stepper) {
  nb::dict values;
  for (const auto& [name, value] : stepper.with([](BasicSimulation& run) { return run.values(); }))
    values[text_of(name)] = value;
  return values;
}

}  // namespace

void bind_simulations(nb::module_& module) {
  // A simulation's callbacks refer to its launch.
  const nb::keep_alive<0, 2> keeps_launch;
  nb::class_<Stepper>(module, "Stepper")
      .def_static("reservoir", start<reservoir::Simulation, reservoir_model_of>, keeps_launch)
      .def_static("flood", start<flood::Simulation, model_of<flood::Model>>, keeps_launch)
      .def_static("ode", start<ode::Simulation, model_of<ode::Model>>, keeps_launch)
      .def_static("cfd", start<cfd::Simulation, cfd_model_of>, keeps_launch)
      .def_static("mhd", start<mhd::Simulation, model_of<mhd::Model>>, keeps_launch)
      .def("fork", &Stepper::fork, keeps_launch)
      .def("step", &Stepper::step, nb::arg().none())
      .def("apply_to_reservoir", apply_to_reservoir)
      .def("apply_to_flood", apply_to_flood)
      .def("values", values_of)
      .def("field",
           [](Stepper& stepper, const std::string& name) {
             return array_of(stepper.with([&](BasicSimulation& run) { return run.field(name); }));
           })
      .def("time",
           [](Stepper& stepper) { return stepper.with([](BasicSimulation& run) { return run.time(); }); })
      .def("finished",
           [](Stepper& stepper) { return stepper.with([](BasicSimulation& run) { return run.finished(); }); })
      .def("finish",
           [](Stepper& stepper) { return stepper.with([](BasicSimulation& run) { return run.finish(); }); });
}

}  // namespace fluvia::python
