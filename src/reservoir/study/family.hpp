#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "fluvia/adjoint.hpp"
#include "reservoir/adjoint/inputs.hpp"
#include "reservoir/deck/read_case.hpp"
#include "reservoir/study/draft.hpp"

namespace fluvia::reservoir {

/// A number in the deck that follows a parameter.
struct Knob {
  int parameter;
  double weight;  ///< Its value for a parameter of 1.
  int colour;     ///< Knobs of one colour change no input together.
};

/// The parameters of one `[[parameter]]`, and the numbers of the deck that they set.
class Family {
 public:
  virtual ~Family() = default;

  /// Writes a value for each knob into the deck.
  virtual void edit(Draft& draft, std::span<const double> values) const = 0;
  /// The knob of that colour on which the inputs at a site depend, or -1.
  virtual int knob_at(const Site& site, int colour) const = 0;
  /// For each parameter its cell, if each has one.
  virtual std::vector<int> cells() const { return {}; }
  /// Whether its values are searched, and drawn, by their logarithms.
  virtual bool is_logarithmic() const { return true; }

  const std::vector<Knob>& knobs() const { return knobs_; }
  const std::vector<std::string>& labels() const { return labels_; }
  const std::vector<double>& start() const { return start_; }

 protected:
  /// Adds a knob that has this value in the deck, and returns its number. A new label adds a parameter, which
  /// starts at that value or, as a multiplier, at 1.
  int add_knob(const std::string& label, bool is_multiplier, double value, int colour = 0);

 private:
  std::vector<Knob> knobs_;
  std::vector<std::string> labels_;
  std::vector<double> start_;
  std::unordered_map<std::string, int> parameters_;
};

/// The section in which a study sets an array.
Section section_of_array(const Parameters& given, const std::string& name);

/// The position of `given.by` among the choices, of which the first is the default.
int grouping_of(const Parameters& given, const std::vector<std::string>& choices);

/// The names that fit any of the patterns, each of which must fit one.
std::vector<int> select_names(const Parameters& given, const std::vector<std::string>& names,
                              const char* kind);

/// `loaded` is the deck as it is, with the arrays kept that `given` names.
std::unique_ptr<Family> array_family(const Parameters& given, const Draft& draft, const LoadedDeck& loaded);
std::unique_ptr<Family> fault_family(const Parameters& given, const Draft& draft);
std::unique_ptr<Family> well_index_family(const Parameters& given, const Case& model);
std::unique_ptr<Family> control_family(const Parameters& given, const Case& model);
std::unique_ptr<Family> aquifer_family(const Parameters& given, const Draft& draft);
std::unique_ptr<Family> contact_family(const Parameters& given, const Case& model);
std::unique_ptr<Family> coefficient_family(const Parameters& given);

/// "I_J_K", from 1.
std::string position_label(const Case& model, int cell);

}  // namespace fluvia::reservoir
