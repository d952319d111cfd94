#include "formats/data_checksums.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace fluvia::formats {
namespace {

class RunningChecksum {
 public:
  template <class Values>
  RunningChecksum& add(const Values& values) {
    const std::size_t bytes = values.size() * sizeof(values[0]);
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(&bytes), sizeof(bytes));
    if (bytes > 0) crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(values.data()), bytes);
    return *this;
  }

  std::string text(const char* kind) const { return fmt::format("{} ({:08x})", kind, crc_); }

 private:
  uLong crc_ = 0;
};

}  // namespace

std::string checksum_text(const NumberArray& array) {
  return RunningChecksum().add(array.shape).add(array.values).text("an array");
}

std::string checksum_text(const DataTable& table) {
  RunningChecksum sum;
  for (const DataColumn& column : table.columns) {
    sum.add(column.name).add(column.numbers);
    for (const std::string& text : column.texts) sum.add(text);
  }
  return sum.text("a table");
}

std::string checksum_text(const MeshArrays& mesh) {
  RunningChecksum sum;
  sum.add(mesh.points).add(mesh.cells.corners);
  for (const auto& [name, faces] : mesh.boundaries) sum.add(name).add(faces.corners);
  return sum.text("a mesh");
}

}  // namespace fluvia::formats
