#include "device/opencl/opencl_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "device/gpu/group_device.hpp"
#include "device/opencl/opencl_queue.hpp"
#include "device/opencl/spir_compiler.hpp"
#include "device/toolchain.hpp"

namespace fluvia::device {
namespace {

/// Asks a function whose last parameters are a size, a place for the text and a place for its size.
template <class Query, class... Arguments>
std::string query_text(const Query& query, Arguments... arguments) {
  std::size_t size = 0;
  query(arguments..., 0, nullptr, &size);
  std::string text(size + 1, '\0');
  query(arguments..., size, text.data(), nullptr);
  return text.c_str();
}

/// The same for a list of handles. `none` is the status that stands for an empty list.
template <class Query, class... Arguments>
std::vector<void*> query_handles(const Query& query, int none, Arguments... arguments) {
  unsigned count = 0;
  const int status = query.status(arguments..., 0, nullptr, &count);
  if (status == none) return {};
  query.check(status);
  std::vector<void*> handles(count);
  if (count > 0) query(arguments..., count, handles.data(), nullptr);
  return handles;
}

/// What a device's programs share.
struct Launchpad {
  /// No kernel's arguments are larger, since CUDA takes no more.
  static constexpr std::size_t argument_bytes = 4096;

  QueuedDevice& device;
  OpenclQueue& queue;
  std::size_t parameter_bytes;
  void* partials;
  void* arguments;  ///< For those that cannot go by value. The queue is in order, so one place serves all.
};

class OpenclProgram final : public GroupProgram {
 public:
  OpenclProgram(const Launchpad& pad, const ModuleSource& source, Backlog& backlog, const std::string& binary,
                bool spirv)
      : GroupProgram(source, backlog), pad_(pad) {
    OpenclQueue& queue = pad.queue;
    const OpenclApi& api = queue.api();
    void* device = queue.device();
    const std::size_t size = binary.size();
    const char* bytes = binary.data();
    program_ = spirv ? api.program_from_il(queue.context(), bytes, size)
                     : api.program_from_binary(queue.context(), 1, &device, &size, &bytes, nullptr);
    const char* options = spirv ? "" : "-x spir -spir-std=1.2";
    if (const int status = api.build.status(program_.get(), 1, &device, options, nullptr, nullptr)) {
      throw_compile_error(fmt::format("the OpenCL driver (status {})", status), source.name,
                          query_text(api.build_info, program_.get(), device, OpenclApi::build_log));
    }
    for (int k = 0; k < std::ssize(source.kernels); ++k) {
      entries_.push_back(api.kernel(program_.get(), source.kernels[k].symbol().c_str()));
      api.set_argument(entries_[k].get(), 2, sizeof pad.partials, &pad.partials);
      words_.resize(std::max(words_.size(), word_count(source.kernels[k])));
      require_local_memory(k);
    }
  }
  ~OpenclProgram() override { static_cast<void>(pad_.queue.api().finish.status(pad_.queue.get())); }

 private:
  void require_local_memory(int kernel) const {
    std::uint64_t bytes = 0;
    pad_.queue.api().kernel_info(entries_[kernel].get(), pad_.queue.device(), OpenclApi::kernel_local_memory,
                                 sizeof bytes, &bytes, nullptr);
    const Traits& traits = pad_.device.traits();
    if (bytes > traits.scratch_bytes) {
      throw InputError(fmt::format("{} needs {} bytes of local memory, and device {} has {}; choose another",
                                   kernels()[kernel].name(), bytes, traits.name, traits.scratch_bytes));
    }
  }

  void enqueue(int kernel, const void* arguments, int count, int groups, int size) override {
    const OpenclApi& api = pad_.queue.api();
    void* entry = entries_[kernel].get();
    const KernelSource& source = kernels()[kernel];
    const std::size_t bytes = 8 * word_count(source);
    std::memcpy(words_.data(), arguments, source.bytes);
    if (goes_by_value(source, pad_.parameter_bytes)) {
      api.set_argument(entry, 0, bytes, words_.data());
    } else {
      pad_.device.upload_bytes(pad_.arguments, words_.data(), bytes);
      api.set_argument(entry, 0, sizeof pad_.arguments, &pad_.arguments);
    }
    api.set_argument(entry, 1, sizeof count, &count);
    pad_.queue.expose(entry);
    const std::size_t members = size;
    const std::size_t total = members * groups;
    const int status =
        api.launch.status(pad_.queue.get(), entry, 1, nullptr, &total, &members, 0, nullptr, nullptr);
    if (status != 0) api.check(status, "the launch of " + source.name());
  }

  Launchpad pad_;
  Handle program_;
  std::vector<Handle> entries_;
  std::vector<std::uint64_t> words_;
};

class OpenclDevice final : public QueuedDevice {
 public:
  OpenclDevice(Traits traits, std::size_t parameter_bytes, SpirCompiler compiler,
               std::unique_ptr<OpenclQueue> queue)
      : QueuedDevice(std::move(traits)),
        parameter_bytes_(parameter_bytes),
        compiler_(std::move(compiler)),
        queue_(std::move(queue)),
        partials_(reserve(partial_bytes)),
        arguments_(reserve(Launchpad::argument_bytes)) {}

  void copy_bytes(void* to, const void* from, std::size_t bytes) override { queue_->copy(to, from, bytes); }
  void zero_bytes(void* address, std::size_t bytes) override { queue_->zero(address, bytes); }

