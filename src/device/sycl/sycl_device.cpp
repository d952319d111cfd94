#include "device/sycl/sycl_device.hpp"

#include <fmt/core.h>

#include <array>

#include "base/process.hpp"
#include "device/gpu/group_device.hpp"
#include "device/toolchain.hpp"

namespace fluvia::device {
namespace {

/// Calls a function of a SYCL library, whose exceptions become ours.
template <class Result, class... Parameters, class... Arguments>
Result call(Result (*function)(Parameters...), Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (const std::exception& failure) {
    throw Error(fmt::format("SYCL failed: {}", failure.what()));
  }
}

/// The compiler, and the functions of device/sycl/kernels/runtime.hpp.
class SyclRuntime {
 public:
  SharedLibrary compile(const ModuleSource& source, const std::string& entry_header) const {
    const std::string text = source.text(entry_header);
    // The runtime knows kernels by their names across all modules, and every module has a `Spec`.
    const std::string own_namespace = fmt::format("-Dfluvia=fluvia_{:x}", std::hash<std::string>{}(text));
    // The compiler's runtime lies beside it, where the loader does not look.
    const std::string runtime =
        "-Wl,--disable-new-dtags,-rpath," + (compiler_.parent_path() / "../lib").string();
    return load_library(cache_,
                        {compiler_, "-fsycl", "-std=c++17", "-O2", "-fp-model=precise", "-w", "-fPIC",
                         "-shared", own_namespace, runtime},
                        source.name, text, "", RTLD_NODELETE);
  }

 private:
  static std::filesystem::path find_compiler() {
    if (const auto path = find_program("icpx")) return *path;
    throw InputError("PATH has no icpx; install Intel's DPC++ compiler and source its setvars.sh");
  }

  std::filesystem::path compiler_ = find_compiler();
  KernelCache cache_;
  SharedLibrary library_ = compile({.name = "sycl_runtime"}, "device/sycl/kernels/runtime.hpp");

  template <class Function>
  Function* bind(const std::string& name) const {
    return library_.symbol<Function>("fluvia_" + name);
  }

 public:
  using Size = std::size_t;
  using Describe = void(int, char*, Size*, bool*, bool*, bool*);
  using Copy = void(void*, void*, const void*, Size);

  int (*count_devices)() = bind<int()>("count_devices");
  Describe* describe = bind<Describe>("describe");
  void* (*open)(int) = bind<void*(int)>("open");
  void (*close)(void*) = bind<void(void*)>("close");
  void* (*allocate)(void*, Size, bool) = bind<void*(void*, Size, bool)>("allocate");
  void (*release)(void*, void*) = bind<void(void*, void*)>("release");
  Copy* copy = bind<Copy>("copy");
  void (*zero)(void*, void*, Size) = bind<void(void*, void*, Size)>("zero");
  void (*wait)(void*) = bind<void(void*)>("wait");
};

class SyclProgram final : public GroupProgram {
 public:
  SyclProgram(SharedLibrary library, const ModuleSource& source, Backlog& backlog, void* queue,
              void* partials)
      : GroupProgram(source, backlog), library_(std::move(library)), queue_(queue), partials_(partials) {
    for (int k = 0; k < std::ssize(source.kernels); ++k) {
      entries_.push_back(library_.symbol<Submit>(source.kernels[k].symbol()));
    }
  }

 private:
  using Submit = void(void*, const void*, int, void*, int);

  void enqueue(int kernel, const void* arguments, int count, int groups, int /*size*/) override {
    call(entries_[kernel], queue_, arguments, count, partials_, groups);
  }

  SharedLibrary library_;
  void* queue_;
  void* partials_;
  std::vector<Submit*> entries_;
};

class SyclDevice final : public QueuedDevice {
 public:
  SyclDevice(Traits traits, std::shared_ptr<const SyclRuntime> runtime, int ordinal)
      : QueuedDevice(std::move(traits)),
        sycl_(std::move(runtime)),
        queue_(call(sycl_->open, ordinal), sycl_->close),
        staging_(reserve(staging_bytes, true)),
        partials_(reserve(partial_bytes, false)) {}

  void copy_bytes(void* to, const void* from, std::size_t bytes) override {
    call(sycl_->copy, queue_.get(), to, from, bytes);
  }
  void zero_bytes(void* address, std::size_t bytes) override {
    call(sycl_->zero, queue_.get(), address, bytes);
  }

 private:
  Handle reserve(std::size_t bytes, bool on_host) {
    void* address = call(sycl_->allocate, queue_.get(), bytes, on_host);
    if (address == nullptr) throw Error(fmt::format("device {} has no free memory", traits().name));
    return {address, [this](void* reserved) { release_bytes(reserved); }};
  }

  void* allocate_bytes(std::size_t bytes) override {
    return call(sycl_->allocate, queue_.get(), bytes, false);
  }
  void release_bytes(void* address) noexcept override {
    try {
      sycl_->release(queue_.get(), address);
    } catch (const std::exception&) {  // A lost device has no memory to give back.
    }
  }

  void* staging() override { return staging_.get(); }
  void enqueue_upload(void* to, const void* staged, std::size_t bytes) override {
    copy_bytes(to, staged, bytes);
  }
  void enqueue_download(void* staged, const void* from, std::size_t bytes) override {
    copy_bytes(staged, from, bytes);
  }
  void wait() override { call(sycl_->wait, queue_.get()); }

  std::unique_ptr<Program> build(const ModuleSource& source) override {
    return std::make_unique<SyclProgram>(sycl_->compile(source, "device/sycl/kernels/entry.hpp"), source,
                                         backlog(), queue_.get(), partials_.get());
  }

  std::shared_ptr<const SyclRuntime> sycl_;
  Handle queue_;
  Handle staging_;
  Handle partials_;
};

}  // namespace

std::vector<Offer> sycl_offers() {
  const auto runtime = std::make_shared<const SyclRuntime>();
  std::vector<Offer> offers(call(runtime->count_devices));
  if (offers.empty()) {
    throw InputError("the SYCL runtime sees no device; install a driver for it and source its setvars.sh");
  }
  for (int ordinal = 0; ordinal < std::ssize(offers); ++ordinal) {
    Offer& offer = offers[ordinal];
    Traits& traits = offer.traits;
    traits = {.name = fmt::format("sycl:{}", ordinal), .massively_parallel = true};
    std::array<char, 256> name{};
    bool pointers = false;
    call(runtime->describe, ordinal, name.data(), &traits.memory_bytes, &traits.double_precision, &pointers,
         &offer.gpu);
    traits.description = name.data();
    if (!pointers) offer.obstacle = "the driver has no unified shared memory; install a newer one";
    offer.open = [traits, runtime, ordinal] {
      return std::make_unique<SyclDevice>(traits, runtime, ordinal);
    };
  }
  return offers;
}

}  // namespace fluvia::device
