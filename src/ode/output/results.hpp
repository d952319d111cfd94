#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ode/scheme/chunk.hpp"
#include "run/destination.hpp"

namespace fluvia::ode {

/// Takes a batch's chunks in order, into its results.
class ChunkWriter {
 public:
  virtual ~ChunkWriter() = default;

  virtual void write(const Chunk& chunk) = 0;
  /// Hands all to the system, and returns the marks from which the files can be continued.
  virtual std::vector<long long> flush() = 0;
};

std::vector<std::string> result_names(const Outputs& outputs);

/// These continue the files from `marks`, or start new ones if there are none.
std::unique_ptr<ChunkWriter> open_csv_results(const Case& problem, run::Destination& destination,
                                              const std::vector<long long>& marks);
std::unique_ptr<ChunkWriter> open_hdf5_results(const Case& problem, run::Folder& folder,
                                               const std::vector<long long>& marks);

/// Adds ensemble.csv to the `others`. Its mark follows theirs. `sums` is what it carries from chunk to chunk.
std::unique_ptr<ChunkWriter> with_ensemble(std::unique_ptr<ChunkWriter> others, const Case& problem,
                                           run::Destination& destination, const std::vector<long long>& marks,
                                           std::vector<double>& sums);

}  // namespace fluvia::ode
