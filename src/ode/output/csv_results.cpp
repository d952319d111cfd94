#include <cmath>
#include <optional>

#include "ode/output/columns.hpp"
#include "ode/output/results.hpp"

namespace fluvia::ode {
namespace {

using run::TableWriter;
using Names = std::vector<std::string>;

Names operator+(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The kernel marks what does not exist as infinite.
void write_optional(TableWriter& file, double value) {
  std::isinf(value) ? file.text("") : file.number(value);
}

class CsvResults final : public ChunkWriter {
 public:
  CsvResults(const Case& problem, run::Destination& destination, const std::vector<long long>& marks)
      : sweep_(problem.model.sweep),
        outputs_(problem.outputs),
        entries_(final_entries(problem.model)),
        summary_columns_(outputs_.summaries.columns()) {
    const auto open = [&](int file, const char* name, const Names& columns) {
      files_[file] = destination.growing_table(name, columns, marks.empty() ? 0 : marks.at(file));
    };
    Names final_names = Names{"run", "status"} + swept_columns(problem.model);
    for (const FinalEntry& entry : entries_) final_names.push_back(entry.name);
    if (outputs_.finals) open(finals, "final.csv", final_names);
    Names saved_names = {"run", "t"};
    for (const Quantity& quantity : outputs_.saved) saved_names.push_back(quantity.name);
    if (outputs_.writes_series()) open(series, "series.csv", saved_names);
    if (summary_columns_.empty()) return;
    const Names window = outputs_.summaries.windowed ? Names{"from", "to"} : Names{};
    open(summaries, "summaries.csv", Names{"run"} + problem.model.sweep.names() + window + summary_columns_);
  }

  void write(const Chunk& chunk) override {
    swept_.clear();
    for (int name = 0; name < sweep_.width(); ++name)
      swept_.push_back(sweep_.column(name, chunk.first_run, chunk.runs));
    for (int run = 0; run < chunk.runs; ++run) {
      if (auto& file = files_[finals]) write_finals(*file, chunk, run);
      if (auto& file = files_[series]) write_series(*file, chunk, run);
      if (auto& file = files_[summaries]) write_summaries(*file, chunk, run);
    }
  }

  std::vector<long long> flush() override {
    std::vector<long long> marks;
    for (auto& file : files_) marks.push_back(file ? file->flush() : 0);
    return marks;
  }

 private:
  enum : int { finals, series, summaries, file_count };

  void write_finals(TableWriter& file, const Chunk& chunk, int run) const {
    file.integer(chunk.first_run + run).text(status_name(chunk.status(run)));
    for (const auto& column : swept_) file.number(column[run]);
    for (const FinalEntry& entry : entries_) {
      const double value = chunk.final(run, entry.column);
      switch (entry.kind) {
        case FinalEntry::Kind::number: file.number(value); break;
        case FinalEntry::Kind::count: file.integer(static_cast<long long>(value)); break;
        case FinalEntry::Kind::optional: write_optional(file, value); break;
      }
    }
    file.end_row();
  }

  void write_series(TableWriter& file, const Chunk& chunk, int run) const {
    const std::size_t width = outputs_.saved.size();
    const auto samples = static_cast<int>(chunk.final(run, FinalColumn::samples));
    for (int sample = 0; sample < samples; ++sample) {
      file.integer(chunk.first_run + run).number(outputs_.save_times[sample]);
      for (const double value : chunk.series_of(run).subspan(sample * width, width)) file.number(value);
      file.end_row();
    }
  }

  /// Without windows every run has a row, empty if it failed.
  void write_summaries(TableWriter& file, const Chunk& chunk, int run) const {
    const Summaries& wanted = outputs_.summaries;
    const std::size_t width = summary_columns_.size();
    const auto windows = static_cast<int>(chunk.final(run, FinalColumn::windows));
    for (int window = 0; window < (wanted.windowed ? windows : 1); ++window) {
      file.integer(chunk.first_run + run);
      for (const auto& column : swept_) file.number(column[run]);
      if (wanted.windowed) file.number(window_edge(wanted, window)).number(window_edge(wanted, window + 1));
      for (std::size_t k = 0; k < width; ++k) {
        write_optional(file, window < windows ? chunk.summaries_of(run)[window * width + k] : HUGE_VAL);
      }
      file.end_row();
    }
  }

  const Sweep& sweep_;
  const Outputs& outputs_;
  std::vector<std::vector<double>> swept_;  ///< Of the chunk in hand: [name][run].
  std::vector<FinalEntry> entries_;
  Names summary_columns_;
  std::array<std::optional<TableWriter>, file_count> files_;
};

}  // namespace

std::vector<std::string> result_names(const Outputs& outputs) {
  Names names;
  if (!outputs.ensemble.empty()) names.emplace_back("ensemble.csv");
  if (outputs.hdf5) return names + Names{"results.h5"};
  if (outputs.finals) names.emplace_back("final.csv");
  if (outputs.writes_series()) names.emplace_back("series.csv");
  if (!outputs.summaries.columns().empty()) names.emplace_back("summaries.csv");
  return names;
}

std::unique_ptr<ChunkWriter> open_csv_results(const Case& problem, run::Destination& destination,
                                              const std::vector<long long>& marks) {
  return std::make_unique<CsvResults>(problem, destination, marks);
}

}  // namespace fluvia::ode
