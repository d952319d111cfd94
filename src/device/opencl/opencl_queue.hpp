#pragma once

#include <memory>

#include "device/opencl/opencl_api.hpp"

namespace fluvia::device {

/// An OpenCL device's context, its one ordered queue and its memory, which kernels reach by address.
class OpenclQueue {
 public:
  virtual ~OpenclQueue() = default;

  const OpenclApi& api() const { return *api_; }
  void* device() const { return device_; }
  void* context() const { return context_.get(); }
  void* get() const { return queue_.get(); }

  /// Null if there is not enough memory.
  virtual void* allocate(std::size_t bytes) = 0;
  /// Waits for the queue first.
  virtual void release(void* address) noexcept = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* address, std::size_t bytes) = 0;
  /// Lets the next launch of `kernel` use any allocation.
  virtual void expose([[maybe_unused]] void* kernel) {}

 protected:
  OpenclQueue(std::shared_ptr<const OpenclApi> api, void* device)
      : api_(std::move(api)),
        device_(device),
        context_(api_->context(nullptr, 1, &device_, nullptr, nullptr)),
        queue_(api_->queue(context(), device, 0)) {}

 private:
  std::shared_ptr<const OpenclApi> api_;
  void* device_;
  Handle context_;
  Handle queue_;
};

/// With coarse-grained shared virtual memory.
std::unique_ptr<OpenclQueue> open_svm_queue(std::shared_ptr<const OpenclApi> api, void* device);

/// For Oclgrind, which has only buffers, but never moves one: a kernel can tell us its address.
std::unique_ptr<OpenclQueue> open_buffer_queue(std::shared_ptr<const OpenclApi> api, void* device);

}  // namespace fluvia::device
