"""The charts of reservoirs, of comparisons and of runs that go on, in headless Chromium."""

import shutil
import time

import numpy as np
import pandas as pd
import pytest

import fluvia as package

CPU = {"device": "cpu", "threads": 1}
CHART = """title => {
    const chart = Object.values(Chart.instances).find(chart => chart.canvas.ariaLabel?.startsWith(title));
    return {
        ticks: chart.scales.x.ticks.map(tick => [tick.label, tick.value]),
        rows: chart.scales.y.ticks.map(tick => tick.label),
        sets: chart.data.datasets.map(set => ({
            name: set.edge ?? set.label, colour: set.borderColor, line: set.showLine,
            x: set.data.map(point => point.x), y: set.data.map(point => point.y)})),
    };
}"""
# From 2030 on, P2 is shut from day 200 to day 300, and I1 halves its rate on day 300.
SCHEDULE = """TSTEP
2*100 /
WELOPEN
P2 SHUT /
/
TSTEP
100 /
WELOPEN
P2 OPEN /
/
WELTARG
I1 WRAT 40 /
/
TSTEP
700 /
"""


def chart_of(page, title):
    chart = page.evaluate(CHART, title)
    return chart | {"curves": {curve["name"]: curve for curve in chart["sets"]}}


@pytest.fixture
def waterflood(examples, tmp_path):
    """Writes the example with another end of its schedule, and other words replaced."""

    def write(name="a", schedule=SCHEDULE, **words):
        text = (examples / "reservoir/WATERFLOOD.DATA").read_text().replace("TSTEP\n20*182.625 /\n", schedule)
        for old, new in words.items():
            text = text.replace(old, new)
        (tmp_path / f"{name}.DATA").write_text(text)
        return tmp_path / f"{name}.DATA"

    return write


def test_rates_are_steps_over_dates_with_gaps_while_a_well_is_shut(open_report, waterflood):
    result = package.reservoir.run(waterflood(), **CPU)
    page = open_report(result)
    injection = chart_of(page, "WWIR")
    assert injection["curves"]["I1"]["x"] == pytest.approx([0, 100, 100, 200, 200, 300, 300, 1000])
    assert injection["curves"]["I1"]["y"] == pytest.approx([80] * 6 + [40] * 2)
    assert ["2031-01", 365] in injection["ticks"]
    assert np.isnan(chart_of(page, "WOPR")["curves"]["P2"]["y"]).nonzero()[0].tolist() == [4, 5]
    assert np.isnan(chart_of(page, "WBHP")["curves"]["P2"]["y"]).tolist() == [False, False, True, False]
    assert chart_of(page, "FWIT")["sets"][0]["x"] == [100, 200, 300, 1000]

    line = chart_of(page, "Time line")
    bars = line["curves"]["produces"]
    assert np.array(bars["x"])[np.equal(bars["y"], line["rows"].index("P2"))].tolist() == [0, 200, 300, 1000]

    steps = result.table("time_steps")
    assert steps["days"].sum() == pytest.approx(1000)
    assert steps["newton_iterations"].sum() == result.record["counts"]["newton_iterations"]
    assert chart_of(page, "Newton")["sets"][0]["y"][::2] == steps["newton_iterations"].tolist()

    drawn = result.plot("WWIR").axes[0].lines[0]
    assert drawn.get_xdata() == pytest.approx(injection["curves"]["I1"]["x"])


def test_closures_and_actions_are_on_the_time_line(open_report, waterflood):
    rules = "ACTIONX\nLATE 1 /\nFWIT > 50000 /\n/\nWELTARG\nI2 WRAT 70 /\n/\nENDACTIO\n"
    limit = "TSTEP\n100 /\nWECON\nP2 1e5 /\n/\nTSTEP\n1 99 /\n"
    line = chart_of(
        open_report(package.reservoir.run(waterflood(schedule=rules + limit), **CPU)), "Time line"
    )
    marks = line["curves"]["closure, test or action"]
    days = {line["rows"][row]: day for day, row in zip(marks["x"], marks["y"], strict=True)}
    assert days.keys() == {"P2", "action LATE"}
    assert 100 <= days["P2"] <= 101
    # Four wells have injected that much at 80 a day each.
    assert 50000 // 320 <= days["action LATE"] <= 200


def test_wells_lie_on_the_map_and_their_names_stay_text(open_report, waterflood):
    name = "P<b>&lt;"
    result = package.reservoir.run(waterflood(P2=f"'{name}'"), **CPU)
    page = open_report(result)
    colour_at = """([x, y]) => {
        const {ctx, scales} = Chart.getChart("map");
        return [...ctx.getImageData(scales.x.getPixelForValue(x), scales.y.getPixelForValue(y), 1, 1).data];
    }"""
    # Cells are 25 m wide. The producer is in (15, 10), and an injector in (20, 1).
    assert page.evaluate(colour_at, [362.5, 237.5]) == [0xC9, 0x21, 0x1E, 255]
    assert page.evaluate(colour_at, [487.5, 12.5]) == [0x0B, 0x57, 0xD0, 255]
    assert name in chart_of(page, "Time line")["rows"]
    page.locator("#solid-card").scroll_into_view_if_needed()
    page.wait_for_selector("#solid-card[aria-busy=false]")
    assert name in page.locator(".well").all_inner_texts()
    assert page.locator("b").count() == 0
    assert {text.get_text(): text.xy for text in result.plot_field("SWAT").texts}[name] == (362.5, 237.5)


