#pragma once

#include <memory>

#include "reservoir/output/output.hpp"
#include "run/destination.hpp"

namespace fluvia::reservoir {

/// Keeps the results of a run in memory, from where they can be saved as the files of a `Writer`.
class Keeper final : public Output {
 public:
  /// It goes on with what the destination's recording holds. That keeps the case.
  Keeper(std::shared_ptr<const Case> model, const Summary& summary, run::Destination& destination,
         const OutputOptions& options);

  void write(const Readings& results) override;
  void write_last(const Readings& results) override;

 private:
  /// Unless the table has that time already.
  void add_row(const Readings& results);
  void add_frame(const Readings& results);

  std::shared_ptr<const Case> model_;
  const Summary& summary_;
  run::Recording& recording_;
  OutputOptions options_;
  run::TableWriter rows_;
};

}  // namespace fluvia::reservoir
