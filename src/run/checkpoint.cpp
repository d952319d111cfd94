#include "run/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <optional>

#include "base/text.hpp"
#include "comm/share.hpp"
#include "fluvia/error.hpp"
#include "run/hdf5.hpp"

namespace fluvia::run {
namespace {

using hdf5::checked;
using hdf5::Handle;
using hdf5::start_library;
using Spread = StateSet::Spread;

hid_t type_of(const StateSet::Entry& entry) {
  if (entry.real) return entry.element_bytes == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if (entry.element_bytes <= 2) return entry.element_bytes == 1 ? H5T_NATIVE_INT8 : H5T_NATIVE_INT16;
  return entry.element_bytes == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

/// Moves elements between the solver's order and the input's.
void reorder(const StateSet::Entry& entry, std::vector<std::byte>& bytes, bool to_input_order) {
  if (entry.order.empty()) return;
  const std::vector<std::byte> before = bytes;
  const std::size_t size = entry.element_bytes;
  for (std::size_t plane = 0; plane < bytes.size(); plane += entry.order.size() * size) {
    for (std::size_t i = 0; i < entry.order.size(); ++i) {
      const std::size_t solver = plane + i * size;
      const std::size_t input = plane + entry.order[i] * size;
      std::memcpy(&bytes[to_input_order ? input : solver], &before[to_input_order ? solver : input], size);
    }
  }
}

/// Calls `work` with a value of a type that is as wide as the entry's elements.
template <class Work>
void with_word(const StateSet::Entry& entry, const Work& work) {
  if (entry.element_bytes == 1) work(std::array<std::byte, 1>{});
  if (entry.element_bytes == 2) work(std::array<std::byte, 2>{});
  if (entry.element_bytes == 4) work(std::array<std::byte, 4>{});
  if (entry.element_bytes == 8) work(std::array<std::byte, 8>{});
}

template <class Real>
void add_up(std::vector<std::byte>& bytes, const comm::Communicator& ranks) {
  std::vector<Real> terms(bytes.size() / sizeof(Real));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(terms)).begin());
  std::vector<double> sums(terms.begin(), terms.end());
  ranks.sum(sums);
  terms.assign(sums.begin(), sums.end());
  std::ranges::copy(std::as_bytes(std::span(terms)), bytes.begin());
}

std::string name_of(const StateSet::Entry& entry, int rank) {
  return entry.spread == Spread::own && rank > 0 ? fmt::format("{}@{}", entry.name, rank) : entry.name;
}

/// Selects `count` elements of a dataset from `first` on.
struct Slab {
  Slab(hid_t dataset, hsize_t first, hsize_t count)
      : in_memory(H5Screate_simple(1, &count, nullptr)), in_file(H5Dget_space(dataset)) {
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  }
  Handle in_memory;
  Handle in_file;
};

/// A checkpoint on its way to the root's disk. After a failure it writes no more but still takes part, so
/// that the ranks stay in step.
class Writer {
 public:
  Writer(const std::filesystem::path& file, const comm::Communicator& ranks) : ranks_(ranks) {
    attempt([&] {
      const Handle access(H5Pcreate(H5P_FILE_ACCESS));
      checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));  // Checksums on metadata.
      file_.emplace(H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
    });
  }

  void write(const StateSet::Entry& entry) {
    std::vector<std::byte> bytes = entry.fetch();
    if (entry.spread == Spread::shared) return write_planes(entry, bytes);
    reorder(entry, bytes, true);
    if (entry.spread == Spread::summed) {
      entry.element_bytes == sizeof(float) ? add_up<float>(bytes, ranks_) : add_up<double>(bytes, ranks_);
    }
    std::vector<long long> sizes = {std::ssize(bytes)};
    if (entry.spread == Spread::own) {
      sizes = ranks_.each(sizes[0]);
      bytes = ranks_.gather(std::move(bytes));
    }
    if (!ranks_.root()) return;
    const std::byte* next = bytes.data();
    for (int rank = 0; rank < std::ssize(sizes); next += sizes[rank++]) {
      create(entry, name_of(entry, rank), sizes[rank] / entry.element_bytes);
      put(entry, next, 0, sizes[rank] / entry.element_bytes);
    }
  }

  /// Returns the reason for a failure, if there was one.
  std::optional<std::string> close(const std::function<void()>& then) {
    dataset_.reset();
    attempt([&] { checked(H5Fflush(*file_, H5F_SCOPE_GLOBAL)); });
    file_.reset();
    attempt(then);
    return failure_;
  }

