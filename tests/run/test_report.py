"""Opens reports in headless Chromium. With FLUVIA_SCREENSHOTS set to a folder, it leaves pictures there."""

import numpy as np
import pytest

import fluvia as package

CPU = {"device": "cpu", "threads": 1}
CURVES = """Object.values(Chart.instances).filter(chart => chart.canvas.ariaLabel).map(chart =>
    [chart.canvas.ariaLabel, chart.data.datasets.map(set => [set.label ?? "", set.data])])"""
COLOURS = """() => {
    const map = document.getElementById("map");
    const image = map.getContext("2d").getImageData(0, 0, map.width, map.height);
    return new Set(new Uint32Array(image.data.buffer)).size;
}"""


def curves_of(page):
    return {title: dict(curves) for title, curves in page.evaluate(CURVES)}


@pytest.mark.parametrize(
    ("solver", "name", "sections"),
    [
        ("reservoir", "oil-field", ["Map", "3D", "Time line", "Field", "Wells", "In place", "Convergence"]),
        ("flood", "valley", ["Map", "Gauges", "Balance"]),
        ("ode", "neuron", ["Summaries", "Series"]),
        ("cfd", "bump", ["Map", "forces.csv", "Balance"]),
        ("mhd", "field-loop", ["Map", "History", "Balance"]),
    ],
)
def test_each_solver_shows_its_curves_and_a_map_in_time(open_report, tmp_path, solver, name, sections):
    page = open_report(getattr(package, solver).run(*package.example(name, tmp_path), **CPU))
    assert set(page.locator("h2").all_inner_texts()) >= {*sections, "Run"}
    assert "Time by phase" in curves_of(page)
    if "Map" not in sections:
        return
    assert page.evaluate(COLOURS) > 100
    last = page.locator("#map").screenshot(), page.inner_text("#now")
    page.locator("#time").fill("1")
    assert last[0] != page.locator("#map").screenshot() and last[1] != page.inner_text("#now")
    for choice in "field", "view":
        for index in range(1, page.locator(f"#{choice} option").count()):
            page.select_option(f"#{choice}", index=index)


@pytest.mark.parametrize(("command", "section"), [("gradient", "Field"), ("optimize", "Objective")])
def test_a_study_shows_its_curves(open_report, tmp_path, command, section):
    result = getattr(package.reservoir, command)(*package.example("waterflood", tmp_path), steps=3, **CPU)
    assert section in open_report(result).locator("h2").all_inner_texts()


def test_curves_and_maps_show_the_results(open_report):
    bed = np.add.outer(
        np.arange(20), np.arange(40) / 100
    )  # It rises to the south and, a little, to the east.
    result = package.flood.solve(
        bed, cell_size=1, manning=0.03, initial={"level": 30}, end=1, gauges={"g": (0.5, 0.5)}, **CPU
    )
    page = open_report(result)
    assert curves_of(page)["depth (m)"]["g"][-1] == {"x": 1, "y": pytest.approx(11)}
    x, y = page.evaluate(
        "(({x, y}) => [x.getPixelForValue(30.5), y.getPixelForValue(15.5)])(Chart.getChart('map').scales)"
    )
    page.locator("#map").hover(position={"x": x, "y": y})
    assert page.inner_text("#reading").endswith("depth (m) = 25.7")


def test_names_stay_text(open_report, tmp_path):
    name = "</script><img src=x onerror=alert(1)>'\"&amp;{0}"
    case = package.example("valley", tmp_path)[0].rename(tmp_path / "<b>&lt;.toml")
    (tmp_path / "gauges.csv").write_text('id,x,y\n"{}",500110,5200220\n'.format(name.replace('"', '""')))
    result = package.flood.run(case, steps=2, **CPU)
    page = open_report(result)
    assert list(curves_of(page)["depth (m)"]) == [name] == list(result.peaks["id"])
    assert page.inner_text("h1") == case.name
    assert page.locator("img, b").count() == 0


def test_a_million_cells_of_noise_stay_under_ten_megabytes(open_report):
    bed = np.random.default_rng(0).integers(0, 1000, (1000, 1000)) / 1000
    output = {"every": 0.01, "formats": ["geotiff"]}
    result = package.flood.solve(
        bed, cell_size=10, manning=0.03, initial={"depth": 1}, end=0.1, output=output, **CPU
    )
    assert 1e6 < result.report.stat().st_size < 10e6
    assert open_report(result).evaluate(COLOURS) > 100


def test_it_can_be_left_out_and_written_later(open_report, fluvia, examples):
    result = package.ode.run(examples / "ode/neuron.toml", settings={"report": False}, **CPU)
    assert not result.report.exists()
    assert fluvia("report", result.folder).stdout.strip() == str(result.report)
    assert "spike_count" in curves_of(open_report(result))
    assert "run.json" in fluvia("report", examples, status=2).stderr


def test_a_failed_run_shows_its_error(open_report, tmp_path):
    with pytest.raises(package.Error) as raised:
        package.ode.solve("dx = x * x", initial={"x": 1}, end=2, out=tmp_path, **CPU)
    assert open_report(package.Result(tmp_path)).inner_text(".error") == str(raised.value)
