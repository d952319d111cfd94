#pragma once

#include "reservoir/field/rates.hpp"
#include "reservoir/state/region_sums.hpp"

namespace fluvia::reservoir {

/// Turns surface volumes into reservoir volumes at the mean conditions of the field's hydrocarbons.
class Voidage {
 public:
  Voidage(const Cells& cells, const Sums& field)
      : cells_(&cells),
        pressure_(field.result().pressure),
        dissolved_gas_(field.hydrocarbon_mean(hydrocarbon_dissolved_gas_sum)),
        vaporised_oil_(field.hydrocarbon_mean(hydrocarbon_vaporised_oil_sum)) {}

  double pressure() const { return pressure_; }

  /// The reservoir volume that a surface volume of each component adds. Injected oil and gas are pure.
  Rates weights(int region, bool producer) const {
    return producer ? weights(region, dissolved_gas_, vaporised_oil_) : weights(region, 0, 0);
  }

  /// The reservoir volume of each phase, where gas and its solvent hold no more of each other than `rates`
  /// offer.
  Rates volumes(int region, const Rates& rates) const {
    const Phase solvent = cells_->features().solvent();
    const double rs = rates[solvent] > 0 ? std::min(dissolved_gas_, rates[gas] / rates[solvent]) : 0;
    const double rv = rates[gas] > 0 ? std::min(vaporised_oil_, rates[solvent] / rates[gas]) : 0;
    const Array<double, phase_count> b = shrinkages(region, rs, rv);
    Rates volumes{rates[water] / b[water]};
    volumes[solvent] = (rates[solvent] - rv * rates[gas]) / (b[solvent] * (1 - rs * rv));
    volumes[gas] = (rates[gas] - rs * rates[solvent]) / (b[gas] * (1 - rs * rv));
    return volumes;
  }

 private:
  Array<double, phase_count> shrinkages(int region, double rs, double rv) const {
    const Fluid<int> fluid = cells_->fluid(region);
    const Features& features = cells_->features();
    return {features.has(water) ? fluid.at<water>(pressure_, rs).shrinkage : 1,
            features.has(oil) && features.hydrocarbons == 0 ? fluid.at<oil>(pressure_, rs).shrinkage : 1,
            features.has(gas) && features.hydrocarbons == 0 ? fluid.at<gas>(pressure_, rv).shrinkage : 1};
  }

  Rates weights(int region, double rs, double rv) const {
    return std::to_array(partial_volumes(cells_->features(), shrinkages(region, rs, rv), rs, rv).data);
  }

  const Cells* cells_;
  double pressure_;
  double dissolved_gas_;
  double vaporised_oil_;
};

}  // namespace fluvia::reservoir
