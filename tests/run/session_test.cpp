#include "run/session.hpp"

#include <csignal>
#include <thread>

#include "base/files.hpp"
#include "base/interruption.hpp"
#include "fluvia/error.hpp"
#include "formats/csv_writer.hpp"
#include "run/checkpoint.hpp"
#include "support/support.hpp"

namespace fluvia::run {
namespace {

using testing::fails_with;

/// A solver that doubles a number ten times.
class Doubling : public ::testing::Test {
 protected:
  Doubling() {
    write_file(input, "1");
    options.out = folder.path() / "out";
    options.device = "cpu";
  }

  RunOutcome run(const std::function<void(long long)>& after_step = [](long long) {}) {
    return Session::execute("doubling", input, options, [&](Session& session) {
      if (!session.start({.files = {input}})) return;
      device::Buffer<double> value(session.device(), std::vector{1.0});
      long long bytes = 0;
      session.state().add("value", value);
      session.state().add("bytes", bytes);
      session.resume();
      formats::CsvWriter csv(session.folder().table("values.csv"), {"a \"value\""}, bytes);
      while (session.steps() < 10) {
        value.upload(std::vector{2 * value.get(0)});
        csv.number(value.get(0)).end_row();
        bytes = csv.flush();
        session.count_steps(1);
        after_step(session.steps());
        if (session.should_stop(session.steps())) return session.stop();
        if (session.checkpoint_due()) session.checkpoint();
      }
    });
  }

  void expect_resume_to_finish() {
    options.resume = true;
    options.steps.reset();
    run();
    EXPECT_EQ(read_file(options.out / "values.csv"),
              "\"a \"\"value\"\"\"\n2\n4\n8\n16\n32\n64\n128\n256\n512\n1024\n");
    EXPECT_TRUE(record_has("\"status\": \"finished\""));
  }

  bool record_has(const std::string& text) {
    return read_file(options.out / "run.json").find(text) != std::string::npos;
  }

  TemporaryFolder folder;
  std::filesystem::path input = folder.path() / "input.txt";
  RunOptions options;
};

TEST_F(Doubling, StopsAfterTheGivenStepsAndResumes) {
  options.steps = 3;
  run();
  EXPECT_TRUE(record_has("\"status\": \"stopped\"") && record_has("\"steps\": 3"));
  expect_resume_to_finish();
}

TEST_F(Doubling, StopsOnASignalAndResumes) {
  EXPECT_EQ(run([](long long step) { step == 4 && raise(SIGTERM); }).signal, SIGTERM);
  expect_resume_to_finish();
}

TEST_F(Doubling, GivesUpAStepThatOutlastsASignal) {
  options.settings["checkpoint.seconds"] = "0";
  const auto endless_fifth = [](long long step) {
    if (step != 5) return;
    raise(SIGHUP);
    while (true) check_interruption();
  };
  EXPECT_EQ(run(endless_fifth).signal, SIGTERM);
  EXPECT_TRUE(record_has("\"status\": \"stopped\""));
  expect_resume_to_finish();
}

TEST_F(Doubling, EndsTheProcessIfItIsStuckAfterASignal) {
  options.settings["checkpoint.seconds"] = "0";
  const auto stuck_in_fifth = [](long long step) {
    if (step != 5) return;
    raise(SIGTERM);
    std::this_thread::sleep_for(std::chrono::minutes(1));
  };
  EXPECT_EXIT(run(stuck_in_fifth), ::testing::ExitedWithCode(143), "");
  EXPECT_TRUE(record_has("\"status\": \"stopped\""));
  expect_resume_to_finish();
}

TEST_F(Doubling, RecordsAFailureAndDropsRowsAfterTheCheckpoint) {
  options.settings["checkpoint.seconds"] = "0";
  EXPECT_THROW(run([](long long step) { step == 6 ? throw Error("not a number") : 0; }), Error);
  EXPECT_TRUE(record_has("\"status\": \"failed\"") && record_has("not a number"));
  expect_resume_to_finish();
}

TEST_F(Doubling, RefusesToResumeAChangedInputOrADamagedCheckpoint) {
  options.steps = 3;
  run();
  options.resume = true;
  write_file(input, "2");
  EXPECT_TRUE(fails_with([&] { run(); }, {"checkpoint.h5", "changed"}));
  EXPECT_TRUE(record_has("\"status\": \"stopped\""));
  write_file(input, "1");
  std::filesystem::resize_file(options.out / "checkpoint.h5", 500);
  EXPECT_TRUE(fails_with([&] { run(); }, {"checkpoint.h5", "damaged"}));
}

TEST_F(Doubling, ResumingAFinishedRunChangesNothing) {
  run();
  expect_resume_to_finish();
  write_file(input, "2");
  EXPECT_TRUE(fails_with([&] { run(); }, {"changed"}));
}

TEST_F(Doubling, OverwritesResultsOnlyWithForce) {
  run();
  EXPECT_TRUE(fails_with([&] { run(); }, {"--force"}));
  options.force = true;
  EXPECT_NO_THROW(run());
}

TEST_F(Doubling, ChecksWithoutWritingAndRejectsBadSettings) {
  options.check = true;
  run();
  EXPECT_FALSE(std::filesystem::exists(options.out));
  options.settings = {{"checkpoint.second", "1"}};
  EXPECT_TRUE(fails_with([&] { run(); }, {"did you mean \"checkpoint.seconds\""}));
  options.settings = {{"checkpoint.seconds", "1,5"}};
  EXPECT_TRUE(fails_with([&] { run(); }, {"1,5", "a number"}));
}

TEST_F(Doubling, KeepsTheResultsOfAnotherCaseThatHasNoCheckpoint) {
  EXPECT_THROW(run([](long long step) { step == 6 ? throw Error("not a number") : 0; }), Error);
  const std::string rows = read_file(options.out / "values.csv");
  options.resume = true;
  write_file(input, "2");
  EXPECT_TRUE(fails_with([&] { run(); }, {"input.txt differs", "--force"}));
  EXPECT_EQ(read_file(options.out / "values.csv"), rows);
  write_file(input, "1");
  expect_resume_to_finish();
}

TEST(CheckpointTimer, GuardsLongStepsWithOneHundredthOfTheTime) {
  const auto checkpoints_in_an_hour = [](double step, bool guards) {
    CheckpointTimer timer(600, guards);
    timer.start(0, 1e9);
    int count = 0;
    for (double now = step; now < 3650; now += step) {
      if (!timer.due_after_step(now)) continue;
      timer.count_checkpoint(now, now + 1);
      now += 1;
      ++count;
    }
    return count;
  };
  EXPECT_EQ(checkpoints_in_an_hour(0.25, true), 6);
  EXPECT_EQ(checkpoints_in_an_hour(2, false), 6);
  EXPECT_EQ(checkpoints_in_an_hour(2, true), 36);
}

TEST(Checkpoint, MovesBetweenOrderingsOfTheCells) {
  const TemporaryFolder folder;
  const auto device = device::open_device("cpu");
  device::Buffer<int> planes(*device, {30, 10, 20, 3, 1, 2});
  const std::vector order = {2, 0, 1};
  StateSet writer;
  writer.add("planes", planes, order);
  write_checkpoint(folder.path() / "c.h5", writer, 7);
  const std::vector other_order = {1, 0, 2};
  StateSet reader;
  reader.add("planes", planes, other_order);
  read_checkpoint(folder.path() / "c.h5", reader, 7);
  EXPECT_EQ(planes.download(), (std::vector{20, 10, 30, 2, 1, 3}));
}

}  // namespace
}  // namespace fluvia::run
