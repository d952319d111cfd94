#include "cfd/output/table.hpp"

#include "cfd/output/triggers.hpp"

namespace fluvia::cfd {

Table::Table(const Scene& scene, const TableRequest& request, std::vector<std::string> columns)
    : scene_(scene),
      model_(scene.model),
      solver_(scene.solver),
      ranks_(scene.share.ranks),
      request_(request),
      columns_(std::move(columns)) {
  const std::size_t place = scene.state.entries().size();
  scene.state.add_later(request.name + "_bytes", bytes_, 0LL);
  scene.state.mark_as_renamed("bytes_" + std::to_string(place));
}

void Table::open(bool) {
  if (!ranks_.root()) return;
  csv_.reset();
  run::Folder* const folder = scene_.destination.folder;
  if (folder != nullptr && bytes_ > 0) {
    // Release 0.1 wrote wherever the case said.
    const std::filesystem::path earlier = folder->path() / request_.given_file;
    const std::filesystem::path file = folder->file(request_.file);
    if (!std::filesystem::exists(file) && std::filesystem::exists(earlier))
      std::filesystem::copy_file(earlier, file);
  } else if (bytes_ > 0) {
    // In memory the mark is one more than the rows.
    const auto rows = static_cast<std::size_t>(bytes_ - 1);
    for (DataColumn& column : scene_.destination.recording.tables.at(request_.file).columns) {
      column.numbers.resize(std::min(rows, column.numbers.size()));
      column.texts.resize(std::min(rows, column.texts.size()));
    }
  }
  csv_ = scene_.destination.growing_table(request_.file, columns_, bytes_, request_.header);
  flush();
}

void Table::observe() {
  if (scene_.stepper.steps() % request_.every != 0 || !scene_.triggers->lets_act(request_.gating)) return;
  write(scene_.stepper.time());
  flush();
}

void Table::flush() {
  if (csv_) bytes_ = csv_->flush();
}

void Table::conclude() {
  if (scene_.stepper.steps() % request_.every == 0 || !scene_.triggers->lets_act(request_.gating)) return;
  write(scene_.stepper.time());
  if (csv_) csv_->flush();
}

void Table::write_row(double time, const std::vector<double>& values) {
  for (std::size_t k = 0; k < values.size() && !request_.publisher.empty(); ++k)
    scene_.triggers->publish(request_.published_name(columns_[k + 1]), values[k]);
  if (!csv_) return;
  csv_->number(time);
  for (const double value : values) csv_->number(value);
  csv_->end_row();
}

}  // namespace fluvia::cfd
