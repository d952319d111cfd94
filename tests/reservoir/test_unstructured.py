"""Unstructured grids, fractures and consistent fluxes."""

import itertools

import meshio
import numpy as np
import pytest
import resfo
from field_decks import DARCY, deck, keyword, steps

SIDE = 100
WATER = {
    "runspec": "WATER\nNOGRAV\n",
    "props": "PVTW\n200 1 1e-7 1 0 /\nDENSITY\n1* 1000 /\nROCK\n200 0 /\n",
}


def numbers(name, values):
    return f"{name}\n" + "\n".join(f"{value:.15g}" for value in np.ravel(values)) + " /\n"


def water_deck(schedule, size, shape, runspec="", **sections):
    solution = f"PRESSURE\n{np.prod(size)}*200 /\nRPTRST\nBASIC=2 /"
    return deck(
        schedule,
        size,
        shape=shape,
        **WATER | {"runspec": WATER["runspec"] + runspec, "solution": solution} | sections,
    )


def pressures(folder):
    return [
        values for name, values in resfo.read(next(folder.glob("*.UNRST"))) if name.strip() == "PRESSURE"
    ][-1]


def wavy_nodes(n):
    """A square whose inner nodes are pushed aside."""
    x, y = np.meshgrid(*2 * [np.linspace(0, 1, n + 1)], indexing="ij")
    push = 0.08 * np.sin(2 * np.pi * x) * np.sin(2 * np.pi * y)
    return SIDE * np.stack([x + push, y + push], -1)


def prisms(n):
    """The keywords of triangles on those nodes, and each one's centre and area."""
    flat = wavy_nodes(n).reshape(-1, 2)
    corner = (np.arange(n)[:, None] * (n + 1) + np.arange(n)).reshape(-1, 1, 1)
    triangles = (corner + np.array([[0, n + 1, n + 2], [0, n + 2, 1]])).reshape(-1, 3)
    points = [[*point, depth] for depth in (1000, 1001) for point in flat]
    cells = [[6, *(triangle + 1), *(triangle + 1 + len(flat))] for triangle in triangles]
    a, b = (flat[triangles[:, 1:]] - flat[triangles[:, :1]]).transpose(1, 2, 0)
    return (
        numbers("MESHPTS", points) + numbers("MESHCELL", cells),
        flat[triangles].mean(1),
        (a[0] * b[1] - a[1] * b[0]) / 2,
    )


def corner_points(n):
    nodes = wavy_nodes(n).transpose(1, 0, 2)
    pillars = [[*point, 1000, *point, 1001] for point in nodes.reshape(-1, 2)]
    a, b = (
        (nodes[1:, 1:] - nodes[:-1, :-1]).reshape(-1, 2).T,
        (nodes[1:, :-1] - nodes[:-1, 1:]).reshape(-1, 2).T,
    )
    centres = (nodes[1:, 1:] + nodes[:-1, :-1] + nodes[1:, :-1] + nodes[:-1, 1:]).reshape(-1, 2) / 4
    text = numbers("COORD", pillars) + f"ZCORN\n{4 * n * n}*1000 {4 * n * n}*1001 /\n"
    return text, centres, (a[0] * b[1] - a[1] * b[0]) / 2


def manufactured(grid, n, runspec):
    """Sources under which the pressure is sin²(πx) sin²(πy) bar, for K = (100, 40; 40, 50) mD."""
    shape, centres, areas = grid(n)
    x, y = np.pi * centres.T / SIDE
    bumps, curvatures = np.sin([x, y]) ** 2, 2 * np.cos([2 * x, 2 * y])
    divergence = (
        100 * curvatures[0] * bumps[1] + 50 * curvatures[1] * bumps[0] + 80 * np.sin(2 * x) * np.sin(2 * y)
    )
    rates = -1000 * DARCY * (np.pi / SIDE) ** 2 * divergence * areas
    rates -= areas * rates.sum() / areas.sum()
    size = (len(areas), 1, 1) if grid is prisms else (n, n, 1)
    sources = (f"{k % size[0] + 1} {k // size[0] + 1} 1 WATER {rate:.15g}" for k, rate in enumerate(rates))
    tensor = "EQUALS\nPERMY 50 /\nPERMXY 40 /\n/"
    return (
        water_deck(keyword("SOURCE", *sources) + steps("1"), size, shape, runspec, grid=tensor),
        bumps.prod(0),
        areas,
    )


