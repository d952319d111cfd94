"""The report's 3D view, in headless Chromium."""

import io

import numpy as np
import pytest
from matplotlib.image import imread

import fluvia as package

CPU = {"device": "cpu", "threads": 1}
DECK = """RUNSPEC
DIMENS
{nx} {ny} {nz} /
METRIC
OIL
WATER
GRID
DXV
{nx}*25 /
DYV
{ny}*25 /
DZV
{nz}*2 /
DEPTHZ
{depths} /
PORO
{porosities} /
EQUALS
PERMX 150 /
PERMY 150 /
PERMZ 15 /
/
PROPS
SWOF
0.2 0 1 0
1 1 0 0 /
PVTW
200 1.01 4.4e-5 0.5 0 /
PVCDO
200 1.1 1.2e-4 3 0 /
DENSITY
860 1020 1 /
ROCK
200 5e-5 /
SOLUTION
EQUIL
1800 200 2500 /
SCHEDULE
WELSPECS
I SITE 1 1 1* WATER /
P SITE {nx} {ny} 1* OIL /
/
COMPDAT
'*' 2* 1 {nz} OPEN 2* 0.2 /
/
WCONINJE
I WATER OPEN RATE 80 1* 450 /
/
WCONPROD
P OPEN BHP 5* 180 /
/
TSTEP
3*100 /
"""


def run_dome(folder, porosities, **options):
    """A reservoir under a dome, with these porosities by k, j and i."""
    nz, ny, nx = porosities.shape
    depths = 1800 + nx * np.add.outer(np.linspace(-1, 1, ny + 1) ** 2, np.linspace(-1, 1, nx + 1) ** 2)
    texts = {
        name: "\n".join(map("{:.2f}".format, values.flat))
        for name, values in {"depths": depths, "porosities": porosities}.items()
    }
    (folder / "DOME.DATA").write_text(DECK.format(nx=nx, ny=ny, nz=nz, **texts))
    return package.reservoir.run(folder / "DOME.DATA", **CPU, **options)


@pytest.fixture(scope="module")
def dome(tmp_path_factory):
    """8 by 6 by 4 cells. A block of 3 by 2 by 2 within them is more porous than the rest."""
    porosities = np.full((4, 6, 8), 0.1)
    porosities[1:3, 2:4, 2:5] = 0.3
    return run_dome(tmp_path_factory.mktemp("dome"), porosities, settings={"output.fields": "all"})


class View:
    def __init__(self, page):
        self.page = page
        page.locator("#solid-card").scroll_into_view_if_needed()
        self.set()

    def set(self, **controls):
        """Returns how many cells are then shown, and how many faces are drawn for them."""
        for name, value in controls.items():
            control = self.page.locator("#solid-" + name.replace("_", "-"))
            if isinstance(value, str):
                control.select_option(value)
            else:
                control.fill(str(value))
        self.page.locator("#solid-card[aria-busy=false]").wait_for()
        cells = self.page.locator("#solid-count").inner_text().split()[0]
        return int(cells), int(self.page.locator("#solid").get_attribute("data-faces"))

    def picture(self):
        """The middle of the canvas, without the scale."""
        return imread(io.BytesIO(self.page.locator("#solid").screenshot()))[:, 200:-200, :3]


def faces_of_box(a, b, c):
    return 2 * (a * b + b * c + c * a)


def test_ranges_slices_and_a_threshold_choose_the_cells(open_report, dome):
    view = View(open_report(dome))
    assert view.set() == (8 * 6 * 4, faces_of_box(8, 6, 4))
    assert view.page.locator(".well").all_inner_texts() == ["I", "P"]
    assert view.set(I_from=2, I_to=6, K_to=3) == (5 * 6 * 3, faces_of_box(5, 6, 3))
    assert view.set(mode="Slices")[0] == 8 * 6 * 4 - 7 * 5 * 3
    assert view.set(mode="Block", field="PORO", threshold_from=50) == (3 * 2 * 2, faces_of_box(3, 2, 2))
    # What is left has the colour of the top of the scale, yellow, and none has that of its bottom.
    red, green, blue = view.picture().transpose(2, 0, 1)
    assert ((red > 0.6) & (green > 0.6) & (blue < 0.2)).sum() > 1000
    assert ((green < 0.05) & (blue > red) & (blue < 0.4)).sum() == 0


def test_the_slider_follows_a_front_and_the_mouse_turns_the_model(open_report, dome):
    view = View(open_report(dome))
    view.set(field="SWAT", threshold_from=30)
    for frame, date in (1, "1983-04-11"), (3, "1983-10-28"):
        water, limit = dome.field("SWAT", frame), 0.2 + 0.3 * (dome.field("SWAT").max() - 0.2)
        assert 0 < (water > limit + 0.002).sum() <= view.set(time=frame)[0] <= (water > limit - 0.002).sum()
        assert view.page.inner_text("#solid-now").startswith(date)
    before = view.picture()
    canvas = view.page.locator("#solid")
    canvas.drag_to(canvas, source_position={"x": 400, "y": 200}, target_position={"x": 500, "y": 230})
    assert (view.picture() != before).mean() > 0.01


def test_an_unstructured_grid_is_cut_along_x_y_and_z(open_report, tmp_path):
    """A cube of 100 m, and beside it another that is cut into two prisms."""
    points = "\n".join(f"{x} {y} {z}" for z in (1800, 1900) for y in (0, 100) for x in (0, 100, 200))
    cells = "8 1 2 5 4 7 8 11 10\n6 2 3 6 8 9 12\n6 2 6 5 8 12 11"
    grid = f"GRID\nMESHPTS\n{points} /\nMESHCELL\n{cells} /\nPORO\n0.1 0.2 0.3 /\n"
    rest = DECK[DECK.index("EQUALS") : DECK.index("WELSPECS")]
    (tmp_path / "MESH.DATA").write_text(
        f"RUNSPEC\nDIMENS\n3 1 1 /\nOIL\nWATER\nTWOPOINT\n{grid}{rest}TSTEP\n1 /\n"
    )
    view = View(open_report(package.reservoir.run(tmp_path / "MESH.DATA", **CPU)))
    assert view.set(field="PORO")[0] == 3
    assert view.set(x_to=40) == (1, 6)
    assert view.set(x_to=100, x_from=60)[0] == 2


def test_a_notebook_shows_the_same_view(open_report, dome, tmp_path):
    (tmp_path / "notebook.html").write_text(dome.show_3d()._repr_html_())
    frame = open_report(tmp_path / "notebook.html").frame_locator("iframe")
    assert View(frame).set(K_to=1) == (8 * 6, faces_of_box(8, 6, 1))
    assert frame.locator("#map").count() == 0
    (tmp_path / "notebook.html").write_text(dome.show()._repr_html_())
    assert (
        open_report(tmp_path / "notebook.html").frame_locator("iframe").locator("h1").inner_text()
        == "DOME.DATA"
    )


@pytest.mark.slow
def test_a_million_cells_are_all_there(open_report, tmp_path):
    porosities = np.random.default_rng(0).integers(10, 31, (25, 200, 200)) / 100
    result = run_dome(tmp_path, porosities, steps=1, settings={"output.eclipse": False})
    assert result.report.stat().st_size < 25e6
    view = View(open_report(result))
    assert view.set() == (10**6, faces_of_box(200, 200, 25))
    assert view.set(field="PORO", threshold_from=98)[0] == (porosities == 0.3).sum()
