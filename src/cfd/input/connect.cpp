#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "cfd/input/mesh.hpp"
#include "fluvia/error.hpp"

namespace fluvia::cfd {
namespace {

/// The corner nodes of a face, sorted.
using Key = std::array<int, 4>;

struct Face {
  Key key;
  int group;
  int element;
  int face;
};

Key key_of(std::span<const int> corners) {
  Key key{-1, -1, -1, -1};
  std::ranges::copy(corners, key.begin());
  std::ranges::sort(key);
  return key;
}

class Connector {
 public:
  explicit Connector(Mesh& mesh) : mesh_(mesh) {}

  void join_inner_faces() {
    std::vector<Face> faces;
    for (int g = 0; g < std::ssize(mesh_.groups); ++g) {
      ElementGroup& group = mesh_.groups[g];
      group.neighbours.resize(static_cast<std::size_t>(group.size()) * group.topology->face_count());
      for (int k = 0; k < std::ssize(group.neighbours); ++k) {
        Face face{{}, g, k / group.topology->face_count(), k % group.topology->face_count()};
        face.key = key_of(corner_nodes(face));
        faces.push_back(face);
      }
    }
    std::ranges::sort(faces, {}, &Face::key);
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const auto shared = [&](std::size_t j) { return j < faces.size() && faces[j].key == faces[i].key; };
      if (shared(i + 2))
        fail(describe(faces[i]) + " shares a face with two others; is an element there twice?");
      if (shared(i + 1)) {
        join(faces[i], faces[i + 1], {});
        ++i;
      } else {
        outer_.push_back(faces[i]);
      }
    }
    names_.resize(outer_.size());
  }

  void name_outer_faces(const formats::MeshFile& file) {
    for (const formats::ElementBlock& block : file.blocks) {
      if (block.type.dimension() != mesh_.dimension - 1) continue;
      const std::size_t corners = topology(block.type.shape).corners.size();
      for (const int tag : block.groups) {
        const std::string name = to_lower(file.group_name(mesh_.dimension - 1, tag));
        for (int e = 0; e < block.size(); ++e)
          name_face(key_of(block.element(e).first(corners)), name, block.numbers[e]);
      }
    }
  }

  void close_outer_faces() {
    std::map<std::string, std::vector<Face>> named;
    for (std::size_t i = 0; i < outer_.size(); ++i) {
      if (names_[i].empty()) {
        fail(fmt::format("{} has a face at {} that belongs to no boundary; put it in a physical group",
                         describe(outer_[i]), mesh_.describe(centroid(corners(outer_[i])))));
      }
      named[names_[i]].push_back(outer_[i]);
    }
    for (const auto& [name, faces] : named) {
      if (!name.starts_with("periodic")) {
        for (const Face& face : faces) neighbour(face).index = static_cast<int>(mesh_.boundaries.size());
        mesh_.boundaries.push_back(name);
        continue;
      }
      const std::string partner = name.substr(0, name.size() - 1) + (name.ends_with('l') ? 'r' : 'l');
      if (!named.contains(partner) || !(name.ends_with('l') || name.ends_with('r'))) {
        fail(fmt::format("the boundary \"{}\" has no partner; name a pair as periodic_0_l and periodic_0_r",
                         name));
      }
      if (name.ends_with('l')) join_periodic(name, faces, named.at(partner));
    }
  }

 private:
  [[noreturn]] void fail(const std::string& what) const { throw InputError({mesh_.file}, what); }
  std::string describe(const Face& face) const {
    return mesh_.describe(mesh_.groups[face.group], face.element);
  }

  Neighbour& neighbour(const Face& face) {
    ElementGroup& group = mesh_.groups[face.group];
    return group.neighbours[face.element * group.topology->face_count() + face.face];
  }

  std::vector<int> corner_nodes(const Face& face) const {
    const ElementGroup& group = mesh_.groups[face.group];
    std::vector<int> nodes = group.topology->faces[face.face];
    for (int& node : nodes) node = group.element(face.element)[node];
    return nodes;
  }

  Points corners(const Face& face) const {
    Points points;
    for (const int node : corner_nodes(face)) points.push_back(mesh_.nodes[node]);
    return points;
  }

  void name_face(const Key& key, const std::string& name, long long number) {
    const auto face = std::ranges::lower_bound(outer_, key, {}, &Face::key);
    if (face == outer_.end() || face->key != key) {
      fail(fmt::format("element {} of the boundary \"{}\" is not on the outside of the mesh", number, name));
    }
    std::string& known = names_[face - outer_.begin()];
    if (!known.empty() && known != name) {
      fail(fmt::format("element {} is in two boundaries, \"{}\" and \"{}\"", number, known, name));
    }
    known = name;
  }

  /// `shift` takes `a` to `b`. The left side is the one that PyFR meets first.
  void join(const Face& a, const Face& b, const Point& shift) {
    const auto rank = [&](const Face& face) {
      const ElementGroup& group = mesh_.groups[face.group];
      return std::tie(group.topology->name, face.face, group.ranks[face.element]);
    };
    Neighbour& of_a = neighbour(a) = {b.group, b.element, b.face, rank(a) < rank(b), {}};
    Neighbour& of_b = neighbour(b) = {a.group, a.element, a.face, !of_a.left, {}};
    const Points near = corners(a);
    const Points far = corners(b);
    for (int k = 0; k < std::ssize(near); ++k) {
      const int image = nearest(far, near[k] + shift);
      of_a.corners[k] = static_cast<char>(image);
      of_b.corners[image] = static_cast<char>(k);
    }
  }

  void join_periodic(const std::string& name, const std::vector<Face>& lefts,
                     const std::vector<Face>& rights) {
    if (lefts.size() != rights.size()) {
      fail(fmt::format("the boundary \"{}\" has {} faces, but its partner has {}", name, lefts.size(),
                       rights.size()));
    }
    constexpr Point askew = {0.5477, 0.6911, 0.4716};  // No mesh has many faces level along this.
    Point shift{};
    std::multimap<double, const Face*> by_height;
    for (std::size_t i = 0; i < lefts.size(); ++i) {
      const Point centre = centroid(corners(rights[i]));
      shift = shift + (1.0 / static_cast<double>(lefts.size())) * (centre - centroid(corners(lefts[i])));
      by_height.emplace(inner(centre, askew), &rights[i]);
    }
    for (const Face& left : lefts) {
      const Points near = corners(left);
      const double tolerance = 1e-3 * std::min(length(near[1] - near[0]), length(near.back() - near[0]));
      const double height = inner(centroid(near) + shift, askew);
      const auto end = by_height.upper_bound(height + tolerance);
      const auto match =
          std::find_if(by_height.lower_bound(height - tolerance), end, [&](const auto& candidate) {
            const Points far = corners(*candidate.second);
            return far.size() == near.size() && std::ranges::all_of(near, [&](const Point& p) {
                     return length(far[nearest(far, p + shift)] - p - shift) <= tolerance;
                   });
          });
      if (match == end) {
        fail(
            fmt::format("{} of the boundary \"{}\" has no match on the partner, which must be a shifted copy",
                        describe(left), name));
      }
      join(left, *match->second, shift);
      by_height.erase(match);
    }
  }

  Mesh& mesh_;
  std::vector<Face> outer_;
  std::vector<std::string> names_;
};

}  // namespace

void connect(Mesh& mesh, const formats::MeshFile& file) {
  Connector connector(mesh);
  connector.join_inner_faces();
  connector.name_outer_faces(file);
  connector.close_outer_faces();
}

}  // namespace fluvia::cfd
