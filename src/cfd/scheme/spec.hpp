#pragma once

#include "cfd/scheme/layout.hpp"
#include "cfd/scheme/operator_code.hpp"
#include "device/buffer.hpp"

namespace fluvia::cfd {

/// The `Spec` of the kernels that serve all kinds of element.
std::string shared_spec(const Case& model, const Layout& layout, device::Precision precision);

/// The `Spec` of one group's kernels, with the tables that it refers to.
OperatorCode group_spec(const Case& model, const Layout& layout, device::Precision precision, int group);

}  // namespace fluvia::cfd
