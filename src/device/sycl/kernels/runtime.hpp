#pragma once

// The SYCL runtime behind C functions. SYCL has no stable binary interface, so this too is compiled at
// run time. Failures travel as the runtime's own exceptions.

#include <sycl/sycl.hpp>

extern "C" {

int fluvia_count_devices() { return static_cast<int>(sycl::device::get_devices().size()); }

/// `name` has room for 256 characters.
void fluvia_describe(int ordinal, char* name, size_t* memory_bytes, bool* doubles, bool* pointers,
                     bool* gpu) {
  const sycl::device device = sycl::device::get_devices().at(ordinal);
  (device.get_info<sycl::info::device::name>() + ", " +
   device.get_platform().get_info<sycl::info::platform::name>())
      .copy(name, 255);
  *memory_bytes = device.get_info<sycl::info::device::global_mem_size>();
  *doubles = device.has(sycl::aspect::fp64);
  *pointers =
      device.has(sycl::aspect::usm_device_allocations) && device.has(sycl::aspect::usm_host_allocations);
  *gpu = device.is_gpu();
}

sycl::queue* fluvia_open(int ordinal) {
  const auto rethrow = [](const sycl::exception_list& failures) {
    for (const std::exception_ptr& failure : failures) std::rethrow_exception(failure);
  };
  return new sycl::queue(sycl::device::get_devices().at(ordinal), rethrow, sycl::property::queue::in_order{});
}
void fluvia_close(sycl::queue* queue) { delete queue; }

void* fluvia_allocate(sycl::queue* queue, size_t bytes, bool on_host) {
  return on_host ? sycl::malloc_host(bytes, *queue) : sycl::malloc_device(bytes, *queue);
}
void fluvia_release(sycl::queue* queue, void* address) {
  queue->wait();
  sycl::free(address, *queue);
}
void fluvia_copy(sycl::queue* queue, void* to, const void* from, size_t bytes) {
  queue->memcpy(to, from, bytes);
}
void fluvia_zero(sycl::queue* queue, void* address, size_t bytes) { queue->memset(address, 0, bytes); }
void fluvia_wait(sycl::queue* queue) { queue->wait_and_throw(); }
}
