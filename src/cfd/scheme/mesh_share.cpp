#include "cfd/scheme/mesh_share.hpp"

#include <algorithm>
#include <climits>

#include "comm/partition.hpp"

namespace fluvia::cfd {
namespace {

class Cutter {
 public:
  Cutter(const Case& model, const comm::Communicator& ranks)
      : model_(model), mesh_(model.mesh), rank_(ranks.rank()) {
    for (const ElementGroup& group : mesh_.groups) firsts_.push_back(firsts_.back() + group.size());
    owners_ = comm::partition(ranks, firsts_.back(), [&] { return network(); });
    places_.assign(owners_.size(), -1);
  }

  /// -1 on another rank. Valid once the group is chosen.
  int place(int group, int element) const { return places_[firsts_[group] + element]; }

  /// Call for each group in turn. Adds its flux points on boundaries to `ghosts`.
  MeshShare::Group choose(int g, int& ghosts) {
    const ElementGroup& group = mesh_.groups[g];
    MeshShare::Group share{group.size()};
    std::vector<int> first_ghosts;
    for (int e = 0; e < group.size(); ++e) {
      if (owner(g, e) == rank_) share.origins.push_back(e);
      first_ghosts.push_back(ghosts);
      for (const int face : model_.groups[g].operators.face_of)
        ghosts += group.across(e, face).group < 0 ? 1 : 0;
    }
    std::vector<int> outer;
    std::erase_if(share.origins, [&](int e) {
      if (!touches_others(g, e)) return false;
      outer.push_back(e);
      return true;
    });
    share.inner = static_cast<int>(share.origins.size());
    share.origins.insert(share.origins.end(), outer.begin(), outer.end());
    std::vector<int> in_file = group.ranks;
    std::ranges::sort(in_file);
    for (const int e : share.origins) {
      places_[firsts_[g] + e] = static_cast<int>(share.file_places.size());
      share.file_places.push_back(
          static_cast<int>(std::ranges::lower_bound(in_file, group.ranks[e]) - in_file.begin()));
      share.first_ghosts.push_back(first_ghosts[e]);
    }
    return share;
  }

  /// Colours the whole mesh greedily. Viscosity ties an element to its neighbours' neighbours too.
  void colour(MeshShare& share) const {
    std::vector<int> colours(firsts_.back(), -1);
    std::vector<int> near;
    const std::function<void(int, int, int)> look = [&](int g, int e, int reach) {
      near.push_back(colours[firsts_[g] + e]);
      for (int face = 0; reach > 0 && face < mesh_.groups[g].topology->face_count(); ++face) {
        if (const Neighbour& far = mesh_.groups[g].across(e, face); far.group >= 0)
          look(far.group, far.index, reach - 1);
      }
    };
    for (int g = 0; g < std::ssize(mesh_.groups); ++g) {
      for (int e = 0; e < mesh_.groups[g].size(); ++e) {
        near.clear();
        look(g, e, model_.viscous ? 2 : 1);
        int free = 0;
        while (std::ranges::count(near, free) > 0) ++free;
        colours[firsts_[g] + e] = free;
        share.colour_count = std::max(share.colour_count, free + 1);
      }
      for (const int e : share.groups[g].origins) share.groups[g].colours.push_back(colours[firsts_[g] + e]);
    }
  }

  Mesh cut(const MeshShare& share) const {
    Mesh part{.file = mesh_.file, .dimension = mesh_.dimension, .boundaries = mesh_.boundaries};
    std::vector<int> node_places(mesh_.nodes.size(), -1);
    for (std::size_t g = 0; g < mesh_.groups.size(); ++g) {
      const ElementGroup& group = mesh_.groups[g];
      ElementGroup kept{group.topology, group.geometric_order, group.nodes_each};
      for (const int e : share.groups[g].origins) {
        for (const int node : group.element(e)) {
          if (node_places[node] < 0) {
            node_places[node] = static_cast<int>(part.nodes.size());
            part.nodes.push_back(mesh_.nodes[node]);
          }
          kept.nodes.push_back(node_places[node]);
        }
        kept.numbers.push_back(group.numbers[e]);
        kept.ranks.push_back(group.ranks[e]);
        for (int face = 0; face < group.topology->face_count(); ++face)
          kept.neighbours.push_back(seen_from_here(group.across(e, face)));
      }
      part.groups.push_back(std::move(kept));
    }
    return part;
  }

 private:
  int owner(int group, int element) const { return owners_[firsts_[group] + element]; }
  bool remote(const Neighbour& far) const { return far.group >= 0 && owner(far.group, far.index) != rank_; }

  bool touches_others(int g, int element) const {
    const ElementGroup& group = mesh_.groups[g];
    for (int face = 0; face < group.topology->face_count(); ++face) {
      if (remote(group.across(element, face))) return true;
    }
    return false;
  }

  Neighbour seen_from_here(Neighbour far) const {
    if (remote(far)) {
      far.owner = owner(far.group, far.index);
    } else if (far.group >= 0) {
      far.index = place(far.group, far.index);
    }
    return far;
  }

  comm::Network network() const {
    comm::Network network{firsts_.back()};
    for (int g = 0; g < std::ssize(mesh_.groups); ++g) {
      const ElementGroup& group = mesh_.groups[g];
      // Whole numbers of a size at which their sum fits an int.
      network.work.insert(network.work.end(), group.size(),
                          (model_.groups[g].operators.basis.size() + 3) / 4);
      for (int k = 0; k < std::ssize(group.neighbours); ++k) {
        const Neighbour& far = group.neighbours[k];
        if (far.group < 0 || !far.left) continue;
        network.links.push_back(
            {firsts_[g] + k / group.topology->face_count(), firsts_[far.group] + far.index});
      }
    }
    return network;
  }

  const Case& model_;
  const Mesh& mesh_;
  int rank_;
  std::vector<int> firsts_ = {0};  ///< Where each group starts among all elements.
  std::vector<int> owners_;
  std::vector<int> places_;
};

}  // namespace

int whole_length(const Case& model, long long values) {
  if (values <= INT_MAX) return static_cast<int>(values);
  throw InputError({model.mesh.file}, "the mesh has more values than a checkpoint can index, which is 2^31");
}

MeshShare keep_share(Case& model, const comm::Communicator& ranks) {
  MeshShare share{.ranks = ranks, .whole_points = model.point_count()};
  whole_length(model, share.whole_points * model.variable_count());
  Cutter cutter(model, ranks);
  for (int g = 0; g < std::ssize(model.groups); ++g)
    share.groups.push_back(cutter.choose(g, share.whole_ghosts));
  if (model.timing.implicit()) cutter.colour(share);
  const auto place = [&](std::vector<Probe>& probes) {
    for (Probe& probe : probes) probe.element = cutter.place(probe.group, probe.element);
  };
  for (SampleRequest& request : model.requests.samples) place(request.probes);
  for (Trigger& trigger : model.requests.triggers) place(trigger.probes);
  model.mesh = cutter.cut(share);
  return share;
}

}  // namespace fluvia::cfd
