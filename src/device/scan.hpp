#pragma once

#include <vector>

#include "device/buffer.hpp"
#include "device/kernels/scan.hpp"
#include "device/module.hpp"

namespace fluvia::device {

/// Exclusive prefix sums of a fixed number of integers, in place, without allocation or transfer.
class Scan {
 public:
  Scan(Device& device, int count) : module_(device, "scan", {"device/kernels/scan.hpp"}) {
    do {
      count = (count + ScanTiles::tile - 1) / ScanTiles::tile;
      totals_.push_back(Buffer<int>::zeros(device, max(count, 1)));
    } while (count > 1);
  }

  void operator()(View<int> values) {
    if (values.size > 0) scan(values, 0);
  }

  /// One element: the sum of all values of the last scan.
  const Buffer<int>& total() const { return totals_.back(); }

 private:
  void scan(View<int> values, int level) {
    Buffer<int>& totals = totals_[level];
    scan_tiles_(totals.size(), {values, totals});
    if (totals.size() == 1) return;
    scan(totals, level + 1);
    offset_tiles_(values.size, {values, totals});
  }

  Module module_;
  Kernel<ScanTiles> scan_tiles_{module_};
  Kernel<OffsetTiles> offset_tiles_{module_};
  std::vector<Buffer<int>> totals_;
};

}  // namespace fluvia::device
