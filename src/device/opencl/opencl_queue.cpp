#include "device/opencl/opencl_queue.hpp"

#include <map>
#include <vector>

namespace fluvia::device {
namespace {

constexpr unsigned non_blocking = 0;
constexpr unsigned blocking = 1;
constexpr char zero_byte = 0;

class SvmQueue final : public OpenclQueue {
 public:
  SvmQueue(std::shared_ptr<const OpenclApi> api, void* device) : OpenclQueue(std::move(api), device) {}

  void* allocate(std::size_t bytes) override {
    void* address = api().svm_allocate(context(), OpenclApi::read_write, bytes, 0);
    if (address != nullptr) allocations_.push_back(address);
    return address;
  }

  void release(void* address) noexcept override {
    static_cast<void>(api().finish.status(get()));
    api().svm_release(context(), address);
    std::erase(allocations_, address);
  }

  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    api().svm_copy(get(), non_blocking, to, from, bytes, 0, nullptr, nullptr);
  }
  void zero(void* address, std::size_t bytes) override {
    api().svm_fill(get(), address, &zero_byte, 1, bytes, 0, nullptr, nullptr);
  }
  void expose(void* kernel) override {
    api().set_execution_info(kernel, OpenclApi::svm_pointers, allocations_.size() * sizeof(void*),
                             allocations_.data());
  }

 private:
  std::vector<void*> allocations_;
};

class BufferQueue final : public OpenclQueue {
 public:
  BufferQueue(std::shared_ptr<const OpenclApi> library, void* device)
      : OpenclQueue(std::move(library), device),
        answer_(api().buffer(context(), OpenclApi::read_write, sizeof(void*), nullptr)) {
    const char* text = "kernel void locate(global char* array, global ulong* out) { *out = (ulong)array; }";
    program_ = api().program_from_source(context(), 1, &text, nullptr);
    api().build(program_.get(), 1, &device, "", nullptr, nullptr);
    locate_ = api().kernel(program_.get(), "locate");
  }

  void* allocate(std::size_t bytes) override {
    Handle buffer = api().buffer(context(), OpenclApi::read_write, bytes, nullptr);
    void* const array = buffer.get();
    void* const answer = answer_.get();
    const std::size_t one = 1;
    api().set_argument(locate_.get(), 0, sizeof(void*), &array);
    api().set_argument(locate_.get(), 1, sizeof(void*), &answer);
    api().launch(get(), locate_.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr);
    std::byte* address = nullptr;
    api().read_buffer(get(), answer, blocking, 0, sizeof(void*), &address, 0, nullptr, nullptr);
    buffers_.emplace(address, std::move(buffer));
    return address;
  }

  void release(void* address) noexcept override {
    static_cast<void>(api().finish.status(get()));
    buffers_.erase(static_cast<std::byte*>(address));
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    const auto [buffer, offset] = place(to);
    api().write_buffer(get(), buffer, non_blocking, offset, bytes, from, 0, nullptr, nullptr);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    const auto [buffer, offset] = place(from);
    api().read_buffer(get(), buffer, non_blocking, offset, bytes, to, 0, nullptr, nullptr);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    const Place source = place(from);
    const Place target = place(to);
    api().copy_buffer(get(), source.buffer, target.buffer, source.offset, target.offset, bytes, 0, nullptr,
                      nullptr);
  }
  void zero(void* address, std::size_t bytes) override {
    const auto [buffer, offset] = place(address);
    api().fill_buffer(get(), buffer, &zero_byte, 1, offset, bytes, 0, nullptr, nullptr);
  }

 private:
  struct Place {
    void* buffer;
    std::size_t offset;
  };

  Place place(const void* address) const {
    const auto* byte = static_cast<const std::byte*>(address);
    const auto& [start, buffer] = *std::prev(buffers_.upper_bound(byte));
    return {buffer.get(), static_cast<std::size_t>(byte - start)};
  }

  Handle answer_;
  Handle program_;
  Handle locate_;
  std::map<const std::byte*, Handle> buffers_;
};

}  // namespace

std::unique_ptr<OpenclQueue> open_svm_queue(std::shared_ptr<const OpenclApi> api, void* device) {
  return std::make_unique<SvmQueue>(std::move(api), device);
}

std::unique_ptr<OpenclQueue> open_buffer_queue(std::shared_ptr<const OpenclApi> api, void* device) {
  return std::make_unique<BufferQueue>(std::move(api), device);
}

}  // namespace fluvia::device
