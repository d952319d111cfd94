#pragma once

#include <cstddef>
#include <vector>

#include "device/device.hpp"
#include "device/gpu/backlog.hpp"
#include "device/gpu/vendor_library.hpp"

namespace fluvia::device {

/// The size of the one array in which a device's reductions keep the totals of their work-groups.
inline constexpr std::size_t partial_bytes = 1 << 19;

/// Turns launches into work-groups, as device/gpu/kernels/work_group.hpp expects them.
class GroupProgram : public Program {
 public:
  void launch(int kernel, const void* arguments, int count) final;

 protected:
  GroupProgram(const ModuleSource& source, Backlog& backlog);

  const std::vector<KernelSource>& kernels() const { return kernels_; }

  /// Queues `groups` work-groups of `size` members on the entry point `(arguments, count, partials)`.
  virtual void enqueue(int kernel, const void* arguments, int count, int groups, int size) = 0;

 private:
  void enqueue_groups(int kernel, const void* arguments, int count);

  std::vector<KernelSource> kernels_;
  Backlog& backlog_;
  std::vector<Backlog::Kernel> enrolled_;
};

/// A device that works through its queue while the host goes on. Transfers pass through a staging area,
/// pinned where the back end can, so that an upload waits only when that area is full.
class QueuedDevice : public Device {
 public:
  static constexpr std::size_t staging_bytes = 8 << 20;

  /// As `upload`, but not counted as the solver's.
  void upload_bytes(void* to, const void* from, std::size_t bytes) final;

 protected:
  using Device::Device;

  Backlog& backlog() { return backlog_; }

  /// `staging_bytes` of host memory.
  virtual void* staging() = 0;
  virtual void enqueue_upload(void* to, const void* staged, std::size_t bytes) = 0;
  virtual void enqueue_download(void* staged, const void* from, std::size_t bytes) = 0;
  /// Returns when the queue is empty.
  virtual void wait() = 0;

 private:
  void finish_queue() final;
  void download_bytes(void* to, const void* from, std::size_t bytes) final;

  std::size_t staged_ = 0;  ///< Bytes that queued uploads may still read.
  Backlog backlog_;
};

}  // namespace fluvia::device
