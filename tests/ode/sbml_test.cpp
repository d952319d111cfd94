#include <fmt/core.h>

#include <cmath>

#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

using testing::fails_with;

std::string math(const std::string& content) { return "<math>" + content + "</math>"; }

/// Two molecules of A become one of B, at 3 [A] in amount, in a cell of size 2. `more` is on line 14.
Case reacting(const std::string& more, const std::string& keys = "", const std::string& root = "level='3'") {
  const std::string model = fmt::format(R"(<sbml {}><model timeUnits="minute">
<listOfUnitDefinitions><unitDefinition id="minute"><listOfUnits><unit kind="second" multiplier="60"/>
  </listOfUnits></unitDefinition></listOfUnitDefinitions>
<listOfCompartments><compartment id="cell" size="2"/></listOfCompartments>
<listOfSpecies><species id="A" compartment="cell" initialAmount="8"/>
  <species id="B" compartment="cell" initialConcentration="5" hasOnlySubstanceUnits="true"/></listOfSpecies>
<listOfParameters><parameter id="k" value="100"/><parameter id="p" value="1" constant="false"/></listOfParameters>
<listOfReactions><reaction id="R">
  <listOfReactants><speciesReference species="A" stoichiometry="2"/></listOfReactants>
  <listOfProducts><speciesReference species="B"/></listOfProducts>
  <kineticLaw><math><apply><times/><ci>k</ci><ci>A</ci></apply></math>
  <listOfLocalParameters><localParameter id="k" value="3"/></listOfLocalParameters></kineticLaw>
</reaction></listOfReactions>
{}
</model></sbml>)",
                                        root, more);
  return case_in({{"model.xml", model},
                  {"hours.csv", "time (h),B\n1,2\n"},
                  {"case.toml", "model.sbml = 'model.xml'\ntime.end = 100\n" + keys}});
}

std::string rule(const char* kind, const char* variable, const std::string& content) {
  return fmt::format("<listOfRules><{0} variable='{1}'>{2}</{0}></listOfRules>", kind, variable,
                     math(content));
}

TEST(Sbml, ASpeciesIsAConcentrationUnlessItHasOnlySubstanceUnits) {
  const Case problem = reacting("");
  EXPECT_EQ(problem.model.states[0].initial.value(), 4);
  EXPECT_EQ(problem.model.states[1].initial.value(), 10);
  EXPECT_EQ(first_rates(problem), (std::vector<double>{-12, 12}));
  EXPECT_EQ(problem.model.time_unit, "min");
}

TEST(Sbml, TakesValuesFromTheCase) {
  EXPECT_EQ(first_rates(reacting("", "parameters = {'R.k' = 1, cell = 4}")), (std::vector<double>{-1, 2}));
  EXPECT_EQ(first_rates(reacting("", "initial.A = 1")), (std::vector<double>{-3, 3}));
}

TEST(Sbml, AnAmountStaysWhenItsCompartmentGrows) {
  const Case problem = reacting(rule("rateRule", "cell", "<cn>7</cn>"));
  EXPECT_EQ(problem.model.states[1].name, "A.amount");
  EXPECT_EQ(first_rates(problem), (std::vector<double>{7, -24, 12}));
}

TEST(Sbml, AnInitialAssignmentMayCallAFunctionOfOtherInitialValues) {
  const Case problem = reacting(
      "<listOfFunctionDefinitions><functionDefinition id='f'>" +
      math("<lambda><bvar><ci>k</ci></bvar><apply><plus/><ci>k</ci><cn>1</cn></apply></lambda>") +
      "</functionDefinition></listOfFunctionDefinitions><listOfInitialAssignments><initialAssignment "
      "symbol='B'>" +
      math("<apply><ci>f</ci><ci>R</ci></apply>") + "</initialAssignment></listOfInitialAssignments>");
  EXPECT_EQ(problem.model.states[1].initial.value(), 13);
}

TEST(Sbml, AnAlgebraicRuleIsAConstraint) {
  const Case problem = reacting(rule("algebraicRule", "", "<apply><minus/><ci>p</ci><ci>B</ci></apply>"));
  EXPECT_EQ(problem.model.states[2].kind, State::Kind::algebraic);
  EXPECT_EQ(first_rates(problem)[2], -9);
}

TEST(Sbml, ATableInAnotherUnitOfTimeNeedsTheCasesWord) {
  const std::string fit = "fit = {data = 'hours.csv', parameters = {'R.k' = 1}}\n";
  EXPECT_TRUE(fails_with([&] { reacting("", fit); }, {"hours.csv:1", "the model's in min", "time.unit"}));
  EXPECT_NEAR(reacting("", fit + "time.unit = 'min'").inference.data.at(0).times[0], 60, 1e-12);
}

TEST(Sbml, WhatWouldChangeTheAnswerIsRefusedAtItsLine) {
  const std::string delay =
      "<apply><csymbol definitionURL='http://www.sbml.org/sbml/symbols/delay'/><ci>A</ci><cn>1</cn></apply>";
  EXPECT_TRUE(fails_with([&] { reacting(rule("rateRule", "p", delay)); }, {"model.xml:14", "delay"}));
  EXPECT_TRUE(
      fails_with([] { reacting(rule("rateRule", "p", "<ci>cel</ci>")); }, {"model.xml:14", "\"cell\""}));
  EXPECT_TRUE(
      fails_with([] { reacting(rule("rateRule", "A", "<cn>1</cn>")); }, {"model.xml:14", "reaction"}));
  EXPECT_TRUE(fails_with([] { reacting("", "", "level='1'"); }, {"model.xml:1", "level 2 or 3"}));
  EXPECT_TRUE(fails_with([] { reacting("", "", "level='3' comp:required='true'"); }, {"\"comp\""}));
}

std::string event(const char* attributes, const std::string& trigger, const char* variable,
                  const std::string& value, const std::string& more = "") {
  return fmt::format(
      "<event {}><trigger initialValue='true'>{}</trigger>{}<listOfEventAssignments><eventAssignment "
      "variable='{}'>{}</eventAssignment></listOfEventAssignments></event>",
      attributes, math(trigger), more, variable, math(value));
}

class SbmlEvents : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(SbmlEvents);

// [A] is 4 exp(-3 t), and passes 2 at ln(2) / 3.
TEST_P(SbmlEvents, WaitForTheirDelayAndKeepTheValuesOfTheirTrigger) {
  const std::string halved = "<apply><lt/><ci>A</ci><cn>2</cn></apply>";
  const std::string events =
      event("id='late'", halved, "p", "<ci>A</ci>", "<delay>" + math("<cn>1</cn>") + "</delay>") +
      event("id='never'", "<apply><gt/><ci>B</ci><cn>1</cn></apply>", "p", "<cn>9</cn>");
  const double due = 1 + std::log(2) / 3;
  const Solved solved(
      device(), reacting("<listOfEvents>" + events + "</listOfEvents>",
                         fmt::format("solver.method = 'tsit5'\noutput = {{save = ['p'], times = [{}, {}]}}",
                                     due - 1e-4, due + 1e-4)));
  EXPECT_EQ(solved.series[0], 1);
  EXPECT_NEAR(solved.series[1], 2, 1e-9);
}

}  // namespace
}  // namespace fluvia::ode