  double bytes() const { return bytes_; }

 private:
  void attempt(const std::function<void()>& work) {
    try {
      if (ranks_.root() && !failure_) work();
    } catch (const hdf5::Failure&) {
      failure_ = std::strerror(errno);
    }
  }

  void create(const StateSet::Entry& entry, const std::string& name, hsize_t count) {
    bytes_ += static_cast<double>(count * entry.element_bytes);
    attempt([&] {
      const Handle space(H5Screate_simple(1, &count, nullptr));
      const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
      if (count > 0) {
        const hsize_t chunk = std::min<hsize_t>(count, 1 << 17);
        checked(H5Pset_chunk(properties, 1, &chunk));
        checked(H5Pset_fletcher32(properties));
      }
      dataset_.emplace(
          H5Dcreate2(*file_, name.c_str(), type_of(entry), space, H5P_DEFAULT, properties, H5P_DEFAULT));
    });
  }

  void put(const StateSet::Entry& entry, const void* data, hsize_t first, hsize_t count) {
    if (count == 0) return;
    attempt([&] {
      const Slab slab(*dataset_, first, count);
      checked(H5Dwrite(*dataset_, type_of(entry), slab.in_memory, slab.in_file, H5P_DEFAULT, data));
      if (first + count == H5Sget_simple_extent_npoints(slab.in_file)) checked(H5Dflush(*dataset_));
    });
  }

  /// The root holds one whole plane at a time.
  void write_planes(const StateSet::Entry& entry, const std::vector<std::byte>& bytes) {
    const comm::Share& share = *entry.share;
    const std::size_t places = share.places();
    const auto planes =
        static_cast<hsize_t>(ranks_.max(places > 0 ? bytes.size() / entry.element_bytes / places : 0));
    create(entry, entry.name, planes * share.whole());
    with_word(entry, [&]<class Word>(Word) {
      for (hsize_t plane = 0; plane < planes; ++plane) {
        const std::span<const Word> mine(reinterpret_cast<const Word*>(bytes.data()) + plane * places,
                                         places);
        put(entry, share.gather(ranks_, mine).data(), plane * share.whole(), share.whole());
      }
    });
  }

  comm::Communicator ranks_;
  std::optional<Handle> file_;
  std::optional<Handle> dataset_;
  std::optional<std::string> failure_;
  double bytes_ = 0;
};

/// Reads the stretch of each plane that holds this rank's items.
void read_planes(hid_t dataset, std::size_t count, const StateSet::Entry& entry) {
  const comm::Share& share = *entry.share;
  int low = share.whole();
  int high = 0;
  for (int place = 0; place < share.places(); ++place) {
    if (share.item(place) < 0) continue;
    low = std::min(low, share.item(place));
    high = std::max(high, share.item(place) + 1);
  }
  if (low >= high) return;
  const std::size_t size = entry.element_bytes;
  const std::size_t planes = count / share.whole();
  if (entry.resize) entry.resize(planes * share.places());
  if (count % share.whole() != 0 || planes * share.places() * size != entry.bytes()) throw hdf5::Failure{};
  std::vector<std::byte> bytes = entry.fetch();
  std::vector<std::byte> stretch((high - low) * size);
  for (std::size_t plane = 0; plane < planes; ++plane) {
    const Slab slab(dataset, plane * share.whole() + low, high - low);
    checked(H5Dread(dataset, type_of(entry), slab.in_memory, slab.in_file, H5P_DEFAULT, stretch.data()));
    for (int place = 0; place < share.places(); ++place) {
      if (share.item(place) < 0) continue;
      std::memcpy(&bytes[(plane * share.places() + place) * size], &stretch[(share.item(place) - low) * size],
                  size);
    }
  }
  entry.store(bytes);
}

void read_relocated(hid_t dataset, std::size_t count, const StateSet::Entry& entry,
                    const std::vector<int>& sources) {
  // An empty array has nothing to move. One that the solver fills later stays empty.
  if (count == 0) return;
  const std::size_t size = entry.element_bytes;
  std::vector<std::byte> stored(count * size);
  checked(H5Dread(dataset, type_of(entry), H5S_ALL, H5S_ALL, H5P_DEFAULT, stored.data()));
  if (entry.resize) entry.resize(entry.share != nullptr ? entry.share->places() : sources.size());
  if (entry.bytes() == 0) return;
  std::vector<std::byte> bytes = entry.fetch();
  for (int place = 0; place * size < bytes.size(); ++place) {
    const int item = entry.share != nullptr ? entry.share->item(place) : place;
    const int source = item < 0 ? -1 : sources.at(item);
    if (source >= static_cast<int>(count)) throw hdf5::Failure{};
    if (source >= 0) std::memcpy(&bytes[place * size], &stored[source * size], size);
  }
  entry.store(bytes);
}

