#include "device/reference/reference_device.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "device/host_compiler.hpp"
#include "device/host_device.hpp"

#ifndef __has_feature
#define __has_feature(name) 0
#endif

namespace fluvia::device {
namespace {

class ReferenceProgram final : public Program {
 public:
  ReferenceProgram(SharedLibrary library, const ModuleSource& source)
      : library_(std::move(library)), kernels_(source.kernels) {
    for (int k = 0; k < std::ssize(kernels_); ++k)
      entries_.push_back(library_.symbol<Run>(source.kernels[k].symbol()));
  }

  void launch(int kernel, const void* arguments, int count) override {
    std::array<int, 2> fault{};
    if (entries_[kernel](arguments, count, fault.data())) return;
    throw Error(
        fmt::format("kernel {} used index {} of an array of {}", kernels_[kernel].type, fault[0], fault[1]));
  }

 private:
  using Run = bool(const void*, int, int*);

  SharedLibrary library_;
  std::vector<KernelSource> kernels_;
  std::vector<Run*> entries_;
};

class ReferenceDevice final : public HostDevice {
 public:
  ReferenceDevice()
      : HostDevice({.name = "reference", .description = "checked", .massively_parallel = true}) {}

 private:
  void* allocate_bytes(std::size_t bytes) override {
    void* address = std::malloc(bytes);
    if (address != nullptr) std::memset(address, 0xff, bytes);
    return address;
  }

  void release_bytes(void* address) noexcept override { std::free(address); }

  std::unique_ptr<Program> build(const ModuleSource& source) override {
    std::vector<std::string> options = {"-O1", "-g1", "-DFLUVIA_CHECK_BOUNDS"};
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    options.insert(options.end(), {"-fsanitize=address,undefined", "-fno-sanitize-recover=all"});
#endif
    const std::string text = source.text("device/reference/kernels/entry.hpp");
    return std::make_unique<ReferenceProgram>(compile(compiler_.command(options), source.name, text), source);
  }

  HostCompiler compiler_;
};

}  // namespace

std::unique_ptr<Device> open_reference_device() { return std::make_unique<ReferenceDevice>(); }

}  // namespace fluvia::device
