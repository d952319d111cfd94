#include "device/cpu/cpu_device.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>

#include "base/process.hpp"
#include "device/cpu/compile_command.hpp"
#include "device/cpu/page_pool.hpp"
#include "device/cpu/portable_modules.hpp"
#include "device/host_device.hpp"
#include "device/toolchain.hpp"

namespace fluvia::device {
namespace {

/// A thread's share starts at a multiple of this, so that packs stay aligned and no two threads write
/// one cache line.
constexpr int item_alignment = 32;

class CpuProgram final : public Program {
 public:
  CpuProgram(SharedLibrary library, const ModuleSource& source, int threads)
      : library_(std::move(library)), threads_(threads) {
    for (int k = 0; k < std::ssize(source.kernels); ++k) {
      const LaunchInfo& launch = source.kernels[k].launch;
      kernels_.push_back({launch, library_.symbol<Run>(source.kernels[k].symbol()),
                          library_.symbol<Finish>(source.kernels[k].symbol() + "_finish")});
      partial_stride_ = std::max(partial_stride_, (launch.totals / 8 + 2) * 8);
    }
    partials_.resize(static_cast<std::size_t>(threads) * partial_stride_);
  }

  void launch(int index, const void* arguments, int count) override {
    const Entry& kernel = kernels_[index];
    const int unit = kernel.launch.shape == Shape::teams ? 1 : item_alignment;
    const int worth_a_thread = kernel.launch.work != Work::light ? unit : unit == 1 ? 32 : 1024;
    const int threads = std::clamp(count / worth_a_thread, 1, threads_);
    if (threads == 1) {
      kernel.run(arguments, 0, count, partials_.data());
    } else if (kernel.launch.work == Work::uneven) {
      run_on_demand(kernel, arguments, count, unit, threads);
    } else {
      run_in_shares(kernel, arguments, count, unit, threads);
    }
    if (kernel.launch.shape == Shape::reduction) {
      kernel.finish(arguments, partials_.data(), threads, partial_stride_ * static_cast<int>(sizeof(double)));
    }
  }

 private:
  using Run = void(const void*, int, int, void*);
  using Finish = void(const void*, const void*, int, int);

  struct Entry {
    LaunchInfo launch;
    Run* run;
    Finish* finish;
  };

  void run_in_shares(const Entry& kernel, const void* arguments, int count, int unit, int threads) {
    const long units = (static_cast<long>(count) + unit - 1) / unit;
    const auto start = [&](int share) {
      return static_cast<int>(std::min<long>(units * share / threads * unit, count));
    };
#pragma omp parallel for schedule(static, 1) num_threads(threads_)
    for (int share = 0; share < threads; ++share) {
      kernel.run(arguments, start(share), start(share + 1), partials_.data() + share * partial_stride_);
    }
  }

  void run_on_demand(const Entry& kernel, const void* arguments, int count, int unit, int threads) const {
    constexpr int chunks_per_thread = 32;
    const int chunk = unit * std::max(1, count / (unit * threads * chunks_per_thread));
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (long begin = 0; begin < count; begin += chunk) {
      kernel.run(arguments, static_cast<int>(begin), static_cast<int>(std::min<long>(begin + chunk, count)),
                 nullptr);
    }
  }

  SharedLibrary library_;
  int threads_;
  std::vector<Entry> kernels_;
  int partial_stride_ = 0;  ///< In doubles, with a cache line between threads.
  std::vector<double> partials_;
};

class CpuDevice final : public HostDevice {
 public:
  CpuDevice(int threads, std::optional<std::string> architecture)
      : HostDevice({.name = "cpu",
                    .description = fmt::format("{} thread{}", threads, threads == 1 ? "" : "s"),
                    .threads = threads}),
        architecture_(std::move(architecture)) {}

 private:
  void* allocate_bytes(std::size_t bytes) override { return pool_.allocate(bytes); }
  void release_bytes(void* address) noexcept override { pool_.release(address); }

  std::unique_ptr<Program> build(const ModuleSource& source) override {
    return std::make_unique<CpuProgram>(load(source), source, traits().threads);
  }

  SharedLibrary load(const ModuleSource& source) const {
    const std::string text = source.text("device/cpu/kernels/entry.hpp");
    if (!architecture_) {
      if (const auto portable = find_portable_module(cache(), source.name, text))
        return load_entry(*portable);
    }
    return compile(compile_command(architecture_.value_or("native")), source.name, text);
  }

  std::optional<std::string> architecture_;
  PagePool pool_;
};

}  // namespace

std::unique_ptr<Device> open_cpu_device(int threads, const std::optional<std::string>& architecture) {
  return std::make_unique<CpuDevice>(threads > 0 ? threads : omp_get_max_threads(),
                                     architecture ? architecture : environment("FLUVIA_CPU_ARCH"));
}

}  // namespace fluvia::device
