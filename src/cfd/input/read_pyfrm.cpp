#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cfd/element/basis.hpp"
#include "cfd/element/node_order.hpp"
#include "cfd/input/hdf5_types.hpp"
#include "cfd/input/mesh.hpp"
#include "run/hdf5.hpp"

// The format is that of PyFR 2.1 and later, as the chapter "File Format" of its manual describes it.

namespace fluvia::cfd {
namespace {

using run::hdf5::checked;
using run::hdf5::Handle;

/// The library reads a copy in memory, whose types it knows whichever release wrote them.
Handle open_copy(const std::filesystem::path& path) {
  constexpr std::size_t growth = 1 << 20;
  std::string bytes = read_file(path);
  lower_type_versions(bytes);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, growth, false));
  checked(H5Pset_file_image(access, bytes.data(), bytes.size()));
  // The name of a copy must be no file's.
  return Handle(H5Fopen((path / "copy").c_str(), H5F_ACC_RDONLY, access));
}

class PyfrmReader {
 public:
  explicit PyfrmReader(const std::filesystem::path& path)
      : where_{path.string()}, file_(open_copy(path)), file_bytes_(std::filesystem::file_size(path)) {}

  formats::MeshFile read() {
    if (!has("codec")) throw InputError(where_, "this mesh is from before PyFR 2.1; give its Gmsh file");
    read_codec();
    read_nodes();
    using enum ElementShape;
    for (const ElementShape shape : {triangle, quadrilateral, tetrahedron, hexahedron, prism, pyramid}) {
      if (has("eles") && has("eles/" + topology(shape).name)) read_elements(topology(shape));
    }
    for (const auto& [shape, elements] : elements_) read_boundaries(topology(shape));
    H5G_info_t pairs{};
    if (has("periodic")) checked(H5Gget_info_by_name(file_, "periodic", &pairs, H5P_DEFAULT));
    for (hsize_t pair = 0; pair < pairs.nlinks; ++pair) read_periodic(pair);
    return std::move(mesh_);
  }

