#pragma once

#include <sycl/sycl.hpp>

#include "device/gpu/kernels/work_group.hpp"

namespace fluvia::sycl_entry {

struct WorkGroup {
  sycl::nd_item<1> item;

  FLUVIA_FN int index() const { return item.get_group(0); }
  FLUVIA_FN int count() const { return item.get_group_range(0); }
  FLUVIA_FN int member() const { return item.get_local_id(0); }
  FLUVIA_FN void barrier() const { sycl::group_barrier(item.get_group()); }
};

template <class Spec, class Kernel>
void submit(sycl::queue& queue, const Kernel kernel, int count, void* partials, size_t groups) {
  constexpr size_t size = gpu::GroupSize<Kernel>::value;
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<gpu::Storage<gpu::Shared<Spec, Kernel>>> shared(1, handler);
    handler.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
      gpu::run<Spec>(kernel, count, partials, WorkGroup{item}, shared[0].get());
    });
  });
}

}  // namespace fluvia::sycl_entry

#define FLUVIA_ENTRY(symbol, Kernel)                                                                        \
  extern "C" void symbol(void* queue, const void* kernel, int count, void* partials, int groups) {          \
    fluvia::sycl_entry::submit<fluvia::Spec>(*static_cast<sycl::queue*>(queue),                             \
                                             *static_cast<const Kernel*>(kernel), count, partials, groups); \
  }
