#pragma once

#include <string>
#include <vector>

#include <array>
#include "fluvia/reservoir.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

inline const std::array<std::string, phase_count> phase_names = {"water", "oil", "gas"};

/// A number that users' formulas name. Kernels load it, so a new value compiles nothing.
struct Coefficient {
  std::string name;
  double value = 0;
};

/// The properties of a cell, ordered by what each depends on.
class PropertyGraph {
 public:
  /// Throws InputError if one of the user's `properties` is faulty.
  explicit PropertyGraph(const Case& model, const std::vector<Property>& properties = {},
                         std::vector<Coefficient> coefficients = {});

  const Features& features() const { return features_; }
  const std::vector<Coefficient>& coefficients() const { return coefficients_; }
  std::string describe() const;

  /// The `Spec` of the reservoir's kernels, and the headers that it needs beside a module's own.
  std::string spec() const;
  std::vector<std::string> headers(std::vector<std::string> of_kernels) const;

 private:
  struct Node {
    std::vector<std::string> outputs;
    std::vector<std::string> inputs;
    std::string code;  ///< Statements that fill the outputs of `cell`.
  };

  void add_built_in();
  void add_module(const Module& module);
  void add_users(const std::vector<Property>& properties);
  void sort();

  Features features_;
  std::vector<Coefficient> coefficients_;
  std::vector<Node> nodes_;
  std::vector<std::string> module_terms_;  ///< By slot, as is the next.
  std::vector<std::string> module_headers_;
  int added_ = 0;
};

}  // namespace fluvia::reservoir
