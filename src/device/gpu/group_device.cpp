#include "device/gpu/group_device.hpp"

#include <algorithm>
#include <cstring>

#include "device/gpu/kernels/work_group.hpp"

namespace fluvia::device {

GroupProgram::GroupProgram(const ModuleSource& source, Backlog& backlog)
    : kernels_(source.kernels), backlog_(backlog) {
  for (const KernelSource& kernel : kernels_) enrolled_.push_back(backlog.enrol(kernel.name()));
}

void GroupProgram::launch(int kernel, const void* arguments, int count) {
  backlog_.add(enrolled_[kernel]);
  backlog_.blaming([&] { enqueue_groups(kernel, arguments, count); });
}

void GroupProgram::enqueue_groups(int kernel, const void* arguments, int count) {
  const LaunchInfo& launch = kernels_[kernel].launch;
  const int size = gpu::group_size(launch);
  const int groups = launch.shape == Shape::teams ? count : (count - 1) / size + 1;
  if (launch.shape != Shape::reduction) return enqueue(kernel, arguments, count, groups, size);

  // The number of groups depends on the count alone, so the order of the sums is the same on any device.
  constexpr int worth_a_second_launch = 4;
  const int most = std::min<int>(1024, partial_bytes / sizeof(double) / std::max(launch.totals, 1));
  const int parts = groups > worth_a_second_launch ? std::min(groups, most) : 1;
  enqueue(kernel, arguments, count, parts, size);
  if (parts > 1) enqueue(kernel, arguments, -parts, 1, size);
}

void QueuedDevice::finish_queue() {
  backlog_.blaming([&] { wait(); });
  backlog_.clear();
  staged_ = 0;
}

void QueuedDevice::upload_bytes(void* to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += staging_bytes) {
    const std::size_t part = std::min(bytes - done, staging_bytes);
    if (staged_ + part > staging_bytes) finish_queue();
    std::byte* place = static_cast<std::byte*>(staging()) + staged_;
    std::memcpy(place, static_cast<const std::byte*>(from) + done, part);
    backlog_.blaming([&] { enqueue_upload(static_cast<std::byte*>(to) + done, place, part); });
    staged_ += (part + 63) / 64 * 64;
  }
}

void QueuedDevice::download_bytes(void* to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += staging_bytes) {
    const std::size_t part = std::min(bytes - done, staging_bytes);
    // The queue is in order, so earlier uploads have left the area before this arrives.
    backlog_.blaming([&] { enqueue_download(staging(), static_cast<const std::byte*>(from) + done, part); });
    finish_queue();
    std::memcpy(static_cast<std::byte*>(to) + done, staging(), part);
  }
}

}  // namespace fluvia::device
