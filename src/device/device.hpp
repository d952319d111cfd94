#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "base/workers.hpp"
#include "device/module_source.hpp"

namespace fluvia::device {

struct Traits {
  std::string name;         ///< As `--device` takes it.
  std::string description;  ///< The processor, for people.
  std::size_t memory_bytes = 0;
  bool double_precision = true;
  int threads = 1;  ///< Host threads that run kernels.
  /// Whether the device needs very many independent items to be busy, as a GPU does. Algorithms that
  /// trade parallelism against convergence choose by this.
  bool massively_parallel = false;
  /// The most scratch memory that a team can have. See `Module::declare_scratch`.
  int scratch_bytes = usual_scratch_bytes;
  /// The threads that a GPU can hold at once. Its driver reserves the deepest kernel's stack for each.
  std::size_t resident_threads = 0;
  /// Whether its memory is the host's, so that the host can write to it while a kernel runs.
  bool host_memory = false;
};

/// What a device has been asked to do. Tests assert on these.
struct Counters {
  std::size_t allocations = 0;
  std::size_t bytes_held = 0;
  std::size_t peak_bytes_held = 0;
  std::size_t bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
  std::size_t launches = 0;
  std::size_t host_waits = 0;
  double compile_seconds = 0;
  /// After `Device::keep_time`: how long the host has waited for the device, or done its work as a CPU.
  double busy_seconds = 0;
};

/// A compiled module.
class Program {
 public:
  virtual ~Program() = default;

  /// Queues kernel number `kernel` over `count` items or teams. The arguments are copied.
  virtual void launch(int kernel, const void* arguments, int count) = 0;
};

/// A sequence of launches that a device has captured; see `Device::replay`.
class Recording {
 public:
  virtual ~Recording() = default;
};

class Module;

/// A processor with its memory and one ordered queue of work. Addresses of device memory mean nothing
/// on the host. A device outlives its buffers, modules and recordings.
class Device {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  const Traits& traits() const { return traits_; }
  const Counters& counters() const { return counters_; }

  void* allocate(std::size_t bytes);
  void release(void* address, std::size_t bytes) noexcept;
  /// The host's bytes may change as soon as this returns.
  void upload(void* to, const void* from, std::size_t bytes);
  /// Waits for all queued work.
  void download(void* to, const void* from, std::size_t bytes);
  void copy(void* to, const void* from, std::size_t bytes);
  void zero(void* address, std::size_t bytes);
  void synchronize();

  /// Runs `launches`, which launches kernels and does nothing else, with the same arguments each
  /// time. A device with graphs captures them in `recording` once and replays that from then on.
  virtual void replay([[maybe_unused]] std::unique_ptr<Recording>& recording,
                      const std::function<void()>& launches) {
    launches();
  }

  /// The host's threads, for the work of setting a solver up on this device.
  const Workers& workers() const { return workers_; }
  void set_workers(Workers workers) { workers_ = std::move(workers); }

  /// Has solvers choose the algorithms of a GPU, or those of a CPU, whatever this device is.
  void set_massively_parallel(bool wanted) { traits_.massively_parallel = wanted; }

  /// Starts `Counters::busy_seconds`, which costs two looks at the clock for each launch.
  void keep_time() { timed_ = true; }

  /// Adds a remark to the description.
  void remark(const std::string& text) { traits_.description += "; " + text; }

  /// `tell` is called, on the thread that launches, when the device first has to wait for a compiler.
  void on_compiling(std::function<void()> tell) { on_compiling_ = std::move(tell); }

  /// Compiles, side by side, the modules that are not compiled yet. The first launch does this too.
  void compile_modules();

 protected:
  explicit Device(Traits traits) : traits_(std::move(traits)) {}

  /// For launches that a recording repeats.
  void count_launches(std::size_t count) { counters_.launches += count; }

  /// Null if there is not enough memory.
  virtual void* allocate_bytes(std::size_t bytes) = 0;
  virtual void release_bytes(void* address) noexcept = 0;
  virtual void upload_bytes(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download_bytes(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy_bytes(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero_bytes(void* address, std::size_t bytes) = 0;
  virtual void finish_queue() {}
  /// May be called from several threads at once.
  virtual std::unique_ptr<Program> build(const ModuleSource& source) = 0;

 private:
  friend class Module;

  template <class F>
  void timing(const F& work) {
    if (!timed_) return work();
    const Stopwatch clock;
    work();
    counters_.busy_seconds += clock.seconds();
  }

  Traits traits_;
  Counters counters_;
  Workers workers_;
  bool timed_ = false;
  std::function<void()> on_compiling_;
  std::vector<Module*> uncompiled_;
};

}  // namespace fluvia::device