@pytest.mark.parametrize("grid", [prisms, corner_points])
def test_consistent_fluxes_converge_where_two_points_do_not(simulate, tmp_path, grid):
    def error(n, runspec):
        text, exact, areas = manufactured(grid, n, runspec)
        simulate(text, "--force")
        difference = pressures(tmp_path / "CASE") - exact
        return np.sqrt(np.cov(difference, aweights=areas))

    assert error(32, "") < min(error(16, "") / 3.3, 0.003)
    assert error(32, "TWOPOINT") > max(0.8 * error(16, "TWOPOINT"), 0.03)


def test_ranks_share_the_wider_stencil(simulate, mpi, tmp_path):
    simulate(manufactured(prisms, 8, "")[0])
    mpi(2, "reservoir", tmp_path / "CASE.DATA", "--out", tmp_path / "ranks")
    # Sealed and all but incompressible, the model fixes its pressures only up to a constant.
    assert np.ptp(pressures(tmp_path / "ranks") - pressures(tmp_path / "CASE")) < 2e-4


def gmsh_strip(path, fracture):
    """6 by 2 squares of 10 m, with lines of the group 7 along `fracture` and one on the outside."""
    nodes = [f"{3 * i + j + 1} {10 * i} {10 * j} -1000" for i in range(7) for j in range(3)]
    squares = [f"3 2 1 1 {k} {k + 3} {k + 4} {k + 1}" for i in range(6) for k in (3 * i + 1, 3 * i + 2)]
    lines = [f"1 2 7 7 {a} {b}" for a, b in itertools.pairwise(fracture)] + ["1 2 8 8 1 2"]
    elements = [f"{number} {text}" for number, text in enumerate(lines + squares, 1)]
    parts = [
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n21",
        *nodes,
        f"$EndNodes\n$Elements\n{len(elements)}",
    ]
    path.write_text("\n".join([*parts, *elements, "$EndElements\n"]))


@pytest.mark.parametrize(
    ("fracture", "permeability", "conductance"),
    [
        (range(2, 21, 3), 1e6, (100 * 20 + 1e6 * 0.01) * 5 / 60),  # Along the flow, beside the rock.
        ((10, 11, 12), 0.01, 20 * 5 / (60 / 100 + 0.01 / 0.01)),  # Across it, as a barrier.
    ],
)
def test_fractures_of_a_gmsh_file_conduct_and_block(simulate, tmp_path, fracture, permeability, conductance):
    gmsh_strip(tmp_path / "strip.msh", fracture)
    grid = keyword("EQUALREG", "APERTURE 0.01 7", *(f"PERM{axis} {permeability} 7" for axis in "XYZ"))
    grid += keyword("BCCON", "1 6* I-", "2 6* I+")
    schedule = keyword("BCPROP", "1 DIRICHLET WATER 1* 210", "2 DIRICHLET WATER 1* 200") + steps("1")
    regions = (
        "FIPNUM\n"
        + " ".join(
            map(
                str,
                4 * [1]
                + 8 * [2]
                + [1 if k < 2 and len(fracture) > 3 else 2 for k in range(len(fracture) - 1)],
            )
        )
        + " /"
    )
    count = 12 + len(fracture) - 1
    text = water_deck(
        schedule,
        (count, 1, 1),
        "MESHFILE\nstrip.msh 5 /",
        grid=grid,
        regions=regions,
        summary=keyword("RWFR", "1 2"),
    )
    summary = simulate(text.replace(f"DIMENS\n{count} 1 1 /\n", ""))
    assert summary["RWFR:1-2"][-1] == pytest.approx(DARCY * conductance * 10, rel=1e-4)
    assert len(meshio.read(tmp_path / "CASE/grid.vtu").cells) == 2


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("4 1 2 3 9", "names the point 9"),
        ("7 1 2 3 4", "a count of 4, 5, 6 or 8 points"),
        ("4 1 2 3 3", "cell 1 is flat"),
        ("4 1 2 3 4 4 1 2 3 4", "more numbers than the cells of DIMENS can use"),
        ("4 1 2 3 4 /\nEQUALS\nMULTX 0.5 /\n", "MULTX needs a structured grid"),
    ],
)
def test_a_faulty_mesh_is_explained(refusal, cells, message):
    shape = f"MESHPTS\n0 0 0 1 0 0 0 1 0 0 0 1 /\nMESHCELL\n{cells} /"
    assert message in refusal(water_deck(steps("1"), (1, 1, 1), shape))
