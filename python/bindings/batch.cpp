#include "bindings.hpp"
#include "ode/output/columns.hpp"
#include "ode/resident_batch.hpp"

namespace fluvia::python {
namespace {

using ode::ResidentBatch;

template <class T>
nb::object array_as(const std::vector<double>& values) {
  return array_of(std::vector<T>(values.begin(), values.end()));
}

/// The statuses, the arrays by the names and with the types of results.h5, and the notes.
nb::tuple solve_batch(ResidentBatch& batch, const Numbers& swept) {
  const ode::Chunk& chunk = [&]() -> const ode::Chunk& {
    const nb::gil_scoped_release release;
    const Interruptible by_signals = raising_signals();
    return batch.solve(span_of(swept));
  }();
  nb::list statuses;
  for (int run = 0; run < chunk.runs; ++run) statuses.append(ode::status_name(chunk.status(run)));
  const bool single = batch.problem().precision == device::Precision::single;
  nb::dict arrays;
  for (const ode::Dataset& dataset : batch.datasets()) {
    std::vector<double> values;
    dataset.fill(chunk, values);
    nb::object array;
    if (dataset.kind == ode::Dataset::Kind::count) {
      array = array_as<std::int64_t>(values);
    } else if (dataset.kind == ode::Dataset::Kind::real && single) {
      array = array_as<float>(values);
    } else {
      array = array_of(std::move(values));
    }
    arrays[text_of(dataset.name)] = dataset.columns ? array.attr("reshape")(chunk.runs, -1) : array;
  }
  for (auto& [name, times] : ode::time_axes_of(batch.problem()))
    arrays[name.c_str()] = array_of(std::move(times));
  nb::list notes;
  for (const std::string& note : batch.notes()) notes.append(text_of(note));
  return nb::make_tuple(statuses, arrays, notes);
}

}  // namespace

void bind_batch(nb::module_& module) {
  nb::class_<ResidentBatch>(module, "ResidentBatch")
      .def("__init__",
           [](ResidentBatch* batch, nb::handle model, nb::handle launch) {
             const RunOptions given = options_of(launch);
             new (batch) ResidentBatch(
                 keys_of(model),
                 {.device = given.device, .threads = given.threads, .precision = given.precision});
           })
      .def("names", [](const ResidentBatch& batch) { return batch.problem().model.sweep.names(); })
      .def("numbers_of_a_run",
           [](const ResidentBatch& batch) { return ode::RunWidths(batch.problem()).total(); })
      .def("solve", solve_batch);
}

}  // namespace fluvia::python
