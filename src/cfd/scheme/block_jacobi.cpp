#include "cfd/scheme/block_jacobi.hpp"

namespace fluvia::cfd {

BlockJacobi::BlockJacobi(Vectors& vectors)
    : vectors_(vectors), coloured_(vectors.solver().share().colour_count) {
  device::Device& device = vectors.solver().device();
  for (int g = 0; g < vectors.groups(); ++g) {
    const std::vector<int>& colours = vectors.solver().share().groups[g].colours;
    squares_.emplace_back(device, colours.size() * square(vectors.unknowns(g)));
    std::vector<std::vector<int>> elements(coloured_.size());
    for (int e = 0; e < std::ssize(colours); ++e) elements[colours[e]].push_back(e);
    for (std::size_t colour = 0; colour < elements.size(); ++colour)
      coloured_[colour].emplace_back(device, elements[colour]);
  }
}

void BlockJacobi::build(device::Buffer<float>& z, const Vector& product,
                        const std::function<void()>& multiply) {
  z.zero();
  for (const std::vector<device::Buffer<int>>& elements : coloured_) {
    for (int unknown = 0; unknown < vectors_.most_unknowns(); ++unknown) {
      const auto count = [&](int g) { return unknown < vectors_.unknowns(g) ? elements[g].size() : 0; };
      const auto set = [&](int g, float value) {
        set_probe_(count(g), {.squares = squares(g),
                              .elements = elements[g],
                              .unknown = unknown,
                              .value = value,
                              .z = vectors_.part(z.view(), g)});
      };
      for (int g = 0; g < vectors_.groups(); ++g) set(g, 1);
      multiply();
      for (int g = 0; g < vectors_.groups(); ++g) {
        keep_column_(count(g) * vectors_.unknowns(g), {.squares = squares(g),
                                                       .elements = elements[g],
                                                       .unknown = unknown,
                                                       .product = vectors_.part(product.view(), g)});
        set(g, 0);
      }
    }
  }
  for (int g = 0; g < vectors_.groups(); ++g)
    invert_(vectors_.solver().model().mesh.groups[g].size(), {squares(g)});
}

void BlockJacobi::apply(View<const float> v, View<float> z) {
  for (int g = 0; g < vectors_.groups(); ++g) {
    const int elements = vectors_.solver().model().mesh.groups[g].size();
    apply_(Layout::padded(elements),
           {.squares = squares(g), .elements = elements, .v = vectors_.part(v, g), .z = vectors_.part(z, g)});
  }
}

}  // namespace fluvia::cfd
