#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

using testing::fails_with;

const std::string plain = "initial = {x = 2, y = 3}\ntime.end = 1\n";

TEST(Equations, ReadAsPeopleTypeThem) {
  for (const char* text :
       {"dx = x*y\ndy = 1 - x", "# old\rdx = x*y\rdy = 1 - x\r",
        "\xEF\xBB\xBF# a title\r\n\r\ndx\t= x*y;\r\ndy = 1 - x  # café\r\n",
        "dx = x*y\ndy = 1.0D0 - x  # caf\xE9\n", "dx/dt = x*y\ndy / dt = 1 − x\n",
        "x' = delta\ny' = 1 - x\ndelta = x*y", "dx = (x *\n\n  y)\ndy = 1 \\\n  - where(x\n >= 2, x, 0)",
        "dx = x*y\ndy = 1 - dx/y"}) {
    EXPECT_EQ(first_rates(case_of(text, plain)), (std::vector<double>{6, -1})) << text;
  }
}

TEST(Equations, ANumberInTheFileIsADefault) {
  const char* text = "k = 5\ndx = k\ndy = 2*k";
  EXPECT_EQ(first_rates(case_of(text, plain)), (std::vector<double>{5, 10}));
  EXPECT_EQ(first_rates(case_of(text, plain + "parameters = {k = 'j + 1', j = 6}")),
            (std::vector<double>{7, 14}));
}

TEST(Equations, FaultsNameTheirPlace) {
  const auto fault = [](const char* text, const std::string& rest, const std::vector<std::string>& parts) {
    return fails_with([&] { case_of(text, plain + rest); }, parts);
  };
  const char* sound = "dx = y\ndy = x";
  EXPECT_TRUE(
      fault("dx = y\ndy = 2 * sigm", "parameters.sigma = 1", {"model.txt:2:10", "did you mean \"sigma\""}));
  EXPECT_TRUE(fault("dx = y\ndy = (x +\n# why\n  * 2)", "", {"model.txt:4:3"}));
  EXPECT_TRUE(fault("dx = z\ndy = x\ndz = 1", "", {"model.txt:3", "\"z\" has no value in [initial]"}));
  EXPECT_TRUE(fault("dx = 1\ndy = x\ndx = 2", "", {"model.txt:3", "already defined"}));
  EXPECT_TRUE(fault("dx = 1", "", {"case.toml:2", "no rate"}));
  EXPECT_TRUE(fault("dx = a\ndy = 1\na = b\nb = a", "", {"depends on itself"}));
  EXPECT_TRUE(fault("dx = rho\ndy = 1", "parameters.rho = 1\nsweep.rh0 = [1]", {"case.toml:5", "\"rho\""}));
  EXPECT_TRUE(fault(sound, "solver.method = 'rk4'", {"case.toml:4", "solver.step"}));
  EXPECT_TRUE(fault(sound, "solver.method = 'tsit'", {"\"tsit5\""}));
  EXPECT_TRUE(fault(sound, "output = {save = ['q'], every = 0.1}", {"case.toml:4", "unknown name"}));
  EXPECT_TRUE(fault(sound, "output.every = 1e-12", {"samples a run"}));
  EXPECT_TRUE(fault(sound, "summaries = {every = 0.3, window = 0.5, x = 'mean'}", {"whole multiple"}));
  EXPECT_TRUE(fault(sound, "events = [{when = 'x == 0', stop = true}]", {"inequality"}));
  EXPECT_TRUE(fault("dx = u\ndy = 1", "drivers.u = {times = [0, 1], values = [0, 1], periodic = true}",
                    {"starts at 0 and ends at 1"}));
}

