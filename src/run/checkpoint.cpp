#include "run/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/text.hpp"
#include "fluvia/error.hpp"
#include "run/hdf5.hpp"

namespace fluvia::run {
namespace {

using hdf5::checked;
using hdf5::Handle;
using hdf5::start_library;

hid_t type_of(const StateSet::Entry& entry) {
  if (entry.real) return entry.element_bytes == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if (entry.element_bytes <= 2) return entry.element_bytes == 1 ? H5T_NATIVE_INT8 : H5T_NATIVE_INT16;
  return entry.element_bytes == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64;
}

std::size_t bytes_of(const StateSet::Entry& entry) {
  return entry.memory != nullptr ? entry.memory->bytes() : entry.host_bytes().size();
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

void write_entry(hid_t file, const StateSet::Entry& entry) {
  const hsize_t count = bytes_of(entry) / entry.element_bytes;
  const Handle space(H5Screate_simple(1, &count, nullptr));
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  if (count > 0) {
    const hsize_t chunk = std::min<hsize_t>(count, 1 << 17);
    checked(H5Pset_chunk(properties, 1, &chunk));
    checked(H5Pset_fletcher32(properties));
  }
  const Handle dataset(
      H5Dcreate2(file, entry.name.c_str(), type_of(entry), space, H5P_DEFAULT, properties, H5P_DEFAULT));
  std::vector<std::byte> bytes;
  if (entry.memory != nullptr) {
    bytes.resize(entry.memory->bytes());
    entry.memory->read(bytes.data(), 0, count);
    reorder(entry, bytes, true);
  }
  const std::byte* data = entry.memory != nullptr ? bytes.data() : entry.host_bytes().data();
  if (count > 0) checked(H5Dwrite(dataset, type_of(entry), H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

void read_entry(hid_t file, const StateSet::Entry& entry) {
  const Handle dataset(H5Dopen2(file, entry.name.c_str(), H5P_DEFAULT));
  const std::size_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))));
  if (entry.resize) entry.resize(count);
  if (count * entry.element_bytes != bytes_of(entry)) throw hdf5::Failure{};
  if (count == 0) return;
  std::vector<std::byte> bytes(entry.memory != nullptr ? entry.memory->bytes() : 0);
  std::byte* data = entry.memory != nullptr ? bytes.data() : entry.host_bytes().data();
  checked(H5Dread(dataset, type_of(entry), H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  if (entry.memory == nullptr) return;
  reorder(entry, bytes, false);
  entry.memory->write(bytes.data(), 0, count);
}

struct Header {
  long long version = checkpoint_format_version;
  long long fingerprint = 0;

  StateSet entries() {
    StateSet set;
    set.add("format_version", version);
    set.add("input_fingerprint", fingerprint);
    return set;
  }
};

void force_to_disk(const std::filesystem::path& file) {
  const int descriptor = checked(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const int status = fsync(descriptor);
  close(descriptor);
  checked(status);
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, const StateSet& state, long long fingerprint) {
  start_library();
  const std::filesystem::path partial = file.string() + ".partial";
  Header header{.fingerprint = fingerprint};
  try {
    {
      const Handle access(H5Pcreate(H5P_FILE_ACCESS));
      checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));  // Checksums on metadata.
      const Handle output(H5Fcreate(partial.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
      for (const StateSet& set : {header.entries(), state}) {
        for (const StateSet::Entry& entry : set.entries()) write_entry(output, entry);
      }
      checked(H5Fflush(output, H5F_SCOPE_GLOBAL));
    }
    force_to_disk(partial);
  } catch (const hdf5::Failure&) {
    const std::string reason = std::strerror(errno);
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    double bytes = 0;
    for (const StateSet::Entry& entry : state.entries()) bytes += bytes_of(entry);
    throw Error(
        fmt::format("{}: cannot write a checkpoint of {}: {}", file.string(), format_bytes(bytes), reason));
  }
  std::filesystem::rename(partial, file);
}

void read_checkpoint(const std::filesystem::path& file, const StateSet& state, long long fingerprint) {
  start_library();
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
    if (header.fingerprint != fingerprint) {
      throw InputError(where,
                       "the input or the settings have changed since this checkpoint; restore them, or "
                       "start again with --force in place of --resume");
    }
    for (const StateSet::Entry& entry : state.entries()) read_entry(input, entry);
  } catch (const hdf5::Failure&) {
    throw InputError(where, "the checkpoint is damaged; start again with --force in place of --resume");
  }
}

}  // namespace fluvia::run
