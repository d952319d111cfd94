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

class OpenclProgram final : public GroupProgram {
 public:
  OpenclProgram(OpenclQueue& queue, void* partials, const ModuleSource& source, const std::string& binary,
                bool spirv)
      : GroupProgram(source), queue_(queue) {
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
      entries_.push_back(api.kernel(program_.get(), entry_symbol(k).c_str()));
      api.set_argument(entries_[k].get(), 2, sizeof partials, &partials);
      words_.resize(std::max(words_.size(), source.kernels[k].bytes / 8 + 1));
    }
  }
  ~OpenclProgram() override { static_cast<void>(queue_.api().finish.status(queue_.get())); }

 private:
  void enqueue(int kernel, const void* arguments, int count, int groups, int size) override {
    const OpenclApi& api = queue_.api();
    void* entry = entries_[kernel].get();
    const std::size_t bytes = kernels()[kernel].bytes;
    std::memcpy(words_.data(), arguments, bytes);
    api.set_argument(entry, 0, (bytes + 7) / 8 * 8, words_.data());
    api.set_argument(entry, 1, sizeof count, &count);
    queue_.expose(entry);
    const std::size_t members = size;
    const std::size_t total = members * groups;
    const int status =
        api.launch.status(queue_.get(), entry, 1, nullptr, &total, &members, 0, nullptr, nullptr);
    if (status != 0) api.check(status, "the launch of " + kernels()[kernel].type);
  }

  OpenclQueue& queue_;
  Handle program_;
  std::vector<Handle> entries_;
  std::vector<std::uint64_t> words_;
};

class OpenclDevice final : public QueuedDevice {
 public:
  OpenclDevice(Traits traits, SpirCompiler compiler, std::unique_ptr<OpenclQueue> queue)
      : QueuedDevice(std::move(traits)),
        compiler_(std::move(compiler)),
        queue_(std::move(queue)),
        partials_(queue_->allocate(partial_bytes), [this](void* address) { queue_->release(address); }) {
    if (!partials_) throw Error(fmt::format("device {} has no free memory", Device::traits().name));
  }

  void copy(void* to, const void* from, std::size_t bytes) override { queue_->copy(to, from, bytes); }
  void zero(void* address, std::size_t bytes) override { queue_->zero(address, bytes); }

 private:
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
    const std::string binary = compiler_.compile(source);
    const std::lock_guard lock(driver_compiler_);
    return std::make_unique<OpenclProgram>(*queue_, partials_.get(), source, binary,
                                           compiler_.format() == Intermediate::spirv);
  }

  SpirCompiler compiler_;
  std::mutex driver_compiler_;  ///< Oclgrind shares one LLVM context among its programs.
  std::unique_ptr<std::byte[]> staging_ = std::make_unique_for_overwrite<std::byte[]>(staging_bytes);
  std::unique_ptr<OpenclQueue> queue_;
  Handle partials_;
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

    const bool oclgrind = maker == "Oclgrind";
    offer.gpu = (type & OpenclApi::gpu_type) != 0 && !oclgrind;
    const SpirCompiler compiler(oclgrind ? Intermediate::spir_for_checks
                                         : choose_format(*api, device, extensions));
    offer.open = [=, traits = offer.traits]() -> std::unique_ptr<Device> {
      return std::make_unique<OpenclDevice>(traits, compiler,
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
