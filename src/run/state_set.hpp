#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "device/buffer.hpp"

namespace fluvia::comm {
class Share;
}

namespace fluvia::run {

/// All that changes in time, by name. Rollback and checkpoints walk this set. It refers to the
/// solver's own objects, which must stay where they are; swapping their contents is fine.
class StateSet {
 public:
  /// How the ranks hold an entry.
  enum class Spread {
    alike,   ///< All have the same values.
    shared,  ///< Each has a share of one array.
    summed,  ///< Each has a term of a sum of reals. On resuming, the root gets the sum and the others 0.
    own      ///< Each has its own, which only a run on as many ranks gets back.
  };

  /// For each element of a whole array, its place in the checkpoint's, or -1 for one that stays as it is.
  /// Empty if the two are laid out alike.
  using Sources = std::function<std::optional<std::vector<int>>()>;

  struct Entry {
    std::string name;
    bool real = false;
    std::size_t element_bytes = 0;
    device::Memory* memory = nullptr;  ///< Null for host data.
    /// Where each of the solver's items stands in the input, if the solver renumbers them. The array
    /// is then a series of such planes, and a checkpoint stores each in the input's order.
    std::span<const int> order;
    std::function<std::span<std::byte>()> host_bytes;
    std::function<void(std::size_t)> resize;  ///< Empty if the length is fixed.
    Spread spread = Spread::alike;
    const comm::Share* share = nullptr;
    std::function<void()> if_absent;  ///< Empty if a checkpoint must have the entry.
    std::string former_name;          ///< That in older checkpoints, if it was another.
    Sources sources;                  ///< Empty if its layout never changes.

    std::size_t bytes() const { return memory != nullptr ? memory->bytes() : host_bytes().size(); }
    /// This rank's part, as the solver holds it.
    std::vector<std::byte> fetch() const;
    void store(const std::vector<std::byte>& content) const;
  };

  template <class T>
  void add(std::string name, device::Buffer<T>& buffer, std::span<const int> order = {}) {
    static_assert(std::is_arithmetic_v<T>);
    entries_.push_back({std::move(name), std::is_floating_point_v<T>, sizeof(T), &buffer, order});
  }

  void add(std::string name, device::RealBuffer& buffer, std::span<const int> order = {}) {
    entries_.push_back({std::move(name), true, buffer.element_bytes(), &buffer, order});
  }

  template <class T>
  void add(std::string name, std::vector<T>& values) {
    add_host<T>(std::move(name), [&values] { return std::as_writable_bytes(std::span(values)); });
    entries_.back().resize = [&values](std::size_t count) { values.resize(count); };
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  void add(std::string name, T& value) {
    add_host<T>(std::move(name), [&value] { return std::as_writable_bytes(std::span(&value, 1)); });
  }

  /// `array` is a series of planes, each laid out as `share` says. A checkpoint stores the whole planes, and
  /// fills the ghosts too. The share must stay where it is.
  template <class Array>
  void add(std::string name, Array& array, const comm::Share& share) {
    add(std::move(name), array, Spread::shared);
    entries_.back().share = &share;
  }

  template <class Values>
  void add(std::string name, Values& values, Spread spread) {
    add(std::move(name), values);
    entries_.back().spread = spread;
  }

  /// Each rank's copy of something that costs too much to keep current. `fetch` brings it up to date.
  template <class T>
  void add_on_demand(std::string name, std::vector<T>& values, std::function<void()> fetch) {
    add(std::move(name), values, Spread::own);
    entries_.back().host_bytes = [&values, fetch = std::move(fetch)] {
      fetch();
      return std::as_writable_bytes(std::span(values));
    };
  }

  /// A number that older checkpoints lack. With those it becomes `before`.
  template <class T>
  void add_later(std::string name, T& value, T before) {
    add(std::move(name), value);
    entries_.back().if_absent = [&value, before] { value = before; };
  }

  /// Older checkpoints lack the entry added last. With those it stays as it is.
  void mark_as_later() {
    entries_.back().if_absent = [] {};
  }

  /// The entry of that name may be laid out otherwise in a checkpoint. `sources` is called once the entries
  /// before it have been read.
  void relocate(const std::string& name, Sources sources) {
    entries_.at(std::ranges::find(entries_, name, &Entry::name) - entries_.begin()).sources =
        std::move(sources);
  }

  /// Older checkpoints have another name for the entry added last.
  void mark_as_renamed(std::string former_name) { entries_.back().former_name = std::move(former_name); }

  /// A device array that older checkpoints lack. With those it becomes zero.
  template <class T>
  void add_later(std::string name, device::Buffer<T>& array, const comm::Share& share) {
    add(std::move(name), array, share);
    entries_.back().if_absent = [&array] { array.zero(); };
  }

  const std::vector<Entry>& entries() const { return entries_; }

  /// Takes the content of the state of the same case, on the same kind of device.
  void copy_from(const StateSet& other) const;

  /// Lets `change` edit this rank's part of an entry, for a migration.
  template <class T, class Change>
  void edit(const std::string& name, const Change& change) const {
    const Entry& entry = *std::ranges::find(entries_, name, &Entry::name);
    std::vector<std::byte> content = entry.fetch();
    change(std::span(reinterpret_cast<T*>(content.data()), content.size() / sizeof(T)));
    entry.store(content);
  }

 private:
  template <class T>
  void add_host(std::string name, std::function<std::span<std::byte>()> bytes) {
    static_assert(std::is_arithmetic_v<T>);
    entries_.push_back(
        {std::move(name), std::is_floating_point_v<T>, sizeof(T), nullptr, {}, std::move(bytes)});
  }

  std::vector<Entry> entries_;
};

/// A copy, on the device, of a state set's device arrays, to go back to after a failed step.
class Snapshot {
 public:
  Snapshot(device::Device& device, const StateSet& state) {
    for (const StateSet::Entry& entry : state.entries()) {
      if (entry.memory == nullptr) continue;
      copies_.push_back({entry.memory, device::Memory(device, entry.memory->size(), entry.element_bytes)});
    }
  }

  void take() {
    for (Copy& array : copies_) array.copy.copy_from(*array.original);
  }

  void restore() const {
    for (const Copy& array : copies_) array.original->copy_from(array.copy);
  }

 private:
  struct Copy {
    device::Memory* original;
    device::Memory copy;
  };
  std::vector<Copy> copies_;
};

}  // namespace fluvia::run
