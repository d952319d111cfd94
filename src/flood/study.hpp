#pragma once

#include <functional>

#include "flood/input/read_case.hpp"
#include "flood/input/sections.hpp"
#include "flood/scheme/solver.hpp"
#include "run/session.hpp"

namespace fluvia::flood {

/// Many runs of one case in one session. A study's file names the case under the key `case`.
class Study {
 public:
  /// Whether the keys are a study's.
  static bool is_described_by(const CaseKeys& keys);

  Study(run::Session& session, const CaseKeys& keys);

  run::Session& session() const { return session_; }
  const TomlValue& root() const { return root_; }

  /// The case with some keys changed. Before `start`, it counts among the study's input.
  Case read(const KeyValue::Section& changes = {});
  void add_input(const std::vector<std::filesystem::path>& files);
  /// Call once the state is entered. It resumes a study that was stopped; false if there is nothing to run.
  bool start(const std::vector<std::string>& results);

  /// Runs a case to its end, and calls `visit` at each of the rising `times` and then at the end. False if
  /// the study was stopped; its checkpoint then holds the runs before this one.
  bool run(const Case& model, const std::string& label, double fraction_before, double fraction_after,
           const std::vector<double>& times, const std::function<void(const Solver&)>& visit);

 private:
  run::Session& session_;
  TomlValue root_;
  CaseKeys case_;
  Overrides overrides_;
  run::Job job_;
  device::Precision precision_ = device::Precision::double_;
  bool started_ = false;
};

/// A value of a file, as a program would give it.
KeyValue key_value(const TomlValue& value);

/// Maps the probability of flooding, from a set of storms and breaches.
void map_probability(Study& study);

/// Fits the roughness of each class to gauges and flood marks.
void calibrate(Study& study);

}  // namespace fluvia::flood
