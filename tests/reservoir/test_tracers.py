"""Tracers in a well that joins two sealed layers, of which the upper one has the higher pressure."""

import pytest
from field_decks import deck, keyword, steps, well

STATE = "PRESSURE\n260 200 /\nSWAT\n2*1 /\nTBLKFA\n1 0 /"


def two_layers(control):
    schedule = well("W", 1, layers="1 2", index=0.01, fluid="WATER") + control + steps("2*0.1")
    text = deck(
        schedule,
        (1, 1, 2),
        grid="MULTZ\n2*0 /",
        solution=STATE,
        summary="FTITA\nFTPTA\nFTITB\nFTPTB\nCWFR\nW /\n/",
    )
    return text.replace("REGIONS", keyword("TRACER", "A WAT", "B WAT") + "REGIONS")


def test_an_injector_adds_only_the_tracer_that_its_surface_stream_holds(simulate):
    summary = simulate(
        two_layers(keyword("WCONINJE", "W WATER OPEN RATE 0.01") + keyword("WTRACER", "W B 3"))
    )
    assert summary["CWFR:W:1_1_1"][-1] > 0.01
    assert summary["FTITB"][-1] == pytest.approx(3 * 0.01 * 0.2, rel=1e-4)
    assert summary["FTPTA"][-1] == 0


def test_a_producer_lifts_only_the_tracer_of_the_water_that_it_lifts(simulate):
    summary = simulate(two_layers(keyword("WCONPROD", "W OPEN WRAT 1* 0.01")))
    assert summary["CWFR:W:1_1_2"][-1] < -0.01
    assert summary["FTPTA"][-1] == pytest.approx(0.01 * 0.2, rel=1e-4)
