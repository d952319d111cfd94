#include <algorithm>
#include <cmath>

#include "ode/input/read_outputs.hpp"
#include "ode/output/columns.hpp"
#include "ode/output/results.hpp"

namespace fluvia::ode {
namespace {

/// Takes the paths one by one, in order, so that its sums do not depend on the chunks.
class EnsembleResults final : public ChunkWriter {
 public:
  EnsembleResults(std::unique_ptr<ChunkWriter> others, const Case& problem, run::Destination& destination,
                  long long mark, std::vector<double>& sums)
      : others_(std::move(others)),
        problem_(problem),
        sums_(sums),
        file_(destination.growing_table("ensemble.csv", columns(), mark)) {}

  void write(const Chunk& chunk) override {
    others_->write(chunk);
    const long long paths = problem_.model.noise.paths;
    const std::size_t saved = problem_.outputs.saved.size();
    for (int run = 0; run < chunk.runs; ++run) {
      const long long index = chunk.first_run + run;
      if (index % paths == 0) sums_.assign(chunk.widths.series * sums_of_each, 0);
      const auto samples = static_cast<std::size_t>(chunk.final(run, FinalColumn::samples));
      for (std::size_t k = 0; k < samples * saved; ++k)
        add(&sums_[k * sums_of_each], chunk.series_of(run)[k]);
      if (index % paths == paths - 1) write_rows(index);
    }
  }

  std::vector<long long> flush() override {
    std::vector<long long> marks = others_->flush();
    marks.push_back(file_.flush());
    return marks;
  }

 private:
  enum : int { count, mean, squares, lowest, highest, sums_of_each };

  std::vector<std::string> columns() const {
    std::vector<std::string> names = {"run", "t", "paths"};
    for (const Quantity& quantity : problem_.outputs.saved) {
      for (const Statistic statistic : problem_.outputs.ensemble)
        names.push_back(quantity.name + "_" + statistic_name(statistic));
    }
    const std::vector<std::string> swept = swept_columns(problem_.model);
    names.insert(names.end(), swept.begin(), swept.end() - 1);
    return names;
  }

  /// Welford's update.
  static void add(double* sums, double value) {
    const double deviation = value - sums[mean];
    sums[count] += 1;
    sums[mean] += deviation / sums[count];
    sums[squares] += deviation * (value - sums[mean]);
    sums[lowest] = sums[count] > 1 ? std::min(sums[lowest], value) : value;
    sums[highest] = sums[count] > 1 ? std::max(sums[highest], value) : value;
  }

  static double value_of(const double* sums, Statistic statistic) {
    switch (statistic) {
      case Statistic::std: return std::sqrt(sums[squares] / sums[count]);
      case Statistic::min: return sums[lowest];
      case Statistic::max: return sums[highest];
      default: return sums[mean];
    }
  }

  void write_rows(long long last_path) {
    const Outputs& outputs = problem_.outputs;
    const Sweep& sweep = problem_.model.sweep;
    const double* sums = sums_.data();
    for (const double time : outputs.save_times) {
      if (sums[count] == 0) break;
      file_.integer(last_path / problem_.model.noise.paths)
          .number(time)
          .integer(static_cast<long long>(sums[count]));
      for (std::size_t k = 0; k < outputs.saved.size(); ++k, sums += sums_of_each) {
        for (const Statistic statistic : outputs.ensemble) file_.number(value_of(sums, statistic));
      }
      for (int name = 0; name + 1 < sweep.width(); ++name) file_.number(sweep.column(name, last_path, 1)[0]);
      file_.end_row();
    }
  }

  std::unique_ptr<ChunkWriter> others_;
  const Case& problem_;
  std::vector<double>& sums_;  ///< [time][saved][sum]
  run::TableWriter file_;
};

}  // namespace

std::unique_ptr<ChunkWriter> with_ensemble(std::unique_ptr<ChunkWriter> others, const Case& problem,
                                           run::Destination& destination, const std::vector<long long>& marks,
                                           std::vector<double>& sums) {
  return std::make_unique<EnsembleResults>(std::move(others), problem, destination,
                                           marks.empty() ? 0 : marks.back(), sums);
}

}  // namespace fluvia::ode
