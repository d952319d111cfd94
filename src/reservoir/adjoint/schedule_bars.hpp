#pragma once

#include "reservoir/adjoint/inputs.hpp"
#include "reservoir/adjoint/observer.hpp"

namespace fluvia::reservoir {

/// Through the formulas of UDQ at the end of a time step. `bars` come as those of the quantities in `next`,
/// which is null after the last step, and become those of the quantities in `step`. `reported` are the
/// objective's own.
void pull_back_quantities(const UserQuantities& quantities, const StepRecord& step, const StepRecord* next,
                          const QuantityValues& reported, QuantityValues& bars, Demands& demands);

/// Through each factor that WELPI has found at this time: from the bars of the factors of later periods, to
/// those of the period before and to the cells.
void pull_back_productivities(const Case& model, std::span<const OwnCommands> own_commands, double time,
                              std::vector<double>& factor_bars, std::vector<Probe>& probes);

}  // namespace fluvia::reservoir
