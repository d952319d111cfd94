#pragma once

#include "ode/methods/method.hpp"

namespace fluvia::ode {

std::vector<Method> explicit_methods();
std::vector<Method> stiff_methods();

/// The `dense` rows of the cubic that matches the first and the last stage of `method`.
Rows hermite_cubic(const Method& method);

}  // namespace fluvia::ode