TEST(Equations, MayDefineFunctions) {
  const char* text =
      "hill(x, n) = x**n / (K**n + x**n)\ntwice(y) = 2 * hill(y, 1)\nK = 1\ndx = hill(y, 2)\ndy = twice(x)";
  EXPECT_NEAR(first_rates(case_of(text, plain))[0], 0.9, 1e-15);
  EXPECT_NEAR(first_rates(case_of(text, plain))[1], 4.0 / 3, 1e-15);
  EXPECT_NEAR(first_rates(case_of("dx = factorial(y)\ndy = 0", plain))[0], 6, 1e-12);
  EXPECT_TRUE(
      fails_with([] { case_of("f(a) = a\ndx = f(x, y)\ndy = 1", plain); }, {"model.txt:2", "1 argument"}));
  EXPECT_TRUE(fails_with([] { case_of("f(a) = g(a)\ng(a) = f(a)\ndx = f(x)\ndy = 1", plain); }, {"itself"}));
}

TEST(Equations, ConstraintsAndNoisesThatMakeNoSenseAreRefused) {
  const auto fault = [](const char* text, const std::string& rest, const std::vector<std::string>& parts) {
    return fails_with([&] { case_of(text, plain + rest); }, parts);
  };
  EXPECT_TRUE(fault("dx = y\n0 = x - sin(t)", "", {"model.txt:2", "index is above 1"}));
  EXPECT_TRUE(fault("dx = y\ndy = 1\n0 = x - y", "", {"model.txt:3", "guess"}));
  EXPECT_TRUE(fault("dx = y\n0 = x - y", "solver.method = 'tsit5'", {"case.toml:4", "rodas5p"}));
  const std::string noise = "noise.names = ['w']\n";
  EXPECT_TRUE(fault("dx = w\ndy = 1", noise, {"solver.step"}));
  EXPECT_TRUE(fault("dx = w * w\ndy = 1", noise + "solver.step = 0.1", {"case.toml:4", "white noise"}));
  EXPECT_TRUE(fault("dx = y\ndy = 1", "sensitivities.by = ['k']", {"case.toml:4", "no parameter"}));
}

TEST(Equations, WhatIsLeftUnusedIsNoted) {
  const Case problem = case_of("dx = y\ndy = x\ndz = x", plain + "parameters.spare = 1");
  ASSERT_EQ(problem.notes.size(), 2);
  EXPECT_NE(problem.notes[0].find("dz is taken for an observable"), std::string::npos);
  EXPECT_NE(problem.notes[1].find("\"spare\""), std::string::npos);
}

TEST(Sweep, CombinesATableFromASpreadsheetWithAGrid) {
  const TemporaryFolder folder;
  const std::string rest = plain + "[sweep]\ntable = '" + (folder.path() / "runs.csv").string() +
                           "'\nc = {from = 1, to = 100, count = 3, scale = 'log'}";
  const char* text = "dx = alpha + c\ndy = 1";
  for (const char* table :
       {"alpha,x\n0.5,1\n1.5,2\n",
        "\xEF\xBB\xBFMy runs;;\r\n\r\nID;Alpha;X\r\nfirst;0,5;1\r\n;;\r\nsecond;1,5;2\r\n"}) {
    write_file(folder.path() / "runs.csv", table);
    const Sweep sweep = case_of(text, rest).model.sweep;
    EXPECT_EQ(sweep.names(), (std::vector<std::string>{"alpha", "x", "c"}));
    EXPECT_EQ(sweep.runs(), 6);
    EXPECT_EQ(sweep.column(0, 2, 3), (std::vector<double>{0.5, 1.5, 1.5}));
    EXPECT_EQ(sweep.column(1, 4, 1), std::vector<double>{2});
    EXPECT_EQ(sweep.column(2, 4, 1), std::vector<double>{10});
  }
  write_file(folder.path() / "runs.csv", "alpha\n1\n#DIV/0!\n3\n");
  EXPECT_TRUE(fails_with([&] { case_of(text, rest); }, {"runs.csv:3", "not a number"}));
  write_file(folder.path() / "runs.csv", "alpah\n1\n");
  EXPECT_TRUE(fails_with([&] { case_of(text, rest); }, {"runs.csv:1", "\"alpha\""}));
}

