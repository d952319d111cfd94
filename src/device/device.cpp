#include "device/device.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "base/process.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "device/kept_programs.hpp"
#include "device/kernel_cache.hpp"
#include "device/module.hpp"
#include "device/module_record.hpp"
#include "fluvia/error.hpp"

namespace fluvia::device {

void* Device::allocate(std::size_t bytes) {
  void* address = allocate_bytes(bytes);
  if (address == nullptr) {
    throw Error(fmt::format("device {} has no room for {} more: it holds {} of its {}", traits_.name,
                            format_bytes(bytes), format_bytes(counters_.bytes_held),
                            format_bytes(traits_.memory_bytes)));
  }
  ++counters_.allocations;
  counters_.bytes_held += bytes;
  counters_.peak_bytes_held = std::max(counters_.peak_bytes_held, counters_.bytes_held);
  return address;
}

void Device::release(void* address, std::size_t bytes) noexcept {
  release_bytes(address);
  counters_.bytes_held -= bytes;
}

void Device::upload(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  counters_.bytes_uploaded += bytes;
  timing([&] { upload_bytes(to, from, bytes); });
}

void Device::download(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  counters_.bytes_downloaded += bytes;
  ++counters_.host_waits;
  timing([&] { download_bytes(to, from, bytes); });
}

void Device::copy(void* to, const void* from, std::size_t bytes) {
  timing([&] { copy_bytes(to, from, bytes); });
}

void Device::zero(void* address, std::size_t bytes) {
  timing([&] { zero_bytes(address, bytes); });
}

void Device::synchronize() {
  timing([&] { finish_queue(); });
}

void Device::compile_modules() {
  const Stopwatch stopwatch;
  KeptPrograms* const kept = KeptPrograms::of(*this);
  if (kept != nullptr)
    std::erase_if(uncompiled_, [&](Module* module) {
      return (module->program_ = kept->find(module->source_)) != nullptr;
    });
  const int earlier_compilations = KernelCache::compilations();
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> given_up = false;
  const auto work = [&] {
    const Interruptible until_given_up([&] { return given_up.load(); });
    for (std::size_t m = next++; m < uncompiled_.size(); m = next++) {
      check_interruption();
      uncompiled_[m]->program_ = build(uncompiled_[m]->source_);
    }
  };
  std::vector<std::future<void>> helpers(std::min<std::size_t>(omp_get_num_procs(), uncompiled_.size()));
  for (auto& helper : helpers) helper = std::async(std::launch::async, work);
  try {
    for (auto& helper : helpers) {
      while (helper.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
        check_interruption();
        if (on_compiling_ && KernelCache::compilations() > earlier_compilations)
          std::exchange(on_compiling_, {})();
      }
      helper.get();
    }
  } catch (...) {
    given_up = true;
    counters_.compile_seconds += stopwatch.seconds();
    throw;
  }
  if (const auto folder = environment("FLUVIA_RECORD_MODULES")) {
    for (const Module* module : uncompiled_) record_module(module->source_, *folder);
  }
  for (Module* module : uncompiled_) {
    if (kept == nullptr) break;
    kept->keep(module->source_, std::move(module->program_));
    module->program_ = kept->find(module->source_);
  }
  uncompiled_.clear();
  counters_.compile_seconds += stopwatch.seconds();
}

}  // namespace fluvia::device
