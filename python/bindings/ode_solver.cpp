#include "bindings.hpp"
#include "ode/output/columns.hpp"
#include "ode/resident_solver.hpp"

namespace fluvia::python {
namespace {

using ode::ResidentSolver;
using DeviceRows = nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig>;

/// The type and the number by which DLPack knows the memory of a solver's device. The type is 0 if it does
/// not.
std::pair<int, int> dlpack_device_of(const ResidentSolver& solver) {
  const device::Traits& traits = solver.device()->traits();
  if (traits.host_memory) return {nb::device::cpu::value, 0};
  const std::size_t colon = traits.name.find(':');
  const int card = colon == std::string::npos ? 0 : std::atoi(traits.name.c_str() + colon + 1);
  if (traits.name.starts_with("cuda")) return {nb::device::cuda::value, card};
  return {traits.name.starts_with("hip") ? nb::device::rocm::value : 0, card};
}

template <class Rows>
auto solve_without_gil(ResidentSolver& solver, Rows rows, std::size_t runs) {
  if (runs > static_cast<std::size_t>(std::numeric_limits<int>::max()))
    throw InputError("there are too many runs");
  const nb::gil_scoped_release release;
  const Interruptible by_signals = raising_signals();
  return solver.solve(rows, static_cast<int>(runs));
}

/// Reads the rows where they are, and returns an array that owns the device's memory of the series.
nb::object solve_on_device(ResidentSolver& solver, const DeviceRows& rows) {
  const bool single = solver.problem().precision == device::Precision::single;
  const nb::dlpack::dtype type = single ? nb::dtype<float>() : nb::dtype<double>();
  const auto [kind, card] = dlpack_device_of(solver);
  if (rows.dtype() != type)
    throw InputError(single ? "the array must hold float32" : "the array must hold float64");
  if (rows.device_type() != kind || rows.device_id() != card)
    throw InputError("the array is not on the solver's device");
  struct Held {
    std::shared_ptr<device::Device> device;
    device::RealBuffer series;
  };
  const RealView view{const_cast<void*>(rows.data()), static_cast<int>(rows.size())};
  auto* const held = new Held{solver.device(), solve_without_gil(solver, view, rows.shape(0))};
  const nb::capsule owner(held, [](void* pointer) noexcept { delete static_cast<Held*>(pointer); });
  const ode::Outputs& outputs = solver.problem().outputs;
  return nb::cast(nb::ndarray<>(held->series.address(),
                                {rows.shape(0), outputs.save_times.size(), outputs.saved.size()}, owner, {},
                                type, kind, card));
}

}  // namespace

void bind_ode_solver(nb::module_& module) {
  nb::class_<ResidentSolver>(module, "ResidentSolver")
      .def("__init__",
           [](ResidentSolver* solver, nb::handle model, nb::handle launch) {
             new (solver) ResidentSolver(keys_of(model), options_of(launch));
           })
      .def("names", [](const ResidentSolver& solver) { return solver.problem().model.sweep.names(); })
      .def("notes", [](const ResidentSolver& solver) { return solver.problem().notes; })
      .def("times",
           [](const ResidentSolver& solver) { return array_of(solver.problem().outputs.save_times); })
      .def("saved",
           [](const ResidentSolver& solver) {
             std::vector<std::string> names;
             for (const ode::Quantity& quantity : solver.problem().outputs.saved)
               names.push_back(quantity.name);
             return names;
           })
      .def("dlpack_device", dlpack_device_of)
      .def("solve", [](ResidentSolver& solver, const Numbers& rows,
                       std::size_t runs) { return array_of(solve_without_gil(solver, span_of(rows), runs)); })
      .def("solve_on_device", solve_on_device)
      .def("statuses", [](const ResidentSolver& solver) {
        std::vector<std::string> names;
        for (int run = 0; run < solver.last().runs; ++run)
          names.emplace_back(ode::status_name(solver.last().status(run)));
        return names;
      });
}

}  // namespace fluvia::python
