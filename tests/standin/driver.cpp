// The calls of NVIDIA's driver that the cuda device makes. The card calls itself sm_91, which NVRTC does not
// know, so that it is handed PTX. Work runs only when the host waits for it, and new memory is NaN.
//
//   STANDIN_COUNTS   a file to write what the card has done into, as JSON
//   STANDIN_METER    if set, that includes how well each kernel uses the sectors that it fetches
//   STANDIN_MEMORY   the card's bytes
//   STANDIN_FAIL_AT  the number of the first wait that reports a stray access

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/files.hpp"
#include "base/process.hpp"
#include "standin/card.hpp"
#include "standin/translation.hpp"

namespace fluvia::standin {
namespace {

enum Status : int {
  success = 0,
  invalid_value = 1,
  invalid_context = 201,
  invalid_ptx = 218,
  invalid_handle = 400,
  not_found = 500,
  illegal_address = 700,
  forbidden_in_capture = 900,
  capture_invalidated = 901
};

using Address = std::uint64_t;
using Work = std::vector<std::function<void()>>;

// An H100's.
constexpr int declared_shared_bytes = 48 << 10;
constexpr int requested_shared_bytes = 227 << 10;
constexpr int parameter_bytes = 4096;
const std::map<int, int> attributes = {
    {16, 132},                     // Multiprocessors.
    {39, 2048},                    // The threads of each.
    {75, 9},                       // The capability's major number.
    {76, 1},                       // Its minor one.
    {97, requested_shared_bytes},  // A block's shared memory, on request.
};

long setting(const char* name, long fallback) {
  const auto text = environment(name);
  return text ? std::stol(*text) : fallback;
}

struct Driver {
  Work queue;
  Work* capture = nullptr;
  bool capture_broken = false;
  std::mutex loading;
  std::deque<Kernel> kernels;
  std::map<std::string, long> counts;
  long memory_bytes = setting("STANDIN_MEMORY", 80L << 30);
  long failing_wait = setting("STANDIN_FAIL_AT", -1);
  bool metered = environment("STANDIN_METER").has_value();
} driver;

thread_local bool has_context = false;

/// Does what only needs a current context.
Status in_context(const std::function<void()>& action) {
  if (!has_context) return invalid_context;
  action();
  return success;
}

/// Does what would spoil a graph that is being captured.
Status outside_capture(const std::function<void()>& action) {
  if (driver.capture == nullptr) return in_context(action);
  driver.capture_broken = true;
  return forbidden_in_capture;
}

Status enqueue(void* stream, std::function<void()> work) {
  if (stream == nullptr) return invalid_handle;
  return in_context(
      [&] { (driver.capture != nullptr ? *driver.capture : driver.queue).push_back(std::move(work)); });
}

void write_counts(const std::string& file) {
  nlohmann::json record = driver.counts;
  for (const Kernel& kernel : driver.kernels) {
    const auto add = [](nlohmann::json& to, const char* key, long count) {
      to[key] = to.value(key, 0L) + count;
    };
    nlohmann::json& own = record["kernels"].emplace(kernel.name, nlohmann::json::object()).first.value();
    add(record, "launches", kernel.launches);
    add(own, "launches", kernel.launches);
    add(own, "bytes_used", kernel.bytes_used);
    add(own, "bytes_fetched", kernel.bytes_fetched);
  }
  write_file(file, record.dump(2));
}

template <class T>
Status answer(T* place, std::type_identity_t<T> value) {
  *place = value;
  return success;
}

}  // namespace

extern "C" {

Status cuInit(unsigned /*flags*/) { return success; }
Status cuDriverGetVersion(int* version) { return answer(version, 13000); }
Status cuGetErrorString(int status, const char** text) {
  return answer(text, status == illegal_address ? "an illegal memory access" : "refused by the stand-in");
}

Status cuDeviceGetCount(int* count) { return answer(count, 1); }
Status cuDeviceGet(int* number, int ordinal) { return answer(number, ordinal); }
Status cuDeviceTotalMem_v2(std::size_t* bytes, int /*card*/) { return answer(bytes, driver.memory_bytes); }
Status cuDeviceGetName(char* name, int length, int /*card*/) {
  std::strncpy(name, "Stand-in", length);
  return success;
}
Status cuDeviceGetAttribute(int* value, int which, int /*card*/) {
  return attributes.contains(which) ? answer(value, attributes.at(which)) : invalid_value;
}

Status cuDevicePrimaryCtxRetain(void** context, int /*card*/) { return answer(context, &driver); }
Status cuDevicePrimaryCtxRelease_v2(int /*card*/) {
  if (const auto file = environment("STANDIN_COUNTS")) write_counts(*file);
  return success;
}
Status cuCtxSetCurrent(void* context) { return answer(&has_context, context != nullptr); }

Status cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  return in_context([&] { *available = *total = driver.memory_bytes; });
}
Status cuMemAlloc_v2(Address* address, std::size_t bytes) {
  if (bytes == 0) return invalid_value;
  return outside_capture([&] {
    ++driver.counts["allocations"];
    *address = card.map(std::memset(std::malloc(bytes), 0xFF, bytes), bytes);
  });
}
Status cuMemFree_v2(Address address) {
  return outside_capture([&] { std::free(card.unmap(address)); });
}
Status cuMemHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  return outside_capture([&] { *address = std::malloc(bytes); });
}
Status cuMemFreeHost(void* address) {
  return outside_capture([&] { std::free(address); });
}

