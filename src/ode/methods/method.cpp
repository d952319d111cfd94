#include "ode/methods/method.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "ode/methods/tables.hpp"

namespace fluvia::ode {

Rows hermite_cubic(const Method& method) {
  Row b = method.a.back();
  b.resize(method.stages);
  Rows dense(2);
  for (int j = 0; j < method.stages; ++j) {
    dense[0].push_back((j == 0) - b[j]);
    dense[1].push_back(2 * b[j] - (j == 0) - (j == method.stages - 1));
  }
  return dense;
}

const std::vector<Method>& methods() {
  static const std::vector<Method> all = [] {
    std::vector<Method> list = explicit_methods();
    for (Method& method : stiff_methods()) list.push_back(std::move(method));
    return list;
  }();
  return all;
}

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const Method& method : methods()) names.push_back(method.name);
  return names;
}

const Method& find_method(const std::string& name) {
  for (const Method& method : methods()) {
    if (method.name == name) return method;
  }
  throw InputError(fmt::format("unknown method \"{}\"{}", name, suggestion(name, method_names())));
}

}  // namespace fluvia::ode
