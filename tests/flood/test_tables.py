"""Series and gauges as users save them."""

import numpy as np
import pytest

POND = '[terrain]\ndem = "dem.asc"\nmanning = 0.03\n[time]\nend = 100\n'
INFLOW = POND + '[boundary]\nwest = { discharge = "table.csv" }'
RAIN = POND + '[rain]\nmm_per_hour = "table.csv"'
RADAR = POND + '[rain]\nrasters = "table.csv"'
CUBIC_FOOT = 0.3048**3


@pytest.fixture
def pond(folder):
    """It covers 400 m2."""
    for name, value in ("dem.asc", 0), ("wet.asc", 36):
        folder.ascii(name, np.full((2, 2), value), "xllcorner 0\nyllcorner 0\ncellsize 10")
    return folder


@pytest.mark.parametrize(
    ("case", "table", "volume"),
    [
        pytest.param(INFLOW, b"0.0e0 2.0e0\n1.0e2 2.0e0\n", 200, id="blanks"),
        pytest.param(INFLOW, b"time,Q\n2024-05-01 00:00:00,0\n2024-05-01 00:01:40,4\n", 200, id="dates"),
        pytest.param(INFLOW, b",seconds,Q\n0,0,0\n1,100,4\n", 200, id="index"),
        pytest.param(INFLOW, "t\tQ\r\n0\t0\r\n100\t4\r\n".encode("utf-16"), 200, id="utf-16"),
        pytest.param(INFLOW, b"time (s),Q (cfs)\n0,10\n100,10\n", 1000 * CUBIC_FOOT, id="cfs"),
        pytest.param(INFLOW, b"seconds,Q (l/s)\n0,2\n100,2\n", 0.2, id="litres"),
        pytest.param(INFLOW, b"time (d),Q\n0,0\n1,864\n", 50, id="days"),
        pytest.param(RAIN, b"day,mm_per_day\n0,864\n1,864\n", 0.4, id="rain by the day"),
        pytest.param(RAIN, b"t,rain (kg m-2 s-1)\n0,0.01\n100,0.01\n", 0.4, id="rain by mass"),
        pytest.param(RADAR, b"minutes,file\n0,.\\WET.asc\n1,dem.asc\n", 0.24, id="maps from Windows"),
    ],
)
def test_a_series_brings_the_water_that_it_means(pond, case, table, volume):
    (pond.path / "table.csv").write_bytes(table)
    pond.run(case)
    assert pond.balance()["stored"] == pytest.approx(volume, rel=1e-9)


def test_a_point_that_may_mark_thousands_is_refused(pond):
    pond.write("table.csv", "seconds;discharge\n0;950\n50;1.200\n100;950\n")
    assert 'table.csv:3: "1.200" could be a decimal' in pond.run(INFLOW, status=2)


def test_names_come_back_as_utf8_and_as_no_formula(pond):
    names = ["Brücke", "St John’s", "#1", "+A1+1", "-A1+B1", "@A1", "=1"]
    table = "id,x,y\n" + "".join(f"{name},5,5\n" for name in names)
    (pond.path / "gauges.csv").write_bytes(table.encode("cp1252"))
    pond.run(POND + '[gauges]\nfile = "gauges.csv"')
    for file in "peaks.csv", "gauges.csv":
        assert "Brücke" in (pond.out / file).read_text(encoding="utf-8")
    assert [row["id"] for row in pond.table("peaks.csv")] == names[:3] + ["'" + name for name in names[3:]]


def test_the_coordinates_of_gauges_may_name_their_unit(pond):
    pond.ascii("dem.asc", [[1, 2], [3, 4]], "xllcorner 0\nyllcorner 0\ncellsize 10")
    pond.write("gauges.csv", "id,X (km),Y [m]\na,0.015,5\n")
    pond.run(POND + '[gauges]\nfile = "gauges.csv"')
    assert float(pond.table("peaks.csv")[0]["max_level"]) == 4
