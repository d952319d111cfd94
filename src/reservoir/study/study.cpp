#include "base/files.hpp"
#include "fluvia/adjoint.hpp"
#include "reservoir/study/experiment.hpp"
#include "reservoir/study/search_space.hpp"

namespace fluvia::reservoir {

struct Study::Parts {
  Parts(const Model& model, const Plan& plan, const RunOptions& options)
      : on_progress(options.on_progress),
        ensemble(plan.ensemble.value_or(EnsemblePlan{.members = 0})),
        settings(options.settings),
        experiment(model, plan, options.allow, settings,
                   plan.taylor_step > 0 ? Accuracy::exact : Accuracy::smooth) {
    settings.require_all_taken();
    for (const std::string& note : experiment.notes()) {
      if (options.on_message) options.on_message("note: " + note);
    }
    device = device::open_device(options.device, options.threads, experiment.demand());
  }

  double evaluate(Experiment& run, std::span<const double> values, std::span<double> gradient) const {
    run::PhaseTimes phases;
    const auto progress = [&](double share) {
      if (on_progress) on_progress(share, "evaluating");
    };
    return run.evaluate({.device = *device, .phases = phases, .progress = progress}, values, gradient);
  }

  const Mismatch& mismatch() const {
    if (experiment.mismatch() == nullptr)
      throw InputError("this needs a study file whose objective is a mismatch");
    return *experiment.mismatch();
  }

  decltype(RunOptions::on_progress) on_progress;
  EnsemblePlan ensemble;
  run::Settings settings;
  Experiment experiment;
  std::unique_ptr<device::Device> device;
};

Study::Study(const Model& model, const std::vector<Parameters>& parameters, Objective objective,
             const RunOptions& options, const std::vector<Property>& properties)
    : parts_(std::make_unique<Parts>(
          model,
          Plan{parameters, [&](const Case&, auto&, auto&) { return Goal{std::move(objective)}; }, properties},
          options)) {}

Study::Study(const Model& model, const std::filesystem::path& study, const RunOptions& options)
    : parts_(std::make_unique<Parts>(model, read_plan(study), options)) {}

Study::Study(Study&&) noexcept = default;
Study& Study::operator=(Study&&) noexcept = default;
Study::~Study() = default;

const std::vector<std::string>& Study::labels() const { return parts_->experiment.space().labels(); }
const std::vector<double>& Study::start() const { return parts_->experiment.space().start(); }
const std::vector<double>& Study::lower() const { return parts_->experiment.space().lower(); }
const std::vector<double>& Study::upper() const { return parts_->experiment.space().upper(); }
const Response& Study::response() const { return parts_->experiment.response(); }

double Study::evaluate(std::span<const double> values, std::span<double> gradient) {
  return parts_->evaluate(parts_->experiment, values, gradient);
}

std::vector<bool> Study::logarithmic() const {
  std::vector<bool> all;
  for (const ParameterSpace::Member& member : parts_->experiment.space().members())
    all.resize(member.end, member.family->is_logarithmic());
  return all;
}

int Study::members() const { return parts_->ensemble.members; }

std::vector<double> Study::draw(int member) const {
  if (!parts_->ensemble.realisations.empty())
    throw InputError(parts_->ensemble.where, "members that come from files cannot be drawn");
  const SearchSpace coordinates(parts_->experiment.space());
  return coordinates.values_at(coordinates.draw(parts_->ensemble.seed, member));
}

std::pair<std::vector<double>, std::vector<double>> Study::observations() const {
  return {parts_->mismatch().observed(), parts_->mismatch().errors()};
}

std::vector<double> Study::predict(std::span<const double> values) {
  const Mismatch& mismatch = parts_->mismatch();
  Experiment plain = parts_->experiment;
  plain.match(mismatch.observed());
  plain.run_plainly();
  parts_->evaluate(plain, values, {});
  return mismatch.predict(plain.response());
}

void Study::write_includes(std::span<const double> values, const std::filesystem::path& folder) const {
  const auto includes = parts_->experiment.space().includes(values);
  std::error_code ignored;
  for (const auto& include : includes) {
    for (const std::filesystem::path& input : parts_->experiment.files()) {
      if (std::filesystem::equivalent(input, folder / include.first, ignored))
        throw InputError({input.string()},
                         "an include file would replace this input of the study; choose another folder");
    }
  }
  std::filesystem::create_directories(folder);
  for (const auto& [name, text] : includes) write_file(folder / name, text);
}

}  // namespace fluvia::reservoir
