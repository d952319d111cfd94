#include "formats/vtk_writer.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <bit>
#include <cstring>
#include <fstream>
#include <pugixml.hpp>
#include <span>
#include <sstream>

#include "base/files.hpp"
#include "fluvia/error.hpp"

namespace fluvia::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

/// libdeflate writes zlib's format three times as fast as zlib. At level 0 it only frames the bytes.
std::string deflated(std::span<const std::byte> bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(
      libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

/// A field that differs in every cell hardly shrinks, and takes longest to pack. Some samples tell.
bool is_worth_packing(std::span<const std::byte> bytes) {
  constexpr std::size_t samples = 8;
  constexpr std::size_t sample_bytes = 256;
  if (bytes.size() < 8 * samples * sample_bytes) return true;
  std::vector<std::byte> taken;
  for (std::size_t k = 0; k < samples; ++k) {
    const auto sample = bytes.subspan(k * (bytes.size() / samples), sample_bytes);
    taken.insert(taken.end(), sample.begin(), sample.end());
  }
  return 4 * deflated(taken, 1).size() < 3 * taken.size();
}

/// VTK's layout: the count of blocks, their size, the last one's size, each one's packed size, the blocks.
std::string compressed(std::span<const std::byte> bytes) {
  constexpr std::size_t block = 1 << 20;
  std::vector<std::uint64_t> header = {(bytes.size() + block - 1) / block, block, bytes.size() % block};
  std::string blocks;
  for (std::size_t at = 0; at < bytes.size(); at += block) {
    const auto part = bytes.subspan(at, std::min(block, bytes.size() - at));
    const std::string packed = deflated(part, is_worth_packing(part) ? 1 : 0);
    blocks += packed;
    header.push_back(packed.size());
  }
  return std::string(reinterpret_cast<const char*>(header.data()), header.size() * sizeof header[0]) + blocks;
}

std::string xml_text(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

pugi::xml_node add_root(pugi::xml_document& document, const char* type) {
  pugi::xml_node root = document.append_child("VTKFile");
  root.append_attribute("type") = type;
  root.append_attribute("version") = "1.0";
  root.append_attribute("byte_order") = "LittleEndian";
  return root;
}

}  // namespace

class VtuWriter::File {
 public:
  File(const VtkMesh& mesh, VtkEncoding encoding) : encoding_(encoding) {
    pugi::xml_node root = add_root(document_, "UnstructuredGrid");
    root.append_attribute("header_type") = "UInt64";
    if (encoding != VtkEncoding::text) root.append_attribute("compressor") = "vtkZLibDataCompressor";
    pugi::xml_node piece = root.append_child("UnstructuredGrid").append_child("Piece");
    piece.append_attribute("NumberOfPoints") = mesh.points.size() / 3;
    piece.append_attribute("NumberOfCells") = mesh.kinds.size();
    add<double>(piece.append_child("Points"), "Float64", "Points", mesh.points, 3);
    const pugi::xml_node cells = piece.append_child("Cells");
    add<int>(cells, "Int32", "connectivity", mesh.connectivity);
    add<int>(cells, "Int32", "offsets", mesh.ends);
    add<std::uint8_t>(cells, "UInt8", "types",
                      {reinterpret_cast<const std::uint8_t*>(mesh.kinds.data()), mesh.kinds.size()});
    piece_ = piece;
    mesh_arrays_ = appended_.size();
  }

  std::string bytes(const VtkData& data) {
    appended_.resize(mesh_arrays_);
    piece_.remove_child("PointData");
    piece_.remove_child("CellData");
    add_data(piece_.append_child("PointData"), data.points, piece_.attribute("NumberOfPoints").as_ullong());
    add_data(piece_.append_child("CellData"), data.cells, piece_.attribute("NumberOfCells").as_ullong());
    // Last array first. meshio renumbers the offsets as it reads, and in the other order it may take an
    // array that it has renumbered for a later one.
    std::size_t raw_bytes = 0;
    for (std::size_t k = appended_.size(); k-- > 0;) {
      appended_[k].first = raw_bytes;
      raw_bytes += appended_[k].second.size();
    }
    std::string text = xml_text(document_);
    if (encoding_ == VtkEncoding::text) return text;
    text.resize(text.rfind("</VTKFile>"));
    text += " <AppendedData encoding=\"raw\">_";
    constexpr std::string_view end = "\n </AppendedData>\n</VTKFile>\n";
    text.reserve(text.size() + raw_bytes +
                 end.size());  // Growing would set the peak of a large run's memory.
    for (std::size_t k = appended_.size(); k-- > 0;) text += appended_[k].second;
    text += end;
    return text;
  }

 private:
  void add_data(pugi::xml_node parent, const std::vector<VtkArray>& arrays, std::size_t count) {
    for (const auto& [name, values, components] : arrays) {
      if (values.size() != count * components) {
        throw Error(
            fmt::format("VTK array {} has {} values, not {}", name, values.size(), count * components));
      }
      if (encoding_ == VtkEncoding::compressed_single) {
        add<float>(parent, "Float32", name, std::vector<float>(values.begin(), values.end()), components);
      } else {
        add<double>(parent, "Float64", name, values, components);
      }
    }
  }

  template <class T>
  void add(pugi::xml_node parent, const char* type, const std::string& name, std::span<const T> values,
           int components = 1) {
    pugi::xml_node array = parent.append_child("DataArray");
    array.append_attribute("type") = type;
    array.append_attribute("Name") = name.c_str();
    if (components > 1) array.append_attribute("NumberOfComponents") = components;
    if (encoding_ == VtkEncoding::text) {
      array.append_attribute("format") = "ascii";
      array.text() = fmt::format("{}", fmt::join(values, " ")).c_str();
    } else {
      array.append_attribute("format") = "appended";
      appended_.emplace_back(array.append_attribute("offset"), compressed(std::as_bytes(values)));
    }
  }

  VtkEncoding encoding_;
  pugi::xml_document document_;
  pugi::xml_node piece_;
  std::vector<std::pair<pugi::xml_attribute, std::string>> appended_;  ///< Each array's offset and bytes.
  std::size_t mesh_arrays_ = 0;
};

VtuWriter::VtuWriter(const VtkMesh& mesh, VtkEncoding encoding)
    : file_(std::make_unique<File>(mesh, encoding)) {}

VtuWriter::~VtuWriter() = default;

void VtuWriter::write(const std::filesystem::path& path, const VtkData& data) {
  write_file(path, file_->bytes(data));
}

void VtkMesh::add_cell(VtkCell kind, std::span<const int> corners) {
  connectivity.insert(connectivity.end(), corners.begin(), corners.end());
  ends.push_back(static_cast<int>(connectivity.size()));
  kinds.push_back(kind);
}

void write_vtu(const std::filesystem::path& path, const VtkMesh& mesh, const VtkData& data,
               VtkEncoding encoding) {
  VtuWriter(mesh, encoding).write(path, data);
}

VtkSeries::VtkSeries(std::filesystem::path index, int kept_frames) : index_(std::move(index)) {
  if (kept_frames == 0) {
    std::filesystem::remove(index_);
    return;
  }
  pugi::xml_document document;
  document.load_string(read_file(index_).c_str());
  for (const pugi::xml_node set : document.child("VTKFile").child("Collection").children("DataSet")) {
    frames_.push_back({set.attribute("timestep").as_double(), set.attribute("file").value()});
  }
  if (frames() < kept_frames) {
    throw InputError({index_.string()},
                     "this file has lost frames since the checkpoint; start again with --force");
  }
  frames_.resize(kept_frames);
  write_index();
}

void VtkSeries::rename_frames(const std::function<std::string(const std::string&)>& new_name) {
  for (Frame& frame : frames_) frame.file = new_name(frame.file);
  frames_end_ = 0;
  if (!frames_.empty()) write_index();
}

void VtkSeries::add(double time, const std::string& file) {
  frames_.push_back({time, file});
  write_index();
}

/// The first call writes all frames, and each later one adds the last.
void VtkSeries::write_index() {
  pugi::xml_document document;
  pugi::xml_node collection = add_root(document, "Collection").append_child("Collection");
  for (const Frame& frame : std::span(frames_).last(frames_end_ == 0 ? frames_.size() : 1)) {
    pugi::xml_node set = collection.append_child("DataSet");
    set.append_attribute("timestep") = fmt::format("{}", frame.time).c_str();
    set.append_attribute("file") = frame.file.c_str();
  }
  std::string text = xml_text(document);
  if (frames_end_ == 0) {
    write_file(index_, text);
  } else {  // One small write puts the new line, and the closing tags, over the old closing tags.
    text.erase(0, text.find("  <DataSet"));
    std::fstream stream(index_, std::ios::binary | std::ios::in | std::ios::out);
    stream.seekp(static_cast<std::streamoff>(frames_end_)) << text;
    if (!stream.flush())
      throw Error(fmt::format("{}: cannot add a frame: {}", index_.string(), std::strerror(errno)));
  }
  frames_end_ += text.rfind(" </Collection>");
}

}  // namespace fluvia::formats
