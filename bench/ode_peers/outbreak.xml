<?xml version="1.0" encoding="UTF-8"?>
<!-- The model of examples/ode/outbreak.txt, for libRoadRunner. -->
<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4">
  <model id="outbreak">
    <listOfCompartments><compartment id="town" size="1"/></listOfCompartments>
    <listOfSpecies>
      <species id="S" compartment="town" initialAmount="9980" hasOnlySubstanceUnits="true"/>
      <species id="E" compartment="town" initialAmount="20" hasOnlySubstanceUnits="true"/>
      <species id="I" compartment="town" initialAmount="0" hasOnlySubstanceUnits="true"/>
      <species id="R" compartment="town" initialAmount="0" hasOnlySubstanceUnits="true"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="contact" value="0.6"/>
      <parameter id="recovery" value="0.2"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="infection" reversible="false">
        <listOfReactants><speciesReference species="S"/></listOfReactants>
        <listOfProducts><speciesReference species="E"/></listOfProducts>
        <listOfModifiers><modifierSpeciesReference species="I"/></listOfModifiers>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>contact</ci><ci>S</ci><ci>I</ci><cn>0.0001</cn></apply>
          </math>
        </kineticLaw>
      </reaction>
      <reaction id="onset" reversible="false">
        <listOfReactants><speciesReference species="E"/></listOfReactants>
        <listOfProducts><speciesReference species="I"/></listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><divide/><ci>E</ci><cn>3</cn></apply>
          </math>
        </kineticLaw>
      </reaction>
      <reaction id="healing" reversible="false">
        <listOfReactants><speciesReference species="I"/></listOfReactants>
        <listOfProducts><speciesReference species="R"/></listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>recovery</ci><ci>I</ci></apply>
          </math>
        </kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
