<?xml version="1.0" encoding="UTF-8"?>
<!-- A drug that is absorbed from the gut, and cleared by an enzyme that saturates. In hours, litres and mg. -->
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="drug" timeUnits="hour">
    <listOfUnitDefinitions>
      <unitDefinition id="hour">
        <listOfUnits><unit kind="second" exponent="1" scale="0" multiplier="3600"/></listOfUnits>
      </unitDefinition>
    </listOfUnitDefinitions>
    <listOfCompartments>
      <compartment id="body" spatialDimensions="3" size="40" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="gut" compartment="body" initialAmount="0" hasOnlySubstanceUnits="true"
               boundaryCondition="false" constant="false"/>
      <species id="plasma" compartment="body" initialConcentration="0" hasOnlySubstanceUnits="false"
               boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="ka" value="1.2" constant="true"/>
      <parameter id="Vmax" value="30" constant="true"/>
      <parameter id="Km" value="5" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="absorption" reversible="false">
        <listOfReactants><speciesReference species="gut" stoichiometry="1" constant="true"/></listOfReactants>
        <listOfProducts><speciesReference species="plasma" stoichiometry="1" constant="true"/></listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML"><apply><times/><ci>ka</ci><ci>gut</ci></apply></math>
        </kineticLaw>
      </reaction>
      <reaction id="clearance" reversible="false">
        <listOfReactants><speciesReference species="plasma" stoichiometry="1" constant="true"/></listOfReactants>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><divide/>
              <apply><times/><ci>Vmax</ci><ci>plasma</ci></apply>
              <apply><plus/><ci>Km</ci><ci>plasma</ci></apply>
            </apply>
          </math>
        </kineticLaw>
      </reaction>
    </listOfReactions>
  </model>
</sbml>