bool has_dataset(hid_t file, const std::string& name) {
  return !name.empty() && checked(H5Lexists(file, name.c_str(), H5P_DEFAULT)) > 0;
}

void read_entry(hid_t file, StateSet::Entry entry, int rank = 0) {
  if (!has_dataset(file, entry.name) && has_dataset(file, entry.former_name)) entry.name = entry.former_name;
  if (entry.if_absent && !has_dataset(file, entry.name)) return entry.if_absent();
  const Handle dataset(H5Dopen2(file, name_of(entry, rank).c_str(), H5P_DEFAULT));
  const std::size_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))));
  if (const auto sources = entry.sources ? entry.sources() : std::nullopt)
    return read_relocated(dataset, count, entry, *sources);
  if (entry.spread == Spread::shared) return read_planes(dataset, count, entry);
  if (entry.resize) entry.resize(count);
  if (count * entry.element_bytes != entry.bytes()) throw hdf5::Failure{};
  if (count == 0) return;
  std::vector<std::byte> bytes(entry.bytes());
  if (entry.spread != Spread::summed || rank == 0) {
    checked(H5Dread(dataset, type_of(entry), H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
  }
  reorder(entry, bytes, false);
  entry.store(bytes);
}

struct Header {
  long long version = checkpoint_format_version;
  long long fingerprint = 0;
  long long ranks = 1;

  StateSet entries() {
    StateSet set;
    set.add("format_version", version);
    set.add("input_fingerprint", fingerprint);
    set.add("ranks", ranks);
    return set;
  }
};

void force_to_disk(const std::filesystem::path& file) {
  const int descriptor = checked(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const int status = fsync(descriptor);
  close(descriptor);
  checked(status);
}

void read_own_part(const std::filesystem::path& file, const StateSet& state,
                   std::optional<long long> fingerprint, const comm::Communicator& ranks) {
  const Location where{file.string()};
  try {
    const Handle input(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    Header header;
    const StateSet header_entries = header.entries();
    for (const StateSet::Entry& entry : header_entries.entries()) read_entry(input, entry);
    if (header.version > checkpoint_format_version) {
      throw InputError(where,
                       fmt::format("format version {} needs a later release of Fluvia", header.version));
    }
    if (fingerprint && header.fingerprint != *fingerprint)
      throw InputError(where, "this is the checkpoint of another input");
    for (const StateSet::Entry& entry : state.entries()) {
      if (entry.spread != Spread::own && !entry.if_absent && !has_dataset(input, entry.name) &&
          !has_dataset(input, entry.former_name)) {
        throw InputError(
            where, fmt::format("the run so far has not kept \"{}\", which these settings need; restore the "
                               "earlier ones, or start again with --force",
                               entry.name));
      }
      if (entry.spread != Spread::own || header.ranks == ranks.size()) read_entry(input, entry, ranks.rank());
    }
  } catch (const hdf5::Failure&) {
    throw InputError(where, "the checkpoint is damaged; start again with --force in place of --resume");
  }
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, const StateSet& state, long long fingerprint,
                      const comm::Communicator& ranks) {
  start_library();
  const std::filesystem::path partial = file.string() + ".partial";
  Header header{.fingerprint = fingerprint, .ranks = ranks.size()};
  Writer writer(partial, ranks);
  for (const StateSet& set : {header.entries(), state}) {
    for (const StateSet::Entry& entry : set.entries()) writer.write(entry);
  }
  ranks.on_root([&] {
    const auto failure = writer.close([&] { force_to_disk(partial); });
    if (!failure) return std::filesystem::rename(partial, file);
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw Error(fmt::format("{}: cannot write a checkpoint of {}: {}", file.string(),
                            format_bytes(writer.bytes()), *failure));
  });
}

void read_checkpoint(const std::filesystem::path& file, const StateSet& state,
                     std::optional<long long> fingerprint, const comm::Communicator& ranks) {
  start_library();
  ranks.together([&] { read_own_part(file, state, fingerprint, ranks); });
}

}  // namespace fluvia::run
