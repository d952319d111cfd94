#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ode/inference/findings.hpp"
#include "ode/inference/numerics.hpp"
#include "ode/output/columns.hpp"

// A sample is two points A and B, and for each unknown the point A with that coordinate from B. The
// first-order index is that of Saltelli et al. (2010), and the total one that of Jansen (1999).

namespace fluvia::ode {
namespace {

class Moments {
 public:
  void add(double value) {
    const double deviation = value - mean_;
    mean_ += deviation / ++count_;
    squares_ += deviation * (value - mean_);
  }

  double count() const { return count_; }
  double mean() const { return count_ > 0 ? mean_ : NAN; }
  double variance() const { return squares_ / (count_ - 1); }
  double error_of_mean() const { return std::sqrt(variance() / count_); }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// One number that each integration gives.
struct SobolOutput {
  std::string name;
  double time;
  Moments values;
  double centre = NAN;  ///< Near the mean. Taking it off lessens the scatter of the first-order estimate.
  std::vector<Moments> first;
  std::vector<Moments> total;

  /// `results` are those of one sample's points.
  void add(const std::vector<double>& results) {
    if (!std::ranges::all_of(results, [](double value) { return std::isfinite(value); })) return;
    if (std::isnan(centre)) centre = results[0];
    values.add(results[0]);
    values.add(results[1]);
    for (std::size_t k = 0; k < first.size(); ++k) {
      const double change = results[2 + k] - results[0];
      first[k].add((results[1] - centre) * change);
      total[k].add(change * change / 2);
    }
  }
};

std::vector<SobolOutput> sobol_outputs(const Case& problem) {
  std::vector<SobolOutput> outputs;
  for (const double time : problem.outputs.save_times) {
    for (const Quantity& quantity : problem.outputs.saved) outputs.push_back({quantity.name, time});
  }
  const Summaries& summaries = problem.outputs.summaries;
  for (int window = 0; window < summaries.windows(); ++window) {
    for (const std::string& name : summaries.columns())
      outputs.push_back({name, window_edge(summaries, window + 1)});
  }
  for (SobolOutput& output : outputs)
    output.first = output.total = std::vector<Moments>(problem.inference.unknowns.size());
  return outputs;
}

/// Puts a run's series and summaries into `out`, with NaN for what it has not reached.
void copy_outputs(const Case& problem, const Chunk& chunk, int run, std::span<double> out) {
  std::ranges::fill(out, NAN);
  const auto count = [&](int column) { return static_cast<std::size_t>(chunk.final(run, column)); };
  std::ranges::copy(chunk.series_of(run).first(count(FinalColumn::samples) * problem.outputs.saved.size()),
                    out.begin());
  const auto windows = static_cast<std::size_t>(std::max(problem.outputs.summaries.windows(), 1));
  std::ranges::copy(
      chunk.summaries_of(run).first(count(FinalColumn::windows) * chunk.widths.summaries / windows),
      out.subspan(chunk.widths.series).begin());
}

void add_sample_points(const std::vector<Unknown>& unknowns, const HaltonPoints& halton, long long sample,
                       std::vector<Point>& points) {
  Point a;
  Point b;
  for (int k = 0; k < std::ssize(unknowns); ++k) {
    a.push_back(unknowns[k].at_share(halton(sample, 2 * k)));
    b.push_back(unknowns[k].at_share(halton(sample, 2 * k + 1)));
  }
  points.insert(points.end(), {a, b});
  for (std::size_t k = 0; k < unknowns.size(); ++k) points.emplace_back(a)[k] = b[k];
}

/// Integrates the points of all samples, a block at a time, and sums what they give each output.
std::vector<SobolOutput> sample_outputs(Runner& runner, const HaltonPoints& halton) {
  const Case& problem = runner.problem();
  const Inference& inference = problem.inference;
  const std::vector<Unknown>& unknowns = inference.unknowns;
  std::vector<SobolOutput> outputs = sobol_outputs(problem);
  const std::size_t width = outputs.size();
  const std::size_t group = unknowns.size() + 2;
  const long long block =
      std::clamp<long long>(10'000'000 / static_cast<long long>(group * (width + group)), 1, 1 << 14);
  std::vector<double> results(group);
  for (long long first = 0; first < inference.samples; first += block) {
    std::vector<Point> points;
    for (long long sample = first; sample < std::min(first + block, inference.samples); ++sample)
      add_sample_points(unknowns, halton, sample, points);
    const std::vector<double> all =
        runner.evaluate(points, width, std::bind_front(copy_outputs, std::cref(problem)));
    for (std::size_t o = 0; o < width; ++o) {
      Moments block_values;
      for (std::size_t p = 0; first == 0 && p < points.size(); ++p) {
        if (std::isfinite(all[p * width + o])) block_values.add(all[p * width + o]);
      }
      if (first == 0) outputs[o].centre = block_values.mean();
      for (std::size_t p = 0; p < points.size(); ++p) {
        results[p % group] = all[p * width + o];
        if (p % group == group - 1) outputs[o].add(results);
      }
    }
    runner.show_progress(static_cast<double>(first) / static_cast<double>(inference.samples),
                         fmt::format("{} of {} samples", first, inference.samples));
  }
  return outputs;
}

}  // namespace

TableColumns sobol_tables(const Case& problem) {
  std::vector<std::string> columns = {"output",      "t",           "parameter", "first", "total",
                                      "first_error", "total_error", "mean",      "std",   "samples"};
  std::ranges::copy(own_swept_columns(problem), std::back_inserter(columns));
  return {{"sobol.csv", columns}};
}

Findings sobol(Runner& runner) {
  const Case& problem = runner.problem();
  const Inference& inference = problem.inference;
  const std::vector<Unknown>& unknowns = inference.unknowns;
  const HaltonPoints halton(2 * static_cast<int>(unknowns.size()), inference.seed);
  const std::vector<SobolOutput> outputs = sample_outputs(runner, halton);

  Findings findings;
  double fewest = HUGE_VAL;
  double most = 0;
  for (const SobolOutput& output : outputs) {
    const double variance = output.values.variance();
    const double samples = output.first[0].count();
    fewest = std::min(fewest, samples);
    most = std::max(most, samples);
    for (std::size_t k = 0; k < unknowns.size(); ++k) {
      findings.new_row("sobol.csv")
          .add(output.name, output.time, unknowns[k].name)
          .add(output.first[k].mean() / variance, output.total[k].mean() / variance)
          .add(output.first[k].error_of_mean() / variance, output.total[k].error_of_mean() / variance)
          .add(output.values.mean(), samples > 0 ? std::sqrt(variance) : NAN, samples)
          .add_all(runner.swept_values());
    }
  }
  if (most == 0) {
    std::vector<Point> points;
    add_sample_points(unknowns, halton, 0, points);
    const std::string cause = runner.explain_failure(points[0]);
    findings.failure = "no sample gives an output" + (cause.empty() ? "" : ". The first fails with " + cause);
  } else if (fewest < static_cast<double>(inference.samples)) {
    findings.notes.push_back(fmt::format(
        "only {} of {} samples give every output; the indices leave the others out, and may be biased",
        fewest, inference.samples));
  }
  return findings;
}

}  // namespace fluvia::ode
