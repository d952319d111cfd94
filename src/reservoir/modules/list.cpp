#include "reservoir/deck/module_reader.hpp"
#include "reservoir/modules/brine/brine.hpp"
#include "reservoir/modules/foam/foam.hpp"
#include "reservoir/modules/polymer/polymer.hpp"
#include "reservoir/modules/solvent/solvent.hpp"

namespace fluvia::reservoir {

const std::vector<ModuleReader>& known_modules() {
  // A module that is a phase needs the first slot, and the weight of polymer the one after its polymer.
  static const std::vector<ModuleReader> modules{solvent_reader(), polymer_reader(), polymer_weight_reader(),
                                                 brine_reader(), foam_reader()};
  return modules;
}

}  // namespace fluvia::reservoir