 private:
  bool has(const std::string& name) const { return checked(H5Lexists(file_, name.c_str(), H5P_DEFAULT)) > 0; }
  Handle open(const std::string& name) const { return Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)); }

  /// The count of a dataset's records, unless no file of this size could hold them.
  std::size_t records(hid_t dataset) const {
    const std::size_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset))));
    if (count == 0 || count * H5Tget_size(Handle(H5Dget_type(dataset))) / 1000 > file_bytes_)
      throw run::hdf5::Failure{};
    return count;
  }

  /// The length of the array that each record has under that name.
  static hsize_t array_length(hid_t dataset, const char* member) {
    const Handle record(H5Dget_type(dataset));
    const Handle array(H5Tget_member_type(record, checked(H5Tget_member_index(record, member))));
    hsize_t length = 0;
    if (H5Tget_array_ndims(array) != 1) throw run::hdf5::Failure{};
    checked(H5Tget_array_dims2(array, &length));
    return length;
  }

  /// One member of all records, read as `type`.
  template <class T>
  std::vector<T> column(hid_t dataset, const char* member, hid_t type) const {
    const Handle record(H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
    checked(H5Tinsert(record, member, 0, type));
    std::vector<T> values(records(dataset) * H5Tget_size(type) / sizeof(T));
    checked(H5Dread(dataset, record, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  template <class T>
  std::vector<T> array_column(hid_t dataset, const char* member, hid_t item) const {
    const hsize_t length = array_length(dataset, member);
    return column<T>(dataset, member, Handle(H5Tarray_create2(item, 1, &length)));
  }

  void read_codec() {
    const Handle dataset = open("codec");
    const Handle type(H5Dget_type(dataset));
    if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0) throw run::hdf5::Failure{};
    const std::size_t width = H5Tget_size(type);
    std::string text(records(dataset) * width, '\0');
    checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()));
    for (std::size_t first = 0; first < text.size(); first += width)
      codec_.push_back(text.substr(first, std::min(width, text.find('\0', first) - first)));
  }

  void read_nodes() {
    const Handle dataset = open("nodes");
    dimension_ = static_cast<int>(array_length(dataset, "location"));
    if (dimension_ != 2 && dimension_ != 3) throw run::hdf5::Failure{};
    const auto coordinates = array_column<double>(dataset, "location", H5T_NATIVE_DOUBLE);
    if (!std::ranges::all_of(coordinates, [](double x) { return std::isfinite(x); }))
      throw run::hdf5::Failure{};
    for (std::size_t first = 0; first < coordinates.size(); first += dimension_)
      std::copy_n(&coordinates[first], dimension_, mesh_.nodes.emplace_back().begin());
  }

  /// The nodes of a complete element in PyFR's order, in which x counts quickest and z slowest.
  static Points pyfr_nodes(const Topology& shape, int order) {
    Points nodes = gmsh_nodes(shape, order);
    std::ranges::sort(nodes, {}, [](const Point& x) {
      return std::array{std::lround(1e6 * x[2]), std::lround(1e6 * x[1]), std::lround(1e6 * x[0])};
    });
    return nodes;
  }

  void read_elements(const Topology& shape) {
    constexpr int highest_order = 10;
    const Handle dataset = open("eles/" + shape.name);
    const int count = static_cast<int>(array_length(dataset, "nodes"));
    int order = 1;
    while (order < highest_order && std::ssize(Modes::list(shape, order)) < count) ++order;
    const Points theirs = pyfr_nodes(shape, order);
    if (std::ssize(theirs) != count || shape.dimension != dimension_) throw run::hdf5::Failure{};
    std::vector<int> places;
    for (const Point& node : gmsh_nodes(shape, order)) places.push_back(nearest(theirs, node));

    formats::ElementBlock block{.type = {0, shape.shape, order, count}};
    const auto nodes = array_column<long long>(dataset, "nodes", H5T_NATIVE_LLONG);
    for (std::size_t first = 0; first < nodes.size(); first += count) {
      block.numbers.push_back(block.size());
      for (const int place : places) {
        if (nodes[first + place] < 0 || nodes[first + place] >= std::ssize(mesh_.nodes))
          throw run::hdf5::Failure{};
        block.nodes.push_back(static_cast<int>(nodes[first + place]));
      }
    }
    elements_[shape.shape] = mesh_.blocks.size();
    mesh_.blocks.push_back(std::move(block));
  }

  const std::string& decode(int code) const {
    if (code < 0 || code >= std::ssize(codec_)) throw run::hdf5::Failure{};
    return codec_[code];
  }

  void add_face(const std::string& boundary, const Topology& shape, long long element, long long face) {
    const formats::ElementBlock& block = mesh_.blocks[elements_.at(shape.shape)];
    if (element < 0 || element >= block.size() || face < 0 || face >= shape.face_count())
      throw run::hdf5::Failure{};
    std::vector<int> corners = shape.faces[face];
    for (int& corner : corners) corner = block.element(static_cast<int>(element))[corner];
    const int tag = tags_.try_emplace(boundary, tags_.size() + 1).first->second;
    mesh_.group_names[{dimension_ - 1, tag}] = boundary;
    const int count = static_cast<int>(corners.size());
    mesh_.add({count - 1, shape.face(static_cast<int>(face)).shape, 1, count}, {tag}, element, corners);
  }

  void read_boundaries(const Topology& shape) {
    const Handle face(H5Tcreate(H5T_COMPOUND, sizeof(int)));
    checked(H5Tinsert(face, "cidx", 0, H5T_NATIVE_INT));
    const std::vector<int> codes = array_column<int>(open("eles/" + shape.name), "faces", face);
    for (long long k = 0; k < std::ssize(codes); ++k) {
      if (const std::string& name = decode(codes[k]); name.starts_with("bc/"))
        add_face(name.substr(3), shape, k / shape.face_count(), k % shape.face_count());
    }
  }

  void read_periodic(hsize_t pair) {
    const Handle dataset(H5Oopen_by_idx(file_, "periodic", H5_INDEX_NAME, H5_ITER_INC, pair, H5P_DEFAULT));
    const auto codes = column<int>(dataset, "cidx", H5T_NATIVE_INT);
    const auto elements = column<long long>(dataset, "off", H5T_NATIVE_LLONG);
    for (std::size_t k = 0; k < codes.size(); ++k) {
      // A face is "eles/SHAPE/face/NUMBER" or, in older files, "eles/SHAPE/NUMBER".
      const std::string& name = decode(codes[k]);
      const auto kind = std::ranges::find_if(elements_, [&](const auto& entry) {
        return name.starts_with("eles/" + topology(entry.first).name + "/");
      });
      if (kind == elements_.end()) throw run::hdf5::Failure{};
      add_face(fmt::format("periodic_{}_{}", pair, "lr"[k % 2]), topology(kind->first), elements[k],
               parse_integer(name.substr(name.rfind('/') + 1)).value_or(-1));
    }
  }

  Location where_;
  Handle file_;
  std::size_t file_bytes_;
  int dimension_ = 0;
  std::vector<std::string> codec_;                ///< What a face may be joined to.
  std::map<ElementShape, std::size_t> elements_;  ///< Their places among the blocks.
  std::map<std::string, int> tags_;
  formats::MeshFile mesh_;
};

}  // namespace

formats::MeshFile read_pyfrm(const std::filesystem::path& path) {
  run::hdf5::start_library();
  try {
    return PyfrmReader(path).read();
  } catch (const run::hdf5::Failure&) {
    throw InputError({path.string()}, "this is not a mesh of PyFR's, or it is damaged");
  }
}

}  // namespace fluvia::cfd
