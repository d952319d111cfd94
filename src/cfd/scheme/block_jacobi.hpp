#pragma once

#include "cfd/kernels/block_jacobi.hpp"
#include "cfd/scheme/vectors.hpp"

namespace fluvia::cfd {

/// The preconditioner that inverts each element's own square of the Jacobian, in single precision.
class BlockJacobi {
 public:
  explicit BlockJacobi(Vectors& vectors);

  /// How many products `build` takes: one for each colour, and each unknown of an element.
  int probes() const { return static_cast<int>(coloured_.size()) * vectors_.most_unknowns(); }
  /// `multiply()` must write the product with `z` to `product`.
  void build(device::Buffer<float>& z, const Vector& product, const std::function<void()>& multiply);
  void apply(View<const float> v, View<float> z);

 private:
  Squares squares(int group) { return {squares_[group], vectors_.unknowns(group)}; }

  Vectors& vectors_;
  std::vector<device::Buffer<float>> squares_;
  std::vector<std::vector<device::Buffer<int>>> coloured_;  ///< The elements, by colour and by group.
  device::Kernel<SetProbe> set_probe_{vectors_.module()};
  device::Kernel<KeepColumn> keep_column_{vectors_.module()};
  device::Kernel<InvertSquares> invert_{vectors_.module()};
  device::Kernel<ApplySquares> apply_{vectors_.module()};
};

}  // namespace fluvia::cfd
