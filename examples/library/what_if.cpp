// Asks what shutting a well after 100 days would change, in a deck whose rock is twice as permeable.
//   what_if DECK.DATA WELL OUT

#include <fluvia/reservoir.hpp>
#include <iostream>

using namespace fluvia::reservoir;

fluvia::Results run_to_the_end(Simulation& run) {
  while (!run.finished()) run.step();
  return run.finish();
}

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: what_if DECK.DATA WELL OUT\n";
    return 2;
  }
  try {
    Model model(argv[1]);
    for (double& permeability : model.edit_array("PERMX")) permeability *= 2;
    Simulation run(model, {.device = "cpu"});
    run.step(100);
    Simulation trial = run.fork();
    trial.apply(SetStatus{.wells = argv[2], .status = Status::shut});

    const fluvia::Results with = run_to_the_end(run);
    run_to_the_end(trial).save(argv[3]);
    const fluvia::Results without = fluvia::Results::open(argv[3]);
    std::cout << "Water injected with and without the well: " << with.table("summary")["FWIT"].back() << ' '
              << without.table("summary")["FWIT"].back() << '\n';
  } catch (const fluvia::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
