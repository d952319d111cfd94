#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <span>
#include <vector>

#include "base/interruption.hpp"
#include "base/stopwatch.hpp"
#include "fluvia/solvers.hpp"

// fluvia/_core.pyi describes the module. The package's Python code is its only user.

namespace fluvia::python {

namespace nb = nanobind;
using std::filesystem::path;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

inline std::span<const double> span_of(const Numbers& numbers) { return {numbers.data(), numbers.size()}; }

/// A NumPy array that takes the values over.
template <class T>
nb::object array_of(std::vector<T> values) {
  auto* const held = new std::vector<T>(std::move(values));
  const nb::capsule owner(held, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, T>(held->data(), {held->size()}, owner));
}

inline nb::object array_of(NumberArray array) {
  return array_of(std::move(array.values)).attr("reshape")(array.shape);
}

/// A name from a user's file need not be UTF-8.
inline nb::str text_of(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

template <class T>
void take(nb::handle owner, const char* attribute, T& value) {
  value = nb::cast<T>(owner.attr(attribute));
}

/// From a `fluvia._launch.Launch`, which must outlive them. Their callbacks take the GIL.
RunOptions options_of(nb::handle launch);
/// For work without the GIL. It throws what a handler of a signal raises, and asks 20 times a second at most.
void run_signal_handlers_now_and_then(Stopwatch& since_asked);
/// While the result lives, work without the GIL gives way to what a handler of a signal raises, as on Ctrl-C.
Interruptible raising_signals();
/// SIGTERM ends the process once the last run has stopped. Until then, a thread whose run it has stopped must
/// not go on as if that had finished.
void exit_if_terminated(int signal);

// From the Python objects of `fluvia._keys` and `fluvia.reservoir`.
CaseKeys keys_of(nb::handle model);
cfd::Model cfd_model_of(nb::handle model);
reservoir::Model reservoir_model_of(nb::handle model);
reservoir::Instruction reservoir_instruction_of(nb::handle given);

template <class Model>
Model model_of(nb::handle given) {
  Model model;
  static_cast<CaseKeys&>(model) = keys_of(given);
  return model;
}

void bind_runs(nb::module_& module);
void bind_batch(nb::module_& module);
void bind_ode_solver(nb::module_& module);
void bind_files(nb::module_& module);
void bind_decks(nb::module_& module);
void bind_results(nb::module_& module);
void bind_simulations(nb::module_& module);
void bind_study(nb::module_& module);

}  // namespace fluvia::python
