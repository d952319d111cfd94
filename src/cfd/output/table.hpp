#pragma once

#include "cfd/output/plugin.hpp"

namespace fluvia::cfd {

/// A CSV file that gains rows every so many steps.
class Table : public Plugin {
 public:
  Table(const Scene& scene, const TableRequest& request, std::vector<std::string> columns);

  void open(bool resumed) override;
  void observe() override;
  void flush() override;
  void conclude() override;

  /// Publishes the values too.
  void write_row(double time, const std::vector<double>& values);

 protected:
  /// What is due at `time`. A table that is not observed takes its rows from outside.
  virtual void write(double) {}

  const Scene& scene_;
  const Case& model_;
  Solver& solver_;
  comm::Communicator ranks_;
  std::optional<run::TableWriter> csv_;  ///< On the root.

 private:
  const TableRequest& request_;
  std::vector<std::string> columns_;
  long long bytes_ = 0;
};

}  // namespace fluvia::cfd
