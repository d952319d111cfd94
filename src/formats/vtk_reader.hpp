#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/vtk_writer.hpp"

namespace fluvia::formats {

/// Reads back a compressed file of `VtuWriter`, one array at a time.
class VtuFile {
 public:
  struct Array {
    std::string name;
    std::string section;  ///< "Points", "Cells", "PointData" or "CellData".
    std::string type;
    int components = 1;
    std::uint64_t offset = 0;
  };

  explicit VtuFile(std::filesystem::path path);

  /// The arrays of the cells and of the points, without those of the mesh.
  std::vector<Array> fields() const;
  VtkArray field(const std::string& name) const;
  VtkMesh mesh() const;

 private:
  const Array& find(const std::string& name, bool of_mesh) const;
  template <class T>
  std::vector<T> read(const Array& array) const;

  std::filesystem::path path_;
  std::vector<Array> arrays_;
  std::uint64_t data_start_ = 0;
};

struct VtkFrame {
  double time = 0;
  std::filesystem::path file;
};

/// The frames that an index (.pvd) lists.
std::vector<VtkFrame> read_vtk_series(const std::filesystem::path& index);

}  // namespace fluvia::formats