 private:
  Handle reserve(std::size_t bytes) {
    void* address = queue_->allocate(bytes);
    if (address == nullptr) throw Error(fmt::format("device {} has no free memory", traits().name));
    return {address, [this](void* reserved) { queue_->release(reserved); }};
  }

  void* allocate_bytes(std::size_t bytes) override { return queue_->allocate(bytes); }
  void release_bytes(void* address) noexcept override { queue_->release(address); }

  void* staging() override { return staging_.get(); }
  void enqueue_upload(void* to, const void* staged, std::size_t bytes) override {
    queue_->upload(to, staged, bytes);
  }
  void enqueue_download(void* staged, const void* from, std::size_t bytes) override {
    queue_->download(staged, from, bytes);
  }
  void wait() override { queue_->api().finish(queue_->get()); }

  std::unique_ptr<Program> build(const ModuleSource& source) override {
    const std::string binary = compiler_.compile(source, parameter_bytes_);
    const std::lock_guard lock(driver_compiler_);
    const Launchpad pad{.device = *this,
                        .queue = *queue_,
                        .parameter_bytes = parameter_bytes_,
                        .partials = partials_.get(),
                        .arguments = arguments_.get()};
    return std::make_unique<OpenclProgram>(pad, source, backlog(), binary,
                                           compiler_.format() == Intermediate::spirv);
  }

  std::size_t parameter_bytes_;
  SpirCompiler compiler_;
  std::mutex driver_compiler_;  ///< Oclgrind shares one LLVM context among its programs.
  std::unique_ptr<std::byte[]> staging_ = std::make_unique_for_overwrite<std::byte[]>(staging_bytes);
  std::unique_ptr<OpenclQueue> queue_;
  Handle partials_;
  Handle arguments_;
};

/// Throws if the device takes nothing that we can make.
Intermediate choose_format(const OpenclApi& api, void* device, const std::string& extensions) {
  // Drivers before OpenCL 2 refuse these questions, which is an answer too.
  std::uint64_t svm = 0;
  if (api.device_info.status(device, OpenclApi::svm_capabilities, sizeof svm, &svm, nullptr) != 0 ||
      svm == 0) {
    throw InputError("the driver has no shared virtual memory; use one for OpenCL 2 or 3 that has");
  }
  std::size_t length = 0;
  if (api.device_info.status(device, OpenclApi::il_version, 0, nullptr, &length) == 0 && length > 1) {
    return Intermediate::spirv;
  }
  if (extensions.find(" cl_khr_spir ") != std::string::npos) return Intermediate::spir;
  throw InputError("the driver takes neither SPIR-V nor SPIR; for an NVIDIA or AMD card, use cuda or hip");
}

Offer examine(const std::shared_ptr<const OpenclApi>& api, void* platform, void* device, int ordinal) {
  Offer offer{.traits = {.name = fmt::format("opencl:{}", ordinal), .massively_parallel = true}};
  try {
    const std::string maker = query_text(api->platform_info, platform, OpenclApi::platform_name);
    const std::string extensions = " " + query_text(api->device_info, device, OpenclApi::extensions) + " ";
    std::uint64_t type = 0;
    api->device_info(device, OpenclApi::device_type, sizeof type, &type, nullptr);
    api->device_info(device, OpenclApi::memory_size, sizeof(std::uint64_t), &offer.traits.memory_bytes,
                     nullptr);
    offer.traits.description = query_text(api->device_info, device, OpenclApi::device_name) + ", " + maker;
    offer.traits.double_precision = extensions.find(" cl_khr_fp64 ") != std::string::npos;
    std::uint64_t local_bytes = 0;
    api->device_info(device, OpenclApi::local_memory_size, sizeof local_bytes, &local_bytes, nullptr);
    offer.traits.scratch_bytes = static_cast<int>(std::min<std::uint64_t>(local_bytes, 1 << 30));
    std::size_t parameter_bytes = 0;
    api->device_info(device, OpenclApi::max_parameter_size, sizeof parameter_bytes, &parameter_bytes,
                     nullptr);

    const bool oclgrind = maker == "Oclgrind";
    offer.gpu = (type & OpenclApi::gpu_type) != 0 && !oclgrind;
    const SpirCompiler compiler(oclgrind ? Intermediate::spir_for_checks
                                         : choose_format(*api, device, extensions));
    offer.open = [=, traits = offer.traits]() -> std::unique_ptr<Device> {
      return std::make_unique<OpenclDevice>(traits, parameter_bytes, compiler,
                                            (oclgrind ? open_buffer_queue : open_svm_queue)(api, device));
    };
  } catch (const Error& error) {
    offer.obstacle = error.what();
  }
  return offer;
}

}  // namespace

std::vector<Offer> opencl_offers() {
  const std::string remedy = "install your processor's OpenCL driver (on Debian, for a CPU: pocl-opencl-icd)";
  const auto api = load_library<OpenclApi>({"libOpenCL.so.1"}, remedy);
  std::vector<Offer> offers;
  for (void* platform : query_handles(api->platforms, OpenclApi::platform_not_found)) {
    for (void* device :
         query_handles(api->devices, OpenclApi::device_not_found, platform, OpenclApi::all_types)) {
      offers.push_back(examine(api, platform, device, static_cast<int>(offers.size())));
    }
  }
  if (offers.empty()) throw InputError("no OpenCL platform has a device; " + remedy);
  return offers;
}

}  // namespace fluvia::device
