#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <map>

namespace fluvia::device {

/// Memory in huge pages. Small arrays share them, since a kernel that walks dozens of arrays at once would
/// otherwise spend much of its time translating addresses.
class PagePool {
 public:
  PagePool() = default;
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;
  ~PagePool() {
    for (const auto& [start, block] : blocks_) munmap(start, block.size);
  }

  /// Null if there is not enough memory.
  void* allocate(std::size_t bytes) {
    // The gap of one cache line keeps arrays of equal size from falling on the same cache sets, and is
    // what `pack::gather_near` may read past the end.
    const std::size_t needed = rounded(bytes, cache_line) + cache_line;
    const bool shared = needed < shared_size / 4;
    auto block = shared ? blocks_.find(open_) : blocks_.end();
    if (block == blocks_.end() || block->second.used() + needed > block->second.size) {
      const std::size_t stagger = shared ? 0 : blocks_.size() % 61 * 17 * cache_line;
      const std::size_t size = shared ? shared_size : rounded(stagger + needed, huge_page);
      void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (start == MAP_FAILED) return nullptr;
      madvise(start, shared ? size : stagger + needed, MADV_HUGEPAGE);
      block = blocks_.emplace(static_cast<char*>(start), Block{size, stagger}).first;
      if (shared) open_ = block->first;
    }
    const std::size_t offset = block->second.used();
    block->second.arrays.emplace(offset, offset + needed);
    return block->first + offset;
  }

  void release(void* address) noexcept {
    const auto block = std::prev(blocks_.upper_bound(static_cast<char*>(address)));
    block->second.arrays.erase(static_cast<char*>(address) - block->first);
    if (!block->second.arrays.empty() || block->first == open_) return;
    munmap(block->first, block->second.size);
    blocks_.erase(block);
  }

 private:
  static constexpr std::size_t cache_line = 64;
  static constexpr std::size_t huge_page = 2 << 20;
  static constexpr std::size_t shared_size = 8 * huge_page;

  struct Block {
    std::size_t size;
    std::size_t stagger;
    std::map<std::size_t, std::size_t> arrays;  ///< From start to end.

    /// Short-lived arrays at the end keep to the same pages, which need not be cleared anew.
    std::size_t used() const { return arrays.empty() ? stagger : arrays.rbegin()->second; }
  };

  static std::size_t rounded(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

  std::map<char*, Block> blocks_;
  char* open_ = nullptr;  ///< The block that small arrays go to.
};

}  // namespace fluvia::device
