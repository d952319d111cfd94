#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fluvia::formats {

/// VTK's own numbers for its kinds of cell.
enum class VtkCell : std::uint8_t {
  line = 3,
  triangle = 5,
  quadrilateral = 9,
  tetrahedron = 10,
  hexahedron = 12,
  wedge = 13,
  pyramid = 14,
  lagrange_curve = 68,
  lagrange_triangle = 69,
  lagrange_quadrilateral = 70,
  lagrange_tetrahedron = 71,
  lagrange_hexahedron = 72,
  lagrange_wedge = 73,
};

/// Points, and cells of any mix of kinds.
struct VtkMesh {
  std::vector<double> points;  ///< x, y and z of each.
  std::vector<int> connectivity;
  std::vector<int> ends;  ///< Where each cell's points end in `connectivity`.
  std::vector<VtkCell> kinds;

  /// `corners` are points, in VTK's order.
  void add_cell(VtkCell kind, std::span<const int> corners);
};

/// One value, or several in a row, for each cell or point.
struct VtkArray {
  std::string name;
  std::vector<double> values;
  int components = 1;
};

struct VtkData {
  std::vector<VtkArray> cells;
  std::vector<VtkArray> points;
};

/// `compressed` and `text` keep every digit; `compressed_single` rounds the data, but not the points.
enum class VtkEncoding { compressed, compressed_single, text };

/// Writes an unstructured grid (.vtu) in one step.
void write_vtu(const std::filesystem::path& path, const VtkMesh& mesh, const VtkData& data,
               VtkEncoding encoding = VtkEncoding::compressed);

/// Writes many .vtu files of one mesh, which it encodes only once.
class VtuWriter {
 public:
  VtuWriter(const VtkMesh& mesh, VtkEncoding encoding);
  ~VtuWriter();

  void write(const std::filesystem::path& path, const VtkData& data);

 private:
  class File;
  std::unique_ptr<File> file_;
};

/// The index (.pvd) of a series of files in time. It is whole after each `add`.
class VtkSeries {
 public:
  /// A resumed run passes the `frames()` of its checkpoint: those stay, and later ones are dropped.
  explicit VtkSeries(std::filesystem::path index, int kept_frames = 0);

  /// Lists a file that has been written. `file` is relative to the folder of the index.
  void add(double time, const std::string& file);
  int frames() const { return static_cast<int>(frames_.size()); }
  /// Lists each file under the name that `new_name` makes of its present one.
  void rename_frames(const std::function<std::string(const std::string&)>& new_name);

 private:
  void write_index();

  struct Frame {
    double time;
    std::string file;
  };

  std::filesystem::path index_;
  std::vector<Frame> frames_;
  std::size_t frames_end_ = 0;  ///< Where the closing tags start, once this object has written the index.
};

}  // namespace fluvia::formats
