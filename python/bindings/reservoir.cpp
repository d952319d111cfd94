#include <mutex>

#include "base/units.hpp"
#include "bindings.hpp"
#include "fluvia/error.hpp"
#include "reservoir/output/cell_fields.hpp"
#include "reservoir/simulation/deck_run.hpp"
#include "reservoir/summary/summary.hpp"
#include "run/session.hpp"

namespace fluvia::python {
namespace {

using namespace reservoir;

/// A run that Python steps. Times are in days.
class Stepper {
 public:
  Stepper(const path& deck, nb::handle launch) {
    const RunOptions options = options_of(launch);
    const std::vector<Property> properties = properties_of(launch);
    const nb::gil_scoped_release release;
    session_.emplace("reservoir", deck, options);
    recorded([&] { run_.emplace(*session_, deck, properties); });
    session_->listen(false);
  }

  /// Calls `action` with the run, without the GIL, and for one thread at a time.
  template <class Action>
  auto with(const Action& action) {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    if (!run_ || !run_->started()) throw InputError("this simulation is closed");
    return action(*run_);
  }

  void step(double latest) {
    const int signal = with([&](DeckRun& run) {
      require_time_left(run);
      session_->listen(true);
      recorded([&] { run.step(latest * units::day); });
      if (session_->signal() == 0) session_->listen(false);
      return session_->signal();
    });
    if (signal != 0) close();
    exit_if_terminated(signal);
  }

  void change_well(const std::string& name, const std::map<std::string, double>& limits,
                   const std::optional<std::string>& status) {
    static const std::map<std::string, Control> controls{{"water_rate", water_rate},
                                                         {"oil_rate", oil_rate},
                                                         {"gas_rate", gas_rate},
                                                         {"liquid_rate", liquid_rate},
                                                         {"reservoir_rate", reservoir_rate},
                                                         {"bhp", bottom_hole_pressure},
                                                         {"thp", tubing_head_pressure}};
    static const std::map<std::string, WellStatus> statuses{
        {"open", WellStatus::open}, {"stopped", WellStatus::stopped}, {"shut", WellStatus::shut}};
    WellChange change{name};
    for (const auto& [control, value] : limits) change.limits[controls.at(control)] = value;
    if (status && !statuses.contains(*status)) throw InputError("a status is open, stopped or shut");
    if (status) change.status = statuses.at(*status);
    with([&](DeckRun& run) {
      require_time_left(run);
      run.change_well(change);
    });
  }

  void close() {
    with([&](DeckRun& run) {
      recorded([&] { run.close(); });
      session_->finish();
      release();
    });
  }

 private:
  static void require_time_left(const DeckRun& run) {
    if (run.over()) throw InputError("the schedule has ended");
  }

  void release() {
    run_.reset();
    session_.reset();
  }

  /// A failure ends the run, and run.json says so.
  template <class Action>
  void recorded(const Action& action) {
    try {
      action();
    } catch (const nb::python_error&) {
      throw;
    } catch (const std::exception& failure) {
      session_->fail(failure);
      release();
      throw;
    }
  }

  std::mutex mutex_;
  std::optional<run::Session> session_;
  std::optional<DeckRun> run_;
};

nb::dict summary_of(Stepper& stepper) {
  const auto [vectors, values] = stepper.with(
      [](DeckRun& run) { return std::pair(run.summary().vectors(), run.summary().values(run.results())); });
  nb::dict summary;
  for (std::size_t k = 0; k < values.size(); ++k) summary[text_of(vectors[k].label)] = values[k];
  return summary;
}

nb::dict fields_of(Stepper& stepper) {
  nb::dict fields;
  for (auto& field : stepper.with([](DeckRun& run) { return solution_fields(run.model(), run.results()); }))
    fields[text_of(field.name)] = array_of(std::move(field.values));
  return fields;
}

nb::tuple grid_arrays(const path& deck, const std::vector<std::string>& names) {
  GridArrays arrays;
  {
    const nb::gil_scoped_release release;
    arrays = read_grid_arrays(deck, names);
  }
  nb::dict values;
  for (auto& [name, array] : arrays.values) values[name.c_str()] = array_of(std::move(array));
  return nb::make_tuple(arrays.dimensions, values);
}

}  // namespace

void bind_reservoir(nb::module_& module) {
  module.def("grid_arrays", grid_arrays);
  nb::class_<Stepper>(module, "Stepper")
      .def(nb::init<const path&, nb::handle>(), nb::keep_alive<1, 3>())
      .def("step", &Stepper::step)
      .def("change_well", &Stepper::change_well, nb::arg(), nb::arg(), nb::arg().none())
      .def("close", &Stepper::close)
      .def("summary", summary_of)
      .def("fields", fields_of)
      .def("grid",
           [](Stepper& stepper) {
             auto [dimensions, cells] = stepper.with([](DeckRun& run) {
               return std::pair(run.model().grid.dimensions, run.model().grid.cartesian_index);
             });
             return nb::make_tuple(dimensions, array_of(std::move(cells)));
           })
      .def(
          "days",
          [](Stepper& stepper) { return stepper.with([](DeckRun& run) { return run.time() / units::day; }); })
      .def("over", [](Stepper& stepper) { return stepper.with([](DeckRun& run) { return run.over(); }); })
      .def("at_report_time",
           [](Stepper& stepper) { return stepper.with([](DeckRun& run) { return run.at_report_time(); }); });
}

}  // namespace fluvia::python
