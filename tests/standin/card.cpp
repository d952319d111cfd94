#include "standin/card.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

// Saves the registers that a callee must keep, and goes on from another stack. swapcontext would make a
// system call each time.
asm(R"(
.text
standin_switch_stack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)");
extern "C" __attribute__((visibility("hidden"))) void standin_switch_stack(void** from, void* to);

namespace fluvia::standin {
namespace {

constexpr int saved_registers = 6;
constexpr std::uint64_t offset_mask = (1UL << OFFSET_BITS) - 1;
constexpr std::size_t stack_bytes = 1 << 20;
constexpr std::size_t local_bytes = 1 << 19;
/// The odd 64 bytes keep the threads' stacks off the same sets of the host's cache.
constexpr std::size_t thread_bytes = stack_bytes + local_bytes + 64;
constexpr int warp_size = 32;
constexpr int word_bytes = 4;
constexpr int sector_bytes = 32;

std::uint64_t region_number(std::uint64_t address) { return (address - REGION(0)) >> OFFSET_BITS; }

}  // namespace

Card card;

void Meter::note(unsigned member, int site, std::uint64_t address, int size) {
  auto& words = words_[{member / warp_size, site, visits_[{member, site}]++}];
  for (int k = 0; k < size; k += word_bytes) words.insert((address + k) / word_bytes);
}

void Meter::settle(Kernel& kernel) {
  for (const auto& [request, words] : words_) {
    std::set<std::uint64_t> sectors;
    for (const std::uint64_t word : words) sectors.insert(word / (sector_bytes / word_bytes));
    kernel.bytes_used += word_bytes * std::ssize(words);
    kernel.bytes_fetched += sector_bytes * std::ssize(sectors);
  }
  *this = {};
}

std::uint64_t Card::map(void* data, std::uint64_t size) {
  regions_.push_back({static_cast<std::uint8_t*>(data), size});
  return REGION(regions_.size() - 1);
}

void* Card::unmap(std::uint64_t address) {
  void* data = on_host(address, 1);
  regions_[region_number(address)] = {};
  return data;
}

const Card::Region& Card::region_of(std::uint64_t address, std::uint64_t size) const {
  if (region_number(address) >= regions_.size()) fault("no address of the device", address);
  const Region& region = regions_[region_number(address)];
  if ((address & offset_mask) + size > region.size) fault("outside its allocation, or freed", address);
  return region;
}

std::uint8_t* Card::on_host(std::uint64_t address, std::uint64_t size) const {
  return region_of(address, size).data + (address & offset_mask);
}

void* Card::access(const Thread& thread, std::uint64_t address, int size, int site) {
  const Region& region = region_of(address, size);
  if ((address & (size - 1)) != 0) fault("misaligned", address);
  if (metering_ && region_number(address) >= first_allocated_region) [[unlikely]]
    meter_.note(thread.member, site, address, size);
  return (region.data != nullptr ? region.data : thread.local) + (address & offset_mask);
}

void Card::barrier(int site) {
  current_->site = site;
  standin_switch_stack(&current_->stack_pointer, scheduler_);
}

void Card::fault(const char* what, std::uint64_t address) const {
  const std::string place = running_ == nullptr
                                ? "a copy"
                                : fmt::format("{}, block {}, thread {}", running_->name,
                                              current_->thread.group, current_->thread.member);
  fmt::print(stderr, "stand-in GPU: {}: {:x}, in {}\n", what, address, place);
  _exit(70);
}

void Card::start_fiber() {
  card.running_->entry->run(&card.current_->thread);
  card.barrier(finished);
}

void Card::run(const Launch& launch, bool metered) {
  if (stacks_ == nullptr)
    stacks_ = static_cast<std::uint8_t*>(std::aligned_alloc(64, most_threads * thread_bytes));
  std::vector<std::uint8_t> shared(launch.kernel->entry->shared_bytes + launch.dynamic_shared_bytes);
  std::vector<std::uint8_t> parameters = launch.parameters;
  regions_[shared_region] = {shared.data(), shared.size()};
  regions_[local_region] = {nullptr, local_bytes};
  regions_[parameter_region] = {parameters.data(), parameters.size()};
  running_ = launch.kernel;
  // Backwards, so that a kernel which counts on the order of blocks goes wrong.
  for (unsigned group = launch.groups; group-- > 0;) {
    std::ranges::fill(shared, 0xFF);
    metering_ = metered && group == launch.groups / 2;
    run_block(launch, group);
    if (metering_) meter_.settle(*launch.kernel);
  }
  ++launch.kernel->launches;
  running_ = nullptr;
}

void Card::run_block(const Launch& launch, unsigned group) {
  const Entry& entry = *launch.kernel->entry;
  for (unsigned member = 0; member < launch.size; ++member) {
    // Without barriers, each thread runs to its end, and all can use the first one's memory.
    std::uint8_t* local = stacks_ + (entry.has_barriers != 0 ? member * thread_bytes : 0) + stack_bytes;
    void** top = reinterpret_cast<void**>(local) - (saved_registers + 2);
    top[saved_registers] = reinterpret_cast<void*>(start_fiber);
    const Thread thread{.member = member,
                        .group = group,
                        .groups = launch.groups,
                        .size = launch.size,
                        .parameters = regions_[parameter_region].data,
                        .local = local};
    fibers_[member] = {.thread = thread, .stack_pointer = top};
  }
  // The members take their turns in both directions, so that a missing barrier shows.
  for (unsigned turn = group; fibers_[0].site != finished; ++turn) {
    for (unsigned k = 0; k < launch.size; ++k) {
      current_ = &fibers_[turn % 2 == 1 ? k : launch.size - 1 - k];
      if (entry.has_barriers != 0) {
        standin_switch_stack(&scheduler_, current_->stack_pointer);
      } else {
        entry.run(&current_->thread);
        current_->site = finished;
      }
    }
    for (unsigned member = 1; member < launch.size; ++member) {
      if (fibers_[member].site != fibers_[0].site)
        fault("the threads of a block wait at different barriers", 0);
    }
  }
}

}  // namespace fluvia::standin

using fluvia::standin::card;

__attribute__((flatten)) void* standin_access(Thread* thread, uint64_t address, int size, int site) {
  return card.access(*thread, address, size, site);
}
void standin_barrier(int site) { card.barrier(site); }
void standin_fault(const char* what, uint64_t address) { card.fault(what, address); }
