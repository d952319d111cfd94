#include "flood/scheme/seams.hpp"

namespace fluvia::flood {

Seams::Seams(const Reals& reals, const std::vector<bool>& on_seam, comm::Halo of_cells, comm::Halo of_faces)
    : value_bytes_(reals.precision == device::Precision::single ? sizeof(float) : sizeof(double)),
      halos_{std::move(of_cells), std::move(of_faces)} {
  std::vector<int> inner;
  for (int tile = 0; tile < std::ssize(on_seam); ++tile) (on_seam[tile] ? on_seams_ : inner).push_back(tile);
  inner_ = {reals.device, inner};
  outer_ = {reals.device, on_seams_};
}

void Seams::start(Kind kind, std::initializer_list<RealView> arrays) {
  planes_.clear();
  for (const RealView& array : arrays) {
    if (array.size > 0) planes_.emplace_back(array, value_bytes_, 1, 0, 0);
  }
  halos_[kind].start(planes_);
}

}  // namespace fluvia::flood
