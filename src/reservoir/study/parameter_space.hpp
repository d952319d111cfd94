#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "reservoir/study/family.hpp"

namespace fluvia::reservoir {

/// A deck with the parameters at some values.
struct Variant {
  Case model;
  std::vector<Coefficient> coefficients;
};

/// The derivatives of the simulator's inputs by the parameters.
struct InputSlopes {
  struct Entry {
    int index;
    int parameter;
    double slope;
  };
  std::map<InputPlane, std::vector<Entry>> planes;

  std::set<InputPlane> inputs() const;
  void pull_back(const Inputs& bars, std::span<double> gradient) const;
};

/// The parameters of a study. A value reaches the simulator by way of the deck and its reader, so it acts
/// just as in a deck that a user edits: a permeability on faces and well indices, an end point on the
/// equilibrium.
class ParameterSpace {
 public:
  ParameterSpace(deck::Deck parsed, const std::vector<Parameters>& given, ReadOptions options);

  /// The deck as it is.
  const LoadedDeck& original() const { return original_; }
  const std::vector<std::string>& labels() const { return labels_; }
  const std::vector<double>& start() const { return start_; }
  const std::vector<double>& lower() const { return lower_; }
  const std::vector<double>& upper() const { return upper_; }

  /// One `[[parameter]]`, whose values are those from `first` to `end`.
  struct Member {
    Parameters given;
    std::unique_ptr<Family> family;
    int first;
    int end;
  };
  const std::vector<Member>& members() const { return members_; }

  const ReadOptions& options() const { return options_; }
  Draft draft(std::span<const double> values) const { return draft_of(knob_values(values)); }
  Variant variant(std::span<const double> values) const { return read(draft(values)); }
  /// From central differences of the reader, a colour at a time. `own_commands` are those of a run with these
  /// values. With `hold_priors`, parameters that have a prior are passed over.
  InputSlopes slopes(std::span<const double> values, std::span<const OwnCommands> own_commands = {},
                     bool hold_priors = false) const;
  std::map<std::string, std::string> includes(std::span<const double> values) const {
    return draft(values).includes();
  }

 private:
  using KnobValues = std::vector<std::vector<double>>;

  void add(const Parameters& given);
  KnobValues knob_values(std::span<const double> values) const;
  Draft draft_of(const KnobValues& values) const;
  Variant read(Draft draft) const;
  bool add_slopes(const KnobValues& values, std::size_t member, int colour,
                  std::span<const OwnCommands> own_commands, InputSlopes& slopes) const;

  ReadOptions options_;
  Draft base_;
  LoadedDeck original_;
  std::vector<Member> members_;
  std::vector<std::string> labels_;
  std::vector<double> start_;
  std::vector<double> lower_;
  std::vector<double> upper_;
};

}  // namespace fluvia::reservoir
