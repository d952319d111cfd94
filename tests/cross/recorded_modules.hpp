#pragma once

#include <string>
#include <vector>

#include "device/module_source.hpp"

namespace fluvia::cross {

/// The modules that tests have recorded, in `$FLUVIA_RECORD_MODULES` or else the build folder.
std::vector<device::ModuleSource> recorded_modules();

/// A few of `modules` that between them hold every kernel in every precision in which any holds it. Among
/// equals it takes the longest `Spec`, which tends to ask the most of a kernel.
std::vector<device::ModuleSource> covering(const std::vector<device::ModuleSource>& modules);

/// Whether the module's `Spec` says `using Scalar = float`.
bool is_single_precision(const device::ModuleSource& module);

/// A kernel's type without `fluvia::` and template arguments, such as "device::ScanTiles".
std::string kernel_name(const std::string& type);

/// The same names for the kernels that a header declares: its structs with a member type `Launch`.
std::vector<std::string> declared_kernels(const std::string& header);

}  // namespace fluvia::cross