def test_observations_stand_beside_a_match(open_report, tmp_path):
    result = package.reservoir.gradient(*package.example("match", tmp_path), **CPU)
    observed = pd.read_csv(tmp_path / "observed.csv")
    curves = chart_of(open_report(result), "WOPR")["curves"]
    for well in "P1", "P2":
        marks = curves[f"{well}, observed"]
        assert marks["x"] == pytest.approx(observed["TIME"].tolist())
        assert marks["y"] == observed[f"WOPR:{well}"].tolist()
        assert curves[well]["line"] and not marks["line"] and marks["colour"] == curves[well]["colour"]


def test_an_ensemble_is_a_band_for_each_branch(open_report, tmp_path):
    deck, study = package.example("twin", tmp_path)
    study.write_text(study.read_text().replace("members = 50", "members = 5\nmatch = false"))
    result = package.reservoir.ensemble(deck, study, **CPU)
    page = open_report(result)
    curves = chart_of(page, "FOPT")["curves"]
    for branch, rows in result.table("percentiles").groupby("branch"):
        for name, column in (branch, "P50"), (f"{branch}, P10", "P10"), (f"{branch}, P90", "P90"):
            assert curves[name]["y"] == pytest.approx(rows[f"FOPT:{column}"].tolist())
    observed = chart_of(page, "WBHP: bottom-hole pressure of I1")["curves"]["observed"]
    assert observed["y"] == pd.read_csv(tmp_path / "twin.csv")["WBHP:I1"].tolist()
    assert len(result.plot("FOPT").axes[0].collections) == 2


def test_runs_are_compared_by_their_dates(open_report, fluvia, waterflood, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    package.reservoir.run(waterflood(), out="one/<b>", **CPU)
    later = waterflood("b", **{"JAN 2030": "JAN 2031", "RATE 80": "RATE 60"})
    package.reservoir.run(later, out="two/<b>", settings={"output.fields": "none"}, **CPU)
    assert fluvia("report", "one/<b>", "two/<b>/").stdout == "comparison.html\n"
    page = open_report(tmp_path / "comparison.html")
    curves = chart_of(page, "FWIR")["curves"]
    assert [(curve["x"][0], round(curve["y"][0])) for curve in curves.values()] == [(0, 320), (365, 240)]
    assert list(curves) == ["one/<b>", "two/<b>"] and page.locator("b").count() == 0
    assert page.locator("tr", has_text="output.fields").locator("td").last.inner_text() == "none"

    fluvia("report", "two/<b>", "one/<b>")
    before = later.read_text()
    assert "not a report" in fluvia("report", "one/<b>", "two/<b>", "--out", later, status=2).stderr
    assert later.read_text() == before
    assert "named twice" in fluvia("report", "one/<b>", "./one/<b>", status=2).stderr
    assert "run.json" in fluvia("report", "one/<b>", "two", status=2).stderr
    assert "1 to 10 runs" in fluvia("report", *["one/<b>"] * 11, status=2).stderr


def test_the_page_of_a_running_case_follows_it(open_report, waterflood, tmp_path):
    run = package.reservoir.Simulation(waterflood(), out=tmp_path / "out", **CPU)
    run.step()
    time.sleep(5)  # The least time between two pages.
    run.step(0.001)
    page = open_report(tmp_path / "out/report.html")
    assert page.inner_text(".status") == "running" and "10% is done" in page.inner_text("#progress")
    assert page.locator("h2").first.inner_text() == "Convergence"
    assert chart_of(page, "Newton")["sets"][0]["x"][-1] == pytest.approx(100.001)
    while not run.finished:
        run.step()
    result = run.finish()
    page.wait_for_selector(".status.finished")
    assert page.locator("#map").count() == 1 and "share_done" not in result.record["figures"]


def test_results_of_the_last_release_give_a_report(open_report, fluvia, examples, tmp_path):
    folders = []
    for stopped in sorted(examples.parent.glob("tests/stored/*/stopped")):
        folders.append(shutil.copytree(stopped, tmp_path / stopped.parent.name))
        fluvia("report", folders[-1])
    page = open_report(tmp_path / "reservoir_black_oil/report.html")
    summary = pd.read_csv(tmp_path / "reservoir_black_oil/summary.csv")
    assert chart_of(page, "FOPR")["sets"][0]["y"][::2] == pytest.approx(summary["FOPR"].tolist())
    fluvia("report", *folders[::2], "--out", tmp_path / "all.html")
    assert open_report(tmp_path / "all.html").locator("canvas").count() > 10