TEST(SaveTimes, AreTheDecimalsThatWereMeant) {
  EXPECT_EQ(
      case_of("dx = 1\ndy = 1", plain, {{"time.end", "0.7"}, {"output.every", "0.1"}}).outputs.save_times,
      (std::vector<double>{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7}));
}

class Cellml : public ::testing::Test {
 protected:
  /// A tank in litres and minutes, imported with the valve inside it by a model in millilitres and seconds.
  Cellml() {
    write_file(folder_.path() / "tank.cellml", R"(<model xmlns="http://www.cellml.org/cellml/1.1#">
<units name="minute"><unit units="second" multiplier="60"/></units>
<component name="vessel">
  <variable name="time" units="minute" public_interface="in"/>
  <variable name="heat" units="celsius" public_interface="in"/>
  <variable name="flow" units="dimensionless" private_interface="in"/>
  <variable name="start" units="litre" initial_value="+2.0"/>
  <variable name="V" units="litre" public_interface="out" initial_value="start"/>
  <m:math xmlns:m="http://www.w3.org/1998/Math/MathML"><m:apply><m:eq/>
    <m:apply><m:diff/><m:bvar><m:ci>time</m:ci></m:bvar><m:ci> V </m:ci></m:apply>
    <m:apply><m:times/><m:ci>flow</m:ci><m:ci>heat</m:ci></m:apply></m:apply></m:math>
</component>
<component name="valve"><variable name="flow" units="dimensionless" public_interface="out" initial_value="3"/></component>
<component name="unused"/>
<group><relationship_ref relationship="encapsulation"/>
  <component_ref component="vessel"><component_ref component="valve"/></component_ref></group>
<connection><map_components component_1="vessel" component_2="valve"/>
  <map_variables variable_1="flow" variable_2="flow"/></connection>
</model>)");
  }

  Case read(const std::string& rate, const std::string& units = "ml", const std::string& rest = "") {
    write_file(folder_.path() / "main.cellml", R"(<model xmlns:xlink="http://www.w3.org/1999/xlink">
<import xlink:href="tank.cellml"><component name="tank" component_ref="vessel"/></import>
<units name="ml"><unit units="metre" prefix="centi" exponent="3"/></units>
<component name="main">
  <variable name="time" units="second" public_interface="out"/>
  <variable name="heat" units="kelvin" public_interface="out" initial_value="293.15"/>
  <variable name="V" units=")" + units + R"(" public_interface="in"/>
  <variable name="x" units="dimensionless" initial_value="8"/>
  <math><apply><eq/><apply><diff/><bvar><ci>time</ci></bvar><ci>x</ci></apply>)" +
                                                   rate + R"(</apply></math>
</component>
<connection><map_components component_1="tank" component_2="main"/>
  <map_variables variable_1="time" variable_2="time"/><map_variables variable_1="V" variable_2="V"/>
  <map_variables variable_1="heat" variable_2="heat"/></connection>
</model>)");
    write_file(folder_.path() / "case.toml", "model.cellml = 'main.cellml'\ntime.end = 1\n" + rest);
    return read_case(folder_.path() / "case.toml");
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Cellml, ConvertsUnitsBetweenComponentsAndFiles) {
  const Case problem = read("<ci>V</ci>");
  EXPECT_EQ(problem.model.states[1].name, "tank.V");
  EXPECT_NEAR(first_rates(problem)[0], 2000, 1e-9);
  EXPECT_NEAR(first_rates(problem)[1], 3 * 20 / 60.0, 1e-12);
  EXPECT_EQ(problem.files.size(), 3);
}

TEST_F(Cellml, TakesValuesFromTheCase) {
  const auto rates = first_rates(read("<ci>V</ci>", "ml", "parameters.valve.flow = 6\ninitial.'tank.V' = 1"));
  EXPECT_NEAR(rates[0], 1000, 1e-9);
  EXPECT_NEAR(rates[1], 2, 1e-12);
}

