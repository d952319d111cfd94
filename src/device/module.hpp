#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "base/interruption.hpp"
#include "device/device.hpp"

namespace fluvia::device {

/// Kernels that share a `Spec` and are compiled together. Declare a module, then its `Kernel`s.
class Module {
 public:
  /// `headers` hold the kernels. `spec` is code in namespace `fluvia` that defines `struct Spec`.
  Module(Device& device, std::string name, std::vector<std::string> headers,
         std::string spec = "struct Spec {};");
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  Device& device() const { return device_; }
  const ModuleSource& source() const { return source_; }

  /// Says how large its teams' scratch is, which a module must if that exceeds `usual_scratch_bytes`.
  void declare_scratch(int bytes) { source_.scratch_bytes = bytes; }

 private:
  friend class Device;
  template <class Arguments>
  friend class Kernel;

  int add(const std::type_info& type, std::size_t bytes, LaunchInfo launch);

  void launch(int kernel, const void* arguments, int count) {
    check_interruption();
    if (!program_) device_.compile_modules();
    ++device_.counters_.launches;
    device_.timing([&] { program_->launch(kernel, arguments, count); });
  }

  Device& device_;
  ModuleSource source_;
  std::unique_ptr<Program> program_;
};

/// A handle that launches one kernel of a module.
template <class Arguments>
class Kernel {
  static_assert(std::is_trivially_copyable_v<Arguments>);

 public:
  explicit Kernel(Module& module)
      : module_(&module), index_(module.add(typeid(Arguments), sizeof(Arguments), Arguments::Launch::info)) {}

  /// Queues the kernel over `count` items or teams. A reduction of no items still finishes.
  void operator()(int count, const Arguments& arguments) const {
    if (count > 0 || Arguments::Launch::info.shape == Shape::reduction) {
      module_->launch(index_, &arguments, count);
    }
  }

 private:
  Module* module_;
  int index_;
};

}  // namespace fluvia::device
