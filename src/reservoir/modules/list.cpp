#include "reservoir/deck/module_reader.hpp"
#include "reservoir/modules/polymer/polymer.hpp"

namespace fluvia::reservoir {

const std::vector<ModuleReader>& known_modules() {
  static const std::vector<ModuleReader> modules{polymer_reader()};
  return modules;
}

}  // namespace fluvia::reservoir
