#pragma once

#include "ode/kernels/samplers.hpp"

namespace fluvia::ode {

/// Takes the place of `SeriesSampler` where a run is only compared with data. It sums the weighted squares of
/// the differences, and keeps that one number.
template <class Spec, class Lane>
class DistanceSampler : public SaveTimes<Spec, Lane> {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  FLUVIA_FN void rewind(const Batch& batch, Mask wanted) {
    SaveTimes<Spec, Lane>::rewind(batch, wanted);
    set_if(wanted, sum_, 0);
  }

  /// The sum only grows, so such a run need not go on.
  FLUVIA_FN Mask is_hopeless(const Batch& batch) const { return !(sum_ <= batch.largest_sum.as<Scalar>()); }

  FLUVIA_FN void sample(const Batch& batch, const Lane& lane, const Int& run,
                        const System<Spec, Lane>& system, const Stretch<Spec, Lane>& stretch,
                        const Interpolant<Spec, Real>& solution) {
    const View<const Scalar> data = batch.measurements.as<const Scalar>();
    this->for_each_due(batch, system, stretch, solution, [&](Mask due, const Int& time, const auto& values) {
      for (int k = 0; k < Spec::saved; ++k) {
        const Int at = (time * int(Spec::saved) + k) * int(MeasurementColumn::count);
        const Real weight = gather_if(due, data, at + int(MeasurementColumn::weight));
        const Real measured = gather_if(due, data, at + int(MeasurementColumn::value));
        set_if(weight > 0, sum_, sum_ + weight * square(values[k] - measured));
      }
      lane.scatter_if(due, batch.series.as<Scalar>(), run, sum_);
    });
  }

 private:
  Real sum_ = 0;
};

}  // namespace fluvia::ode