Status cuMemcpyHtoDAsync_v2(Address to, const void* from, std::size_t bytes, void* stream) {
  return enqueue(stream, [=] {
    driver.counts["bytes_uploaded"] += static_cast<long>(bytes);
    std::memcpy(card.on_host(to, bytes), from, bytes);
  });
}
Status cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t bytes, void* stream) {
  return enqueue(stream, [=] {
    driver.counts["bytes_downloaded"] += static_cast<long>(bytes);
    std::memcpy(to, card.on_host(from, bytes), bytes);
  });
}
Status cuMemcpyDtoDAsync_v2(Address to, Address from, std::size_t bytes, void* stream) {
  return enqueue(stream, [=] { std::memcpy(card.on_host(to, bytes), card.on_host(from, bytes), bytes); });
}
Status cuMemsetD8Async(Address to, unsigned char byte, std::size_t bytes, void* stream) {
  return enqueue(stream, [=] { std::memset(card.on_host(to, bytes), byte, bytes); });
}

Status cuStreamCreate(void** stream, unsigned /*flags*/) {
  return in_context([&] { *stream = &driver.queue; });
}
Status cuStreamDestroy_v2(void* /*stream*/) {
  return in_context([] {});
}
Status cuStreamSynchronize(void* /*stream*/) {
  // A wait with nothing queued costs a card nothing, and is not counted.
  if (!driver.queue.empty()) ++driver.counts["waits"];
  if (driver.failing_wait >= 0 && driver.counts["waits"] >= driver.failing_wait) return illegal_address;
  return outside_capture([] {
    for (const auto& work : std::exchange(driver.queue, {})) work();
  });
}

Status cuModuleLoadData(void** module, const char* ptx) {
  if (!has_context) return invalid_context;
  try {
    *module = dlopen(translate(ptx).c_str(), RTLD_NOW);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return invalid_ptx;
  }
  if (*module == nullptr) return invalid_ptx;
  const std::lock_guard lock(driver.loading);
  for (auto* constant = static_cast<Constant*>(dlsym(*module, "constants")); constant->data != nullptr;
       ++constant)
    constant->address = card.map(constant->data, constant->size);
  return success;
}
Status cuModuleUnload(void* /*module*/) {
  return outside_capture([] {});
}
Status cuModuleGetFunction(Kernel** kernel, void* module, const char* name) {
  const auto* entry = static_cast<const Entry*>(dlsym(module, fmt::format("{}_entry", name).c_str()));
  if (entry == nullptr) return not_found;
  const int last = entry->parameter_count - 1;
  if (entry->shared_bytes > declared_shared_bytes ||
      entry->offsets[last] + entry->sizes[last] > parameter_bytes)
    return invalid_ptx;
  const std::lock_guard lock(driver.loading);
  const int room = declared_shared_bytes - entry->shared_bytes;
  return answer(kernel, &driver.kernels.emplace_back(
                            Kernel{.name = name, .entry = entry, .granted_shared_bytes = room}));
}
Status cuFuncSetAttribute(Kernel* kernel, int which, int value) {
  constexpr int most_dynamic_shared_memory = 8;
  if (which != most_dynamic_shared_memory || value + kernel->entry->shared_bytes > requested_shared_bytes)
    return invalid_value;
  return in_context([&] { kernel->granted_shared_bytes = value; });
}

Status cuLaunchKernel(Kernel* kernel, unsigned groups, unsigned groups_y, unsigned groups_z, unsigned size,
                      unsigned size_y, unsigned size_z, unsigned shared_bytes, void* stream,
                      void** parameters, void** extra) {
  const Entry& entry = *kernel->entry;
  const bool linear = groups_y * groups_z * size_y * size_z == 1;
  const bool within_bounds = groups > 0 && groups <= INT32_MAX && size > 0 && size <= entry.most_threads;
  if (!linear || !within_bounds || shared_bytes > kernel->granted_shared_bytes || extra != nullptr)
    return invalid_value;
  Launch launch{.kernel = kernel, .groups = groups, .size = size, .dynamic_shared_bytes = shared_bytes};
  for (int k = 0; k < entry.parameter_count; ++k) {
    launch.parameters.resize(entry.offsets[k] + entry.sizes[k]);
    std::memcpy(&launch.parameters[entry.offsets[k]], parameters[k], entry.sizes[k]);
  }
  return enqueue(stream, [launch] { card.run(launch, driver.metered); });
}

Status cuStreamBeginCapture_v2(void* /*stream*/, int /*mode*/) {
  return outside_capture([] {
    driver.capture = new Work;
    driver.capture_broken = false;
  });
}
Status cuStreamEndCapture(void* /*stream*/, Work** graph) {
  *graph = std::exchange(driver.capture, nullptr);
  return driver.capture_broken ? capture_invalidated : success;
}
Status cuGraphInstantiateWithFlags(Work** instance, const Work* graph, unsigned long long /*flags*/) {
  return in_context([&] { *instance = new Work(*graph); });
}
Status cuGraphLaunch(const Work* instance, void* stream) {
  return enqueue(stream, [all = *instance] {
    ++driver.counts["graph_launches"];
    for (const auto& work : all) work();
  });
}
Status cuGraphDestroy(const Work* graph) {
  delete graph;
  return success;
}
Status cuGraphExecDestroy(const Work* instance) { return cuGraphDestroy(instance); }

}  // extern "C"

}  // namespace fluvia::standin
