#include "formats/vtk_reader.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <array>
#include <fstream>
#include <memory>
#include <pugixml.hpp>

#include "base/files.hpp"
#include "fluvia/error.hpp"

namespace fluvia::formats {
namespace {

bool is_field(const VtuFile::Array& array) { return array.section.ends_with("Data"); }

[[noreturn]] void fail(const std::filesystem::path& path) {
  throw InputError({path.string()}, "this VTK file is missing, damaged or not as Fluvia wrote it");
}

}  // namespace

VtuFile::VtuFile(std::filesystem::path path) : path_(std::move(path)) {
  const std::string marker = " <AppendedData encoding=\"raw\">_";
  std::ifstream stream(path_, std::ios::binary);
  std::string head;
  for (std::string part; !head.ends_with(marker); head += part + "_") {
    if (!std::getline(stream, part, '_')) fail(path_);
  }
  data_start_ = head.size();
  head.resize(head.size() - marker.size());
  pugi::xml_document document;
  if (!document.load_string((head + "</VTKFile>").c_str())) fail(path_);
  for (const pugi::xml_node section : document.child("VTKFile").child("UnstructuredGrid").child("Piece")) {
    for (const pugi::xml_node array : section) {
      arrays_.push_back({array.attribute("Name").value(), section.name(), array.attribute("type").value(),
                         array.attribute("NumberOfComponents").as_int(1),
                         array.attribute("offset").as_ullong()});
    }
  }
}

template <class T>
std::vector<T> VtuFile::read(const Array& array) const {
  std::ifstream stream(path_, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(data_start_ + array.offset));
  const std::uint64_t file_size = std::filesystem::file_size(path_);
  const auto take = [&](void* target, std::uint64_t bytes) {
    if (!stream.read(static_cast<char*>(target), static_cast<std::streamsize>(bytes))) fail(path_);
  };
  std::array<std::uint64_t, 3> header{};
  take(header.data(), sizeof header);
  const auto [blocks, block, last] = header;
  if (blocks > file_size / 8 || block > 1 << 20 || last > block) fail(path_);
  std::vector<std::uint64_t> sizes(blocks);
  take(sizes.data(), blocks * sizeof(std::uint64_t));
  std::vector<T> values((blocks * block - (last == 0 || blocks == 0 ? 0 : block - last)) / sizeof(T));
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::vector<char> packed;
  std::uint64_t done = 0;
  for (const std::uint64_t size : sizes) {
    if (size > file_size) fail(path_);
    packed.resize(size);
    take(packed.data(), size);
    std::size_t unpacked = 0;
    if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), size,
                                   reinterpret_cast<char*>(values.data()) + done,
                                   values.size() * sizeof(T) - done, &unpacked) != LIBDEFLATE_SUCCESS)
      fail(path_);
    done += unpacked;
  }
  return values;
}

const VtuFile::Array& VtuFile::find(const std::string& name, bool of_mesh) const {
  for (const Array& array : arrays_) {
    if (array.name == name && is_field(array) != of_mesh) return array;
  }
  throw InputError({path_.string()}, fmt::format("there is no array \"{}\"", name));
}

std::vector<VtuFile::Array> VtuFile::fields() const {
  std::vector<Array> fields = arrays_;
  std::erase_if(fields, [](const Array& array) { return !is_field(array); });
  return fields;
}

VtkArray VtuFile::field(const std::string& name) const {
  const Array& array = find(name, false);
  if (array.type == "Float64") return {name, read<double>(array), array.components};
  const std::vector<float> values = read<float>(array);
  return {name, {values.begin(), values.end()}, array.components};
}

VtkMesh VtuFile::mesh() const {
  return {read<double>(find("Points", true)), read<int>(find("connectivity", true)),
          read<int>(find("offsets", true)), read<VtkCell>(find("types", true))};
}

std::vector<VtkFrame> read_vtk_series(const std::filesystem::path& index) {
  pugi::xml_document document;
  if (!document.load_string(read_file(index).c_str())) fail(index);
  std::vector<VtkFrame> frames;
  for (const pugi::xml_node set : document.child("VTKFile").child("Collection").children("DataSet"))
    frames.push_back(
        {set.attribute("timestep").as_double(), index.parent_path() / set.attribute("file").value()});
  return frames;
}

}  // namespace fluvia::formats
