#include <omp.h>

#include "bindings.hpp"
#include "device/open_device.hpp"
#include "fluvia/error.hpp"
#include "fluvia/version.hpp"
#include "run/examples.hpp"

namespace fluvia::python {
namespace {

/// The translator that is registered last is tried first.
template <class Failure>
nb::object add_exception(nb::module_& module, const char* name, nb::handle bases) {
  const std::string full_name = std::string("fluvia.") + name;
  PyObject* const type = PyErr_NewException(full_name.c_str(), bases.ptr(), nullptr);
  module.attr(name) = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* python_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Failure& failure) {
          PyErr_SetObject(static_cast<PyObject*>(python_type), text_of(failure.what()).ptr());
        }
      },
      type);
  return nb::borrow(type);
}

void bind(nb::module_& module) {
  const nb::object error = add_exception<Error>(module, "Error", PyExc_RuntimeError);
  add_exception<InputError>(module, "InputError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  module.def("version", version);
  module.def("release_threads", [] { omp_pause_resource_all(omp_pause_soft); });
  module.def("devices", device::describe_devices, WithoutGil());
  module.def("examples", [] {
    nb::list list;
    for (const run::Example& example : run::examples())
      list.append(nb::make_tuple(example.name, example.command, example.description));
    return list;
  });
  module.def("write_example", [](const std::string& name, const path& folder, bool force) {
    return run::write_example(name, folder, force).inputs;
  });
  bind_runs(module);
  bind_batch(module);
  bind_ode_solver(module);
  bind_files(module);
  bind_decks(module);
  bind_results(module);
  bind_simulations(module);
  bind_study(module);
}

}  // namespace
}  // namespace fluvia::python

NB_MODULE(_core, module) { fluvia::python::bind(module); }