TEST_F(Cellml, ReadsMathml) {
  const std::pair<const char*, double> formulas[] = {
      {"<cn type='e-notation'> 1.5 <sep/> -2 </cn>", 0.015},
      {"<apply><root/><degree><cn>3</cn></degree><ci>x</ci></apply>", 2},
      {"<apply><log/><logbase><cn>2</cn></logbase><ci>x</ci></apply>", 3},
      {"<apply><power/><cn>-2</cn><cn>2</cn></apply>", 4},
      {"<apply><minus/><apply><plus/><ci>x</ci><cn>1</cn><cn>2</cn></apply></apply>", -11},
      {"<apply><xor/><true/><true/><ci>x</ci></apply>", 1},
      {"<apply><diff/><bvar><ci>time</ci></bvar><ci>V</ci></apply>", 1000},
      {"<piecewise><piece><cn>1</cn><apply><lt/><ci>x</ci><pi/></apply></piece>"
       "<otherwise><apply><rem/><ci>x</ci><cn>3</cn></apply></otherwise></piecewise>",
       2}};
  for (const auto& [mathml, value] : formulas)
    EXPECT_NEAR(first_rates(read(mathml))[0], value, 1e-9) << mathml;
}

TEST(Cellml2, ConnectsWithoutADirection) {
  const Case problem = case_in({{"case.toml", "model.cellml = 'cell.cellml'\ntime.end = 1"},
                                {"cell.cellml", R"(<model xmlns="http://www.cellml.org/cellml/2.0#" name="m">
<units name="ms"><unit units="second" prefix="milli"/></units>
<units name="mV"><unit units="volt" prefix="milli"/></units>
<component name="outer">
  <variable name="time" units="ms" interface="private"/>
  <variable name="V" units="volt" interface="private" initial_value="0.08"/>
</component>
<component name="inner">
  <variable name="time" units="ms" interface="public"/>
  <variable name="V" units="mV" interface="public"/>
  <math><apply><eq/><apply><diff/><bvar><ci>time</ci></bvar><ci>V</ci></apply>
    <apply><max/><cn>1</cn><apply><divide/><ci>V</ci><cn>4</cn></apply></apply></apply></math>
</component>
<encapsulation><component_ref component="outer"><component_ref component="inner"/></component_ref></encapsulation>
<connection component_1="outer" component_2="inner">
  <map_variables variable_1="time" variable_2="time"/><map_variables variable_1="V" variable_2="V"/>
</connection>
</model>)"}});
  EXPECT_EQ(problem.model.states[0].name, "inner.V");
  EXPECT_NEAR(first_rates(problem)[0], 20, 1e-12);
  EXPECT_EQ(problem.model.time_unit, "ms");
}

TEST_F(Cellml, FaultsNameTheirLine) {
  EXPECT_TRUE(fails_with([&] { read("<ci>V</ci>", "gram"); }, {"main.cellml:7", "cannot be converted"}));
  EXPECT_TRUE(fails_with([&] { read("<ci>V</ci>", "pint"); }, {"main.cellml:7", "not defined"}));
  EXPECT_TRUE(fails_with([&] { read("<ci>heet</ci>"); }, {"main.cellml:9", "\"heat\""}));
  EXPECT_TRUE(fails_with([&] { read("<apply><int/><ci>x</ci></apply>"); }, {"main.cellml:9", "<int>"}));
  EXPECT_TRUE(fails_with([&] { read("<ci>x"); }, {"main.cellml:9", "XML"}));
  EXPECT_TRUE(fails_with([&] { read("<ci>x</ci>", "ml", "parameters.valve.flo = 1"); },
                         {"case.toml:3", "valve.flow"}));
}

}  // namespace
}  // namespace fluvia::ode
